"""The paths through a course that one `check` tests, each alone and against the baseline."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Baseline, Comparison
from skillglue.catalog.check import Report
from skillglue.cli.output import warn
from skillglue.model import InputError, Location
from skillglue.model.text import counted
from skillglue.render.text.check import check_lines
from skillglue.render.text.plan import fix_lines

if TYPE_CHECKING:
    from skillglue.catalog.planning.fix import Fix


class CheckedPath(NamedTuple):
    file: str  # empty without --path
    report: Report
    mended: "Fix | None"
    comparison: Comparison | None  # None without a baseline

    @property
    def ok(self) -> bool:
        return self.comparison.ok if self.comparison else self.report.ok


def compare_with_baseline(reports: Mapping[str, Report], file: str, update: bool) -> dict[str, Comparison]:
    """The baseline names each path from its own folder, so it holds wherever the command runs."""
    if not update and not os.path.exists(file):
        raise InputError("there is no such baseline. To write it, add --update-baseline.", Location(file))
    baseline, folder = (
        Baseline.read(file) if os.path.exists(file) else Baseline(),
        Path(file).resolve().parent,
    )
    names = {
        path: path and Path(os.path.relpath(Path(path).resolve(), folder)).as_posix() for path in reports
    }
    if update:
        baseline = baseline.without(gap.path for gap in baseline.gaps if not (folder / gap.path).exists())
        for path, report in reports.items():
            baseline = baseline.updated(report, names[path])
        baseline.write(file)
        warn([f"Wrote {counted(len(baseline.gaps), 'known gap')} to {file}."])
    return {path: baseline.compare(report, names[path]) for path, report in reports.items()}


def paths_lines(catalog: Catalog, checked: Sequence[CheckedPath], proofs: bool) -> Iterator[str]:
    for path in checked:
        yield from [f"PATH {path.file}"] if path.file else []
        yield from check_lines(catalog, path.report, proofs, path.comparison)
        yield from ["", *fix_lines(catalog, path.mended)] if path.mended else []
        yield from [""] if path.file else []
    if checked[0].file:
        failed = [path.file for path in checked if not path.ok]
        passed = f"{len(checked) - len(failed):,} of {counted(len(checked), 'path')} passed."
        yield f"{passed} Failed: {', '.join(failed)}." if failed else passed


def paths_json(catalog: Catalog, checked: Sequence[CheckedPath], proofs: bool) -> dict[str, object]:
    from skillglue.render.json.check import check_json, comparison_json
    from skillglue.render.json.plan import fix_json

    results = [
        {
            **check_json(catalog, path.report, proofs),
            **({"baseline": comparison_json(catalog, path.comparison)} if path.comparison else {}),
            **({"fix": fix_json(catalog, path.mended)} if path.mended else {}),
            "ok": path.ok,
        }
        for path in checked
    ]
    if not checked[0].file:
        return results[0]
    paths = [{"path": path.file, **result} for path, result in zip(checked, results, strict=True)]
    return {"ok": all(path.ok for path in checked), "paths": paths}
