"""The `erase` command."""

from click import argument

from skillglue.cli import options
from skillglue.cli.options import open_store
from skillglue.cli.output import command, show, working
from skillglue.model.text import counted


@command()
@argument("learner")
@options.db
def erase(learner: str, db: str | None) -> None:
    """Erase all that the store holds about a learner. It cannot be undone."""
    from skillglue.store import answers

    with open_store(db) as store, working("Erasing"):
        erased = answers.erase(store, learner)
    said = f"Erased the learner and {counted(erased, 'answer')} from {store.location}."
    show(lambda: {"erased": erased}, lambda: [said])
