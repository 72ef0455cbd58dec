"""Learners by skills, as a page shows them: from a diagnosis, or from the answers that a store holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from markupsafe import Markup

from skillglue.catalog import Catalog
from skillglue.learners import Diagnosis
from skillglue.learners.presumption import Judged, JudgedLearner
from skillglue.model.text import listing
from skillglue.render.html.templating import environment

_MOST_SKILLS = 100
_MOST_LEARNERS = 1_000
_MOST_CELLS = 20_000
_LONGEST_LABEL = 40


@lru_cache(maxsize=10_000)
def _draw_cell(status: str | None, right: int, wrong: int) -> Markup:
    return Markup(
        vars(environment().get_template("mastery.html").module)["counted_cell"](status, right, wrong)
    )


class ClassGrid:
    def __init__(
        self, learners: Mapping[str, JudgedLearner], skills: Sequence[str], catalog: Catalog | None
    ) -> None:
        self._classes = catalog.classes if catalog else None
        self.skills, everyone = skills, [learner.skills for learner in learners.values()]
        self.statuses = {s: Counter(own[s].status for own in everyone if s in own) for s in skills}

    @staticmethod
    def cell(own: Mapping[str, Judged], skill: str) -> Markup:
        """A status and its counts. A class has tens of thousands of cells, but few kinds of them."""
        each = own.get(skill)
        return _draw_cell(each.status, each.tally.right, each.tally.wrong) if each else _draw_cell(None, 0, 0)

    def show(self, skill: str) -> str:
        return (
            self._classes.show(skill)
            if self._classes is not None and skill in self._classes
            else f"“{skill}”"
        )

    def heading(self, skill: str) -> str:
        """A short name, for the top of a column."""
        return self._headings[skill]

    def list_briefly(self, skills: Sequence[str], most: int) -> str:
        return listing([self._headings.get(skill) or self.show(skill) for skill in skills], most=most)

    @cached_property
    def _headings(self) -> dict[str, str]:
        """Labels or, if any is too long, codes without the start that they all share."""
        classes, headings = self._classes, {skill: skill for skill in self.skills}
        names = {s: classes.name(s) for s in self.skills if s in classes} if classes is not None else {}
        headings |= {skill: name.label or name.code or self.show(skill) for skill, name in names.items()}
        if any(len(name.label) > _LONGEST_LABEL for name in names.values()):
            codes = {skill: name.code for skill, name in names.items() if name.code}
            levels = zip(*(code.split(".")[:-1] for code in codes.values()), strict=False)
            shared = takewhile(lambda level: len(set(level)) == 1 and len(level[0]) > 2, levels)
            start = "".join(f"{level[0]}." for level in shared)
            headings |= {skill: code.removeprefix(start) for skill, code in codes.items()}
        return headings


class HeatMap(ClassGrid):
    """The part of a diagnosis that a page can hold. Its counts are of the whole class, whoever is shown."""

    def __init__(self, diagnosis: Diagnosis, catalog: Catalog | None) -> None:
        super().__init__(diagnosis.learners, diagnosis.skills[:_MOST_SKILLS], catalog)
        everyone = diagnosis.learners.values()
        self.learners = list(islice(everyone, min(_MOST_LEARNERS, _MOST_CELLS // max(1, len(self.skills)))))
        self.next_steps = Counter(skill for learner in everyone for skill in learner.next_steps)
