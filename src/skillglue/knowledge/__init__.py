"""Classes as integers: the closure, the appendices and proofs. No I/O."""

from skillglue.knowledge.base import Knowledge
from skillglue.knowledge.closure import Closure, Timeline, covers
from skillglue.knowledge.closures import Closures
from skillglue.knowledge.completion import Completion
from skillglue.knowledge.doubts import Doubt, Ground
from skillglue.knowledge.membership import Membership
from skillglue.knowledge.proofs import Proof, Step, prove
from skillglue.knowledge.roll_up import ROLLED_UP
from skillglue.knowledge.rules import Cone, Rules, Split, edges
from skillglue.knowledge.walks import cycles, reach

__all__ = [
    "ROLLED_UP",
    "Closure",
    "Closures",
    "Completion",
    "Cone",
    "Doubt",
    "Ground",
    "Knowledge",
    "Membership",
    "Proof",
    "Rules",
    "Split",
    "Step",
    "Timeline",
    "covers",
    "cycles",
    "edges",
    "prove",
    "reach",
]
