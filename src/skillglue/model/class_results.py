"""A class's results on one test: who sat it, its questions, and each mark."""

from collections.abc import Sequence
from typing import NamedTuple

from skillglue.model import Finding


class Question(NamedTuple):
    item: str
    text: str = ""
    skills: tuple[str, ...] = ()  # it needs them all; with none, its answers count for nothing


class MarkedAnswer(NamedTuple):
    learner: str
    item: str
    correct: bool
    seconds: float | None = None  # since 1970


class ClassResults(NamedTuple):
    learners: Sequence[str]  # with those who were absent
    questions: Sequence[Question]
    marks: Sequence[MarkedAnswer]  # each learner's in the order given
    findings: Sequence[Finding] = ()
