"""Signals from where a class stands: in the hierarchy, among the prerequisites, and among the levels."""

import numpy as np
from scipy import sparse

from skillglue.suggest.framework import Framework
from skillglue.suggest.matrices import Array, Matrix, gather, scale_rows
from skillglue.suggest.networks import Signals, log_share


class Structure:
    """Carries a belief about an item's classes to the classes around them."""

    def __init__(self, framework: Framework) -> None:
        self._parents, self._levels = framework.parents, framework.levels
        # A class shares the prerequisites of its parent, and those stated for its parts.
        near = sparse.eye_array(len(framework), dtype=np.float32, format="csr") + framework.parents
        self._before = (near @ framework.prerequisites).sign()
        self._step_back = scale_rows(self._before, 1)
        self._near = near
        self._strand = (near @ near @ near).sign()
        steps = self._levels.steps
        self._by_level = {
            "near level": np.nan_to_num(np.exp(-abs(steps) / 1.5)),
            "level below": (steps > 0) & (steps < 3),
            "level above": steps < 0,
        }

    def earlier(self, belief: Matrix) -> Matrix:
        """The belief moved to its prerequisites."""
        return belief @ self._step_back

    def signals(self, belief: Matrix, shortlist: Array) -> Signals:
        shares: dict[str, Matrix] = {}
        if self._parents.nnz:
            shares["child"] = belief @ self._parents.T
            shares["family"] = belief @ self._near @ self._near.T
        if self._before.nnz:
            shares["before"] = belief @ self._before @ self._near.T
            shares["two before"] = self.earlier(self.earlier(belief)) * 4
            shares["after"] = belief @ self._near @ self._before.T
        signals = {name: gather(matrix, shortlist) for name, matrix in shares.items()}
        if self._before.nnz:
            signals["linked"] = signals["before"] + signals["after"]
        if self._levels.members.nnz:
            by_group, groups = belief @ self._levels.members, self._levels.group[shortlist]
            signals |= {name: gather(by_group @ spread, groups) for name, spread in self._by_level.items()}
        return {f"own: {name}": log_share(values) for name, values in signals.items()}

    def around(self, belief: Array, shortlist: Array) -> Signals:
        """How much of a belief that is spread thin lies on each class, in its family, strand and level."""
        signals = {"class": log_share(gather(belief, shortlist), 0.01)}
        if self._parents.nnz:
            signals["family"] = log_share(gather(belief @ self._near @ self._near.T, shortlist), 0.03)
            signals["strand"] = log_share(gather(belief @ self._strand @ self._strand.T, shortlist), 0.1)
        if self._levels.members.nnz:
            by_group, groups = belief @ self._levels.members, self._levels.group[shortlist]
            for name, width in (("at level", 0.3), ("near level", 1.5)):
                spread = np.nan_to_num(np.exp(-abs(self._levels.steps) / width))
                signals[name] = log_share(gather(by_group @ spread, groups), 0.05)
        return signals
