"""The `export` command."""

from pathlib import Path

import click
from click import argument

from skillglue.cli import options
from skillglue.cli.options import open_store
from skillglue.cli.output import command, show, working


@command()
@argument("folder", type=click.Path(path_type=Path))
@options.db
def export(folder: Path, db: str | None) -> None:
    """Write the store's sources, changes and answers as files that `import` reads again."""
    from skillglue.store.export import export

    with open_store(db) as store, working("Exporting"):
        written = export(store, folder)
    counts = {
        name: count for name, count in written.items() if count or name in ("sources", "edits", "answers")
    }
    counts.pop("revisions", None)
    listed = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    show(lambda: counts, lambda: [f"Wrote {folder} from {store.location} ({listed})."])
