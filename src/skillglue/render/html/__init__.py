"""Results as self-contained pages: no script, no outside request, and a bounded size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Comparison
from skillglue.catalog.check import Report
from skillglue.render.html.contents import Contents
from skillglue.render.html.outline import CoverageTree
from skillglue.render.html.phrases import HtmlPhrases
from skillglue.render.html.sequence import Layout
from skillglue.render.html.templating import fill

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage
    from skillglue.catalog.curriculum_map import CurriculumMap
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.fix import Fix
    from skillglue.learners import Diagnosis


def check_page(
    catalog: Catalog,
    report: Report | Mapping[str, Report],
    compared: Mapping[str, Comparison] | None = None,
    fixes: Mapping[str, Fix] | None = None,
    account: Sequence[str] = (),
) -> str:
    """One report, or those of several paths by name. The mappings have the same names, or "" for the one.

    `account` tells what earlier mending did to the course.
    """
    reports = {"": report} if isinstance(report, Report) else report
    return fill(
        "check_report.html",
        contents=Contents.of(catalog),
        say=HtmlPhrases(catalog),
        layouts={
            name: Layout(each, name and f"path-{n}-") for n, (name, each) in enumerate(reports.items(), 1)
        },
        compared=compared or {},
        account=account,
        fixes={name: (fix, _mended_layout(catalog, fix)) for name, fix in (fixes or {}).items()},
    )


def _mended_layout(catalog: Catalog, fix: Fix) -> Layout | None:
    is_changed = fix.moved or fix.inserted or fix.blocked
    return Layout(catalog.check(fix.course)) if is_changed and fix.order else None


def map_page(catalog: Catalog, result: CurriculumMap) -> str:
    from skillglue.render.html.map_grid import MapGrid

    return fill(
        "map_report.html",
        contents=Contents.of(catalog),
        say=HtmlPhrases(catalog),
        grid=MapGrid(result),
        findings=catalog.findings_about(),
    )


def coverage_page(catalog: Catalog, coverage: Coverage) -> str:
    outline = CoverageTree(coverage, catalog.classes)
    return fill(
        "coverage_report.html",
        contents=Contents.of(catalog),
        say=HtmlPhrases(catalog),
        outline=outline,
        shown=outline.uppermost(),
        findings=catalog.findings_about(),
    )


def diagnosis_page(
    diagnosis: Diagnosis, plans: Mapping[str, Plan] | None = None, catalog: Catalog | None = None
) -> str:
    """`plans` holds remedial plans by learner. With a catalog, skills and objects show their labels."""
    from skillglue.render.html.heat_map import HeatMap

    return fill(
        "diagnosis_report.html",
        contents=Contents.of(catalog) if catalog else None,
        say=HtmlPhrases(catalog) if catalog else None,
        diagnosis=diagnosis,
        heat=HeatMap(diagnosis, catalog),
        plans=plans or {},
    )
