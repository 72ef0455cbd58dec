"""Learners by skills, as a page shows them: from a diagnosis, or from the answers that a store holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

from markupsafe import Markup

from skillglue.catalog import Catalog
from skillglue.learners import Diagnosis
from skillglue.learners.presumption import Judged, JudgedLearner
from skillglue.render.html.templating import environment

_MOST_SKILLS = 100
_MOST_LEARNERS = 1_000
_MOST_CELLS = 20_000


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
        if self._classes is None or skill not in self._classes:
            return skill
        _, code, label, *_ = self._classes.name(skill)
        return code if code and not 0 < len(label) <= 40 else label or self.show(skill)


class HeatMap(ClassGrid):
    """The part of a diagnosis that a page can hold. Its counts are of the whole class, whoever is shown."""

    def __init__(self, diagnosis: Diagnosis, catalog: Catalog | None) -> None:
        super().__init__(diagnosis.learners, diagnosis.skills[:_MOST_SKILLS], catalog)
        everyone = diagnosis.learners.values()
        self.learners = list(islice(everyone, min(_MOST_LEARNERS, _MOST_CELLS // max(1, len(self.skills)))))
        self.next_steps = Counter(skill for learner in everyone for skill in learner.next_steps)
