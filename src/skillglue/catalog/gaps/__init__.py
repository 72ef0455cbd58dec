"""Why a requirement is not covered, and what would close the gap."""

from skillglue.catalog.gaps.gap import AllOf, Cause, Gap, NearMiss, Need
from skillglue.catalog.gaps.walk import Outset, Walk

__all__ = ["AllOf", "Cause", "Gap", "NearMiss", "Need", "Outset", "Walk"]
