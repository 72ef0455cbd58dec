"""Learners' traced states, kept so that a request goes over only the answers that are new."""

import threading
from collections import OrderedDict
from typing import TYPE_CHECKING, NamedTuple
from weakref import ReferenceType, ref

from skillglue.catalog import Catalog
from skillglue.store import Snapshot, answers
from skillglue.store.answers import Checkpoint
from skillglue.store.database import Store

if TYPE_CHECKING:
    from skillglue.learners import BktModel, LearnerState

MOST_ANSWERS = 500_000  # that the kept states list between them; about 100 MB
_WORTH_KEEPING = 200  # answers; fewer are traced again as fast as a checkpoint is verified


class _Kept(NamedTuple):
    catalog: ReferenceType[Catalog]  # weak, or each state would keep an old catalog alive
    checkpoint: Checkpoint
    state: "LearnerState"
    size: int


class MasteryStates:
    """A state is used only while the store still holds exactly the answers that it was made from.

    So a correction or an erasure through any replica needs no message to the others.
    """

    def __init__(self, store: Store, model: "BktModel | None") -> None:
        self._store, self._model = store, model
        self._kept: OrderedDict[str, _Kept] = OrderedDict()
        self._size, self._lock = 0, threading.Lock()

    @property
    def model(self) -> "BktModel":
        from skillglue.learners import BktModel

        return self._model or BktModel()

    def current(self, learner: str, snapshot: Snapshot) -> "LearnerState":
        from skillglue.learners import LearnerState

        catalog, keys = snapshot.catalog, snapshot.class_keys
        kept = self._kept.get(learner)
        found = None
        if kept is not None and kept.catalog() is catalog:
            state, found = kept.state, answers.answers_after(self._store, learner, kept.checkpoint, keys)
            if found and found.answers and not state.admits(found.answers[0].seconds, found.answers[0].item):
                found = None
        if found is None:
            state = LearnerState(learner)
            found = answers.answers_after(self._store, learner, Checkpoint(), keys)
            assert found is not None  # nothing lies before an empty checkpoint
        if found.answers:
            names = {"skill_id": "skill", "item_id": "item", "correct": "correct", "timestamp": "seconds"}
            log = {column: [getattr(each, name) for each in found.answers] for column, name in names.items()}
            state = self.model.advance(state, log, catalog=catalog)
        size = sum(len(skill.answers) + 10 for skill in state.skills.values())
        self._keep(learner, _Kept(ref(catalog), found.checkpoint, state, size))
        return state

    def forget_erased(self) -> None:
        """Drop the states whose latest answer has left the store, as after an erasure elsewhere."""
        with self._lock:
            latest = {learner: kept.checkpoint.number for learner, kept in self._kept.items()}
        stored = answers.stored_numbers(self._store, list(latest.values())) if latest else set()
        for learner, number in latest.items():
            if number not in stored:
                self.forget(learner)

    def forget(self, learner: str) -> None:
        self._keep(learner, None)

    def _keep(self, learner: str, kept: _Kept | None) -> None:
        with self._lock:
            if old := self._kept.pop(learner, None):
                self._size -= old.size
            if kept is not None and kept.state.answers >= _WORTH_KEEPING:
                self._kept[learner] = kept
                self._size += kept.size
            while self._size > MOST_ANSWERS:
                self._size -= self._kept.popitem(last=False)[1].size
