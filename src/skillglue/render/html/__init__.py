"""Results as self-contained pages: no script, no outside request, and a bounded size."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.catalog.check import Report
from skillglue.render.html.contents import Contents
from skillglue.render.html.outline import CoverageTree
from skillglue.render.html.sequence import Layout
from skillglue.render.html.templating import fill
from skillglue.render.phrases import Phrases

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage
    from skillglue.catalog.planning import Plan
    from skillglue.learners import Diagnosis


def check_page(catalog: Catalog, report: Report) -> str:
    return fill(
        "check_report.html", contents=Contents.of(catalog), say=Phrases(catalog), layout=Layout(report)
    )


def coverage_page(catalog: Catalog, coverage: Coverage) -> str:
    outline = CoverageTree(coverage, catalog.classes)
    return fill(
        "coverage_report.html",
        contents=Contents.of(catalog),
        say=Phrases(catalog),
        outline=outline,
        shown=outline.uppermost(),
    )


def diagnosis_page(
    diagnosis: Diagnosis, plans: Mapping[str, Plan] | None = None, catalog: Catalog | None = None
) -> str:
    """`plans` holds remedial plans by learner. With a catalog, skills and objects show their labels."""
    from skillglue.render.html.heat_map import HeatMap

    return fill(
        "diagnosis_report.html",
        contents=Contents.of(catalog) if catalog else None,
        say=Phrases(catalog) if catalog else None,
        diagnosis=diagnosis,
        heat=HeatMap(diagnosis, catalog),
        plans=plans or {},
    )
