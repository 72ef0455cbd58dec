"""Results in a notebook: the picture of their report where they have one, and otherwise a table."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any

from skillglue.catalog import Catalog
from skillglue.catalog.check import Report
from skillglue.catalog.coverage import Coverage
from skillglue.catalog.curriculum_map import CurriculumMap
from skillglue.catalog.diff import Diff
from skillglue.catalog.explain import Explanation
from skillglue.catalog.lint import Lint
from skillglue.catalog.planning import Plan
from skillglue.catalog.planning.fix import Fix
from skillglue.catalog.search import Results
from skillglue.learners.diagnosis.result import Diagnosis
from skillglue.learners.tracing.result import Trace
from skillglue.model.text import counted
from skillglue.render import html
from skillglue.render.html.templating import fill, stylesheet
from skillglue.render.phrases import Phrases
from skillglue.render.rows import rows_of
from skillglue.render.text.search import summary_lines
from skillglue.suggest.reviewing import ReviewTable

MAX_ROWS = 50
MAX_PICTURE = 300_000  # characters; a notebook saves every output

_PAGES: dict[type, Callable[[Catalog, Any], str]] = {
    Report: html.check_page,
    Coverage: html.coverage_page,
    CurriculumMap: html.map_page,
}


def as_rows(result: object, catalog: Catalog | None) -> list[dict[str, Any]]:
    return list(rows_of(result, catalog))


def as_html(result: object, catalog: Catalog | None) -> str:
    content = _picture(result, catalog)
    if not content or len(content) > MAX_PICTURE:
        rows = list(islice(rows_of(result, catalog), MAX_ROWS + 1))
        shown = rows[:MAX_ROWS]
        columns = [
            key for key in (rows[0] if rows else ()) if any(r.get(key) not in ("", None) for r in shown)
        ]
        heading, is_cut = _heading(result, catalog), len(rows) > MAX_ROWS
        content = fill("notebook_table.html", heading=heading, columns=columns, rows=shown, is_cut=is_cut)
    return f'<style>{_scoped_styles()}</style><div class="skillglue">{content}</div>'


def _picture(result: object, catalog: Catalog | None) -> str:
    page = ""
    if isinstance(result, Diagnosis):
        page = html.diagnosis_page(result)
    elif isinstance(result, Report) and catalog and not all(map(catalog.objects.__contains__, result.order)):
        pass  # the course brought objects of its own, which the page could not name
    elif catalog and type(result) in _PAGES:
        page = _PAGES[type(result)](catalog, result)
    return page.partition("<main ")[2].partition(">")[2].rpartition("</main>")[0]


def _heading(result: object, catalog: Catalog | None) -> str:
    """The verdict, which the rows alone do not give."""
    match result:
        case Report():
            return f"{counted(len(result.gaps), 'gap')} in {counted(len(result.order), 'object')}."
        case Plan() if catalog:
            return Phrases(catalog).plan(result)
        case Fix() if catalog:
            return Phrases(catalog).fix(result)
        case Results() if catalog:
            return " ".join(summary_lines(Phrases(catalog), result))
        case Explanation() if catalog:
            say = Phrases(catalog)
            return f"{say.show(result.id)} is " + (
                f"not covered. {say.cause(result.gap)}" if result.gap else "covered."
            )
        case Lint():
            return f"{counted(len(result.findings), 'finding')}."
        case Diff():
            stopped = f"{counted(len(result.stopped), 'requirement')} stopped being covered"
            retired = f"{counted(len(result.retired), 'tag')} retired"
            return f"{retired}; {stopped}, and {len(result.started):,} started."
        case Trace():
            return f"The mastery of {counted(len(result.learners), 'learner')}."
        case ReviewTable():
            return f"{counted(len(result), 'suggestion')}, {len(result.pending):,} of them undecided."
    return repr(result)[:200]


@cache
def _scoped_styles() -> str:
    """The reports' styles, nested in one class so that they reach nothing else in the notebook."""
    rules = re.sub(r"/\*.*?\*/|@page \{.*?\}", "", stylesheet(), flags=re.DOTALL)
    rules = re.sub(r"(?<![-\w.#])(:root|body)\b", "&", " ".join(rules.split()))
    # The notebook's own rules for tables and headings are at least as specific as one class.
    own = "& { padding: 1rem; border-radius: 10px; overflow: auto; max-height: 48rem; contain: content; }"
    own += "table { color: inherit; table-layout: auto; } tbody tr:nth-child(n) { background: none; }"
    return f"div.skillglue.skillglue {{ {rules} {own} }}"
