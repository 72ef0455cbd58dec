"""The part of a diagnosis that a page can hold."""

from collections import Counter
from itertools import islice

from skillglue.catalog import Catalog
from skillglue.learners import Diagnosis

_MOST_SKILLS = 100
_MOST_LEARNERS = 1_000
_MOST_CELLS = 20_000


class HeatMap:
    def __init__(self, diagnosis: Diagnosis, catalog: Catalog | None) -> None:
        self._classes = catalog.classes if catalog else None
        everyone = diagnosis.learners.values()
        self.skills = diagnosis.skills[:_MOST_SKILLS]
        self.learners = list(islice(everyone, min(_MOST_LEARNERS, _MOST_CELLS // max(1, len(self.skills)))))
        # These count the whole class, whoever is shown.
        self.statuses = {s: Counter(learner.skills[s].status for learner in everyone) for s in self.skills}
        self.next_steps = Counter(skill for learner in everyone for skill in learner.next_steps)

    def show(self, skill: str) -> str:
        return self._classes.show(skill) if self._classes is not None else f"“{skill}”"

    def heading(self, skill: str) -> str:
        """A short name, for the top of a column."""
        if self._classes is None:
            return skill
        _, code, label, *_ = self._classes.name(skill)
        return code if code and not 0 < len(label) <= 40 else label or self.show(skill)
