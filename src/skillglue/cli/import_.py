"""The `import` command."""

from collections.abc import Sequence

from click import option

from skillglue.cli import options
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, warn, warn_of, working
from skillglue.model import InputError
from skillglue.model.values import to_json


@command("import")
@options.sources
@option("--remove", multiple=True, metavar="NAME", help="Also remove this source from the store.")
def import_(sources: Sources, remove: Sequence[str]) -> None:
    """Copy sources, or an export, into the store: all or nothing. Repeating it changes nothing.

    --column and --ignore are kept with the sources.
    """
    from skillglue.store import Replica, Store, address, importing

    if not sources.paths and not remove:
        raise InputError("name at least one SOURCE: a file, a folder, or a folder that `export` wrote.")
    with working("Importing"):
        delivery = importing.gather(sources.paths, sources.read_options)
        with Store(sources.db or address.default_path(), create=bool(sources.paths)) as store:
            replica = Replica(store, **sources.options)
            receipt, answers = importing.deliver(replica, delivery, remove, "skillglue import")
    warn_of(delivery.findings)
    warn_of(replica.snapshot.catalog.warnings)
    if given := [f"--{name.replace('_', '-')}" for name, value in sources.options.items() if value]:
        warn([f"These options are not stored. Give {' '.join(given)} to each command that reads it."])
    snapshot, objects = receipt.snapshot, len(receipt.snapshot.catalog.objects)
    changes = {verb: list(getattr(receipt, verb)) for verb in ("added", "replaced", "unchanged", "removed")}
    summary = {"store": store.location.file, "revision": snapshot.revision, "answers": answers}
    show(
        lambda: summary | changes | {"findings": to_json(snapshot.findings)},
        lambda: [
            *(f"{verb:<10} {name}" for verb, names in changes.items() for name in names),
            *([f"New answers: {answers:,}"] if any(e.answers for e in delivery.exports) else []),
            f"{store.location} is at revision {snapshot.revision}, with {objects:,} objects.",
        ],
    )
