"""The shortest course to a goal, as delete-free optimal planning."""

from skillglue.catalog.planning.shortest_course import Plan, plan

__all__ = ["Plan", "plan"]
