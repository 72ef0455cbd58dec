"""The posterior over ideal patterns that are too many to list, by bucket elimination (Dechter 1999).

Given a learner's chance of mastering each skill within reach, the prior and the answers each tie only a few
skills together. So skills are summed out one at a time, and that chance by Gauss-Legendre quadrature. The
work grows with the largest set of skills that this ties together, not with the number of patterns.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from skillglue.knowledge.walks import components, reach
from skillglue.learners.arrays import EDGE, Flags, Floats, Scores, log_odds, logistic
from skillglue.learners.ascent import Ascent
from skillglue.learners.diagnosis.classification import IMAGINED_ANSWERS, Classified
from skillglue.learners.diagnosis.dina_calibration import Noise
from skillglue.learners.diagnosis.skill_order import SkillOrder
from skillglue.learners.prerequisites import indispensable, subgraph_of
from skillglue.learners.status import USUAL_GUESS, USUAL_SLIP
from skillglue.model.errors import past_limit
from skillglue.spaces import SkillMultiMap

_MOST_NODES = 26  # exact for up to 51 skills, and very nearly so beyond
_BLOCK_CELLS = 4_000_000
_CALIBRATION_CELLS = 50_000_000  # in one step; past that, slip and guess come from some of the learners
_LEAST_LEARNERS = 30
_TINY = 1e-300

Holds = Callable[[Iterable[str]], Flags]  # from some skills to a row for each, over a bucket's cells


class _Bucket(NamedTuple):
    """A cell is a choice of known or not for each of `stages`. The first of those is summed out here."""

    stages: tuple[int, ...]
    prior: Floats  # cells by nodes
    items: list[int]
    solves: Floats  # cells by `items`


class _Marginals(NamedTuple):
    log_likelihood: float  # but for a constant
    skills: Floats  # learners by skills
    solves: Floats  # learners by items


class SkillNetwork:
    indistinguishable: tuple[tuple[frozenset[str], ...], ...] = ()  # too many to list

    def __init__(self, skill_map: SkillMultiMap, order: SkillOrder, admit: str, max_patterns: int) -> None:
        self._map, self._admit = skill_map, admit
        self._graph = graph = subgraph_of(order.graph, skill_map.skills, "approximate")
        self._rules = [rule for rule in order.rules if rule.follows in graph]
        self._members = components(graph)
        self._stage = {skill: n for n, members in enumerate(self._members) for skill in members}
        nodes, weights = np.polynomial.legendre.leggauss(min(len(self._members) // 2 + 1, _MOST_NODES))
        self._chance, self._log_weights = (nodes + 1) / 2, np.log(weights)
        ties = [
            *({s for member in members for s in (member, *graph[member])} for members in self._members),
            *({*rule.given, rule.follows} for rule in self._rules),
            *(set().union(*skill_map.competencies_for(item)) for item in skill_map.items),
        ]
        self._buckets = self._fill_buckets([{self._stage[s] for s in tie} for tie in ties], max_patterns)
        self._place = {bucket.stages[0]: place for place, bucket in enumerate(self._buckets)}
        self._cells = sum(bucket.prior.size for bucket in self._buckets)
        needed = indispensable(graph, admit)
        reached = (set(reach(needed, [skill])) for skill in skill_map.skills)
        self.implies: Flags = np.array([[s in before for s in skill_map.skills] for before in reached])

    def noise(self, scores: Scores, ascent: Ascent) -> Noise:
        """Slip and guess of up to a half, shrunk toward their usual values."""
        scores = scores[:: -(-len(scores) // max(_CALIBRATION_CELLS // self._cells, _LEAST_LEARNERS))]
        right, wrong = scores == 1, scores == 0
        usual = np.repeat([USUAL_SLIP, USUAL_GUESS], scores.shape[1])

        def objective(logits: Floats) -> tuple[float, Floats]:
            chance = logistic(logits)
            value, _, solves = self._posterior(scores, Noise(*chance.reshape(2, -1)), ascent)
            errors = np.hstack([solves * wrong, (1 - solves) * right]).sum(axis=0) + IMAGINED_ANSWERS * usual
            tries = (np.hstack([solves, 1 - solves]) * np.tile(scores >= 0, 2)).sum(axis=0) + IMAGINED_ANSWERS
            imagined = IMAGINED_ANSWERS * (usual * logits + np.log1p(-chance)).sum()
            return value + float(imagined), errors - tries * chance

        curvature = usual * (1 - usual) * (IMAGINED_ANSWERS + np.tile((scores >= 0).sum(axis=0), 2) / 3)
        bounds = np.full(len(usual), -10.0), np.zeros(len(usual))
        return Noise(*logistic(ascent.maximise(objective, log_odds(usual), curvature, bounds)).reshape(2, -1))

    def classify(self, scores: Scores, noise: Noise, ascent: Ascent) -> Classified:
        """The pattern is the skills that are likelier than not."""
        probabilities = self._posterior(scores, noise, ascent).skills.clip(EDGE, 1 - EDGE)
        return Classified(probabilities, probabilities > 0.5)

    def _fill_buckets(self, ties: list[set[int]], max_patterns: int) -> list[_Bucket]:
        """`ties` has the stages of each stage's prior, then of each rule, then of each item."""
        scopes = _elimination(ties, max_patterns)
        place = {scope[0]: place for place, scope in enumerate(scopes)}
        held: list[list[int]] = [[] for _ in scopes]
        for number, tie in enumerate(ties):
            held[min(map(place.__getitem__, tie))].append(number)
        return list(map(self._bucket, scopes, held))

    def _bucket(self, scope: tuple[int, ...], ties: list[int]) -> _Bucket:
        cells = np.indices((2,) * len(scope), np.int8).reshape(len(scope), -1) == 1

        def holds(skills: Iterable[str]) -> Flags:
            return np.asarray(cells[[scope.index(self._stage[skill]) for skill in skills]])

        first_rule, first_item = len(self._members), len(self._members) + len(self._rules)
        prior = np.ones((cells.shape[1], len(self._chance)))
        for tie in ties:
            if tie < first_rule:
                prior *= self._stage_prior(self._members[tie], holds)
            elif tie < first_item:
                given, follows = self._rules[tie - first_rule]
                prior[holds(given).all(axis=0) & ~holds([follows])[0]] = 0
        items = [tie - first_item for tie in ties if tie >= first_item]
        solves = np.zeros((cells.shape[1], len(items)))
        for column, item in enumerate(items):
            for competency in self._map.competencies_for(self._map.items[item]):
                solves[holds(competency).all(axis=0), column] = 1
        return _Bucket(scope, prior, items, solves)

    def _stage_prior(self, members: Sequence[str], holds: Holds) -> Floats:
        before = holds(skill for member in members for skill in self._graph[member] if skill not in members)
        admitted = before.any(axis=0) if self._admit == "any" and len(before) else before.all(axis=0)
        chance = np.outer(admitted, self._chance)
        return np.where(holds(members[:1]).T, chance, 1 - chance)

    def _posterior(self, scores: Scores, noise: Noise, ascent: Ascent) -> _Marginals:
        right, wrong = scores == 1, scores == 0
        unsolved = right * np.log(noise.guess) + wrong * np.log1p(-noise.guess)
        gains = right * np.log1p(-noise.slip) + wrong * np.log(noise.slip) - unsolved
        value, blocks, step = float(unsolved.sum()), [], _BLOCK_CELLS // self._cells + 1
        for start in range(0, len(scores), step):
            conditionals, evidence = self._sum_out(gains[start : start + step])
            peak = evidence.max(axis=0)
            total = (weights := np.exp(evidence - peak)).sum(axis=0)
            value += float((peak + np.log(total)).sum())
            blocks.append(self._marginals(conditionals, weights / total))
            ascent.pulse()
        skills, solves = map(np.vstack, zip(*blocks, strict=True))
        return _Marginals(value, skills, solves)

    def _sum_out(self, gains: Floats) -> tuple[list[Floats], Floats]:
        """Each bucket's first stage given its others, and the log-probability of each node and learner."""
        shape = len(self._chance), len(gains)
        evidence = np.zeros(shape) + self._log_weights[:, None]
        inbox: list[list[tuple[tuple[int, ...], Floats]]] = [[] for _ in self._buckets]
        conditionals = []
        for bucket, messages in zip(self._buckets, inbox, strict=True):
            fit = bucket.solves @ gains[:, bucket.items].T
            peak = fit.max(axis=0)
            table = bucket.prior[:, :, None] * np.exp(np.maximum(fit - peak, -200))[:, None, :]
            table = table.reshape(*(2,) * len(bucket.stages), *shape)
            for scope, message in messages:
                table *= np.expand_dims(message, _absent(bucket.stages, scope))
            message = table[0] + table[1] + _TINY
            conditionals.append(np.divide(table, message, out=table))
            scale = message.reshape(-1, *shape).max(axis=0)
            evidence += np.log(scale) + peak
            if rest := bucket.stages[1:]:
                inbox[self._place[rest[0]]].append((rest, message / scale))
        return conditionals, evidence

    def _marginals(self, tables: list[Floats], nodes: Floats) -> tuple[Floats, Floats]:
        """Turn each conditional into the joint posterior of its bucket, last bucket first."""
        learners = nodes.shape[1]
        known, solves = np.zeros((learners, len(tables))), np.zeros((learners, len(self._map.items)))
        for bucket, table in zip(self._buckets[::-1], tables[::-1], strict=True):
            if rest := bucket.stages[1:]:
                later = self._place[rest[0]]
                table *= tables[later].sum(axis=_absent(self._buckets[later].stages, rest))
            else:
                table *= nodes
            cells = table.reshape(-1, *nodes.shape).sum(axis=1)
            known[:, bucket.stages[0]] = cells[len(cells) // 2 :].sum(axis=0)
            solves[:, bucket.items] = cells.T @ bucket.solves
        return known[:, [self._stage[skill] for skill in self._map.skills]], solves


def _absent(whole: tuple[int, ...], part: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(axis for axis, stage in enumerate(whole) if stage not in part)


def _elimination(ties: list[set[int]], max_patterns: int) -> list[tuple[int, ...]]:
    """Each stage with those that it is tied to when its turn comes, all in order of turn."""
    tied: dict[int, set[int]] = {}
    for tie in ties:
        for stage in tie:
            tied.setdefault(stage, set()).update(tie)
    scopes = dict(_turns(tied, max_patterns))
    turn = {stage: turn for turn, stage in enumerate(scopes)}
    return [tuple(sorted(scope, key=turn.__getitem__)) for scope in scopes.values()]


def _turns(tied: dict[int, set[int]], max_patterns: int) -> Iterator[tuple[int, set[int]]]:
    """Next is the stage that adds the fewest ties, and of equals the first."""
    count = len(tied)
    while tied:
        narrow = [stage for stage in tied if 2 ** len(tied[stage]) <= max_patterns]
        if not narrow:
            raise past_limit(
                f"These {count:,} skills have more than",
                "max_patterns",
                max_patterns,
                "ideal patterns, and the items tie too many together to do without a list of them. "
                "Test fewer skills, state more prerequisites between them",
            )
        stage = min(narrow, key=lambda s: (sum(len(tied[s] - tied[other]) for other in tied[s]), s))
        scope = tied.pop(stage)
        for other in scope - {stage}:
            tied[other] = (tied[other] | scope) - {stage}
        yield stage, scope
