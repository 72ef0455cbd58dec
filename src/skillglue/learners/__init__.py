"""Diagnosis and learner models. Each name is imported on first use, so one model does not load the rest."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillglue.learners.ability import Ability as Ability
    from skillglue.learners.ability_belief import AbilityBelief as AbilityBelief
    from skillglue.learners.bkt import BktModel as BktModel
    from skillglue.learners.bkt_fit import fit_bkt as fit_bkt
    from skillglue.learners.bkt_parameters import BktParameters as BktParameters
    from skillglue.learners.diagnosis import diagnose as diagnose
    from skillglue.learners.diagnosis_result import Diagnosis as Diagnosis
    from skillglue.learners.diagnosis_result import LearnerDiagnosis as LearnerDiagnosis
    from skillglue.learners.dina import DinaModel as DinaModel
    from skillglue.learners.dina import fit_dina as fit_dina
    from skillglue.learners.evaluation import Evaluation as Evaluation
    from skillglue.learners.evaluation import evaluate as evaluate
    from skillglue.learners.irt import IrtModel as IrtModel
    from skillglue.learners.irt import fit_irt as fit_irt
    from skillglue.learners.model_files import load_model as load_model
    from skillglue.learners.patterns import ideal_patterns as ideal_patterns
    from skillglue.learners.prerequisites import prerequisite_subgraph as prerequisite_subgraph
    from skillglue.learners.remedial import Status as Status
    from skillglue.learners.remedial_courses import RemedialPlan as RemedialPlan
    from skillglue.learners.remedial_courses import remedial_plans as remedial_plans
    from skillglue.learners.traces import LearnerTrace as LearnerTrace
    from skillglue.learners.traces import Trace as Trace

_MODULES = {
    "Ability": "ability",
    "AbilityBelief": "ability_belief",
    "BktModel": "bkt",
    "BktParameters": "bkt_parameters",
    "Diagnosis": "diagnosis_result",
    "DinaModel": "dina",
    "Evaluation": "evaluation",
    "IrtModel": "irt",
    "LearnerDiagnosis": "diagnosis_result",
    "LearnerTrace": "traces",
    "RemedialPlan": "remedial_courses",
    "Status": "remedial",
    "Trace": "traces",
    "diagnose": "diagnosis",
    "evaluate": "evaluation",
    "fit_bkt": "bkt_fit",
    "fit_dina": "dina",
    "fit_irt": "irt",
    "ideal_patterns": "patterns",
    "load_model": "model_files",
    "prerequisite_subgraph": "prerequisites",
    "remedial_plans": "remedial_courses",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
