"""Diagnosis from one test, with a remedial plan for each learner."""

from time import monotonic
from typing import Any

from fastapi import Response

from skillglue import learners
from skillglue.model import InputError, LimitError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.service import limits
from skillglue.service.api.bodies import DiagnoseBody
from skillglue.service.api.shapes import DiagnosisJson
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Questions")


@router.post("/diagnose", response_model=DiagnosisJson)
async def diagnose(context: Context, body: DiagnoseBody) -> Response:
    """Which classes each learner has, from one test, and a plan for the rest. Nothing is stored."""
    catalog, model = context.catalog, context.service.settings.dina if body.q_matrix is None else None
    if body.q_matrix is None and model is None:
        raise InputError("q_matrix is missing. Give each item's classes, or serve a DINA model with --model.")

    def diagnose_and_plan() -> dict[str, Any]:
        deadline = monotonic() + limits.SOLVER_SECONDS

        def keep_time(*progress: object) -> None:
            stop_if_cancelled()
            if monotonic() > deadline:
                message = f"estimating slip and guess takes over {limits.SOLVER_SECONDS:g} s. Give them."
                raise LimitError(message)

        options = body.model_dump(exclude={"time_limit"}, exclude_none=True)
        found = learners.diagnose(
            **options, catalog=catalog, model=model, max_patterns=limits.PATTERNS, progress=keep_time
        )
        # Learners with the same verdicts share a plan, and all plans share the solver's time.
        distinct = len({(one.path, one.knows, one.presumed) for one in found.learners.values()})
        seconds = min(body.time_limit, limits.SOLVER_SECONDS / max(1, distinct))
        plans = learners.remedial_plans(found, catalog, seconds) if catalog.objects else {}
        return found.to_dict() | {"plans": {name: plan.to_dict() for name, plan in plans.items()}}

    return await context.answer(diagnose_and_plan, context.service.solver)
