"""What learners know, from their answers: by `diagnosis` of one test, `irt`, or `tracing` over time."""

from skillglue.learners.choosing import LessonChooser
from skillglue.learners.class_needs import group_by_lesson, plan_studies
from skillglue.learners.diagnosis.diagnose import diagnose
from skillglue.learners.diagnosis.dina import DinaModel, fit_dina
from skillglue.learners.diagnosis.patterns import ideal_patterns
from skillglue.learners.diagnosis.remedies import RemedialPlan, remedial_plans
from skillglue.learners.diagnosis.result import Diagnosis, LearnerDiagnosis
from skillglue.learners.irt.ability import Ability
from skillglue.learners.irt.belief import AbilityBelief
from skillglue.learners.irt.model import IrtModel, fit_irt
from skillglue.learners.loading import load_model
from skillglue.learners.prerequisites import prerequisite_subgraph
from skillglue.learners.presumption import what_next
from skillglue.learners.status import SkillStatus
from skillglue.learners.tracing.evaluation import Evaluation, evaluate
from skillglue.learners.tracing.fitting import fit_bkt
from skillglue.learners.tracing.model import BktModel
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.result import LearnerTrace, Trace
from skillglue.learners.tracing.states import LearnerState

__all__ = [
    "Ability",
    "AbilityBelief",
    "BktModel",
    "BktParameters",
    "Diagnosis",
    "DinaModel",
    "Evaluation",
    "IrtModel",
    "LearnerDiagnosis",
    "LearnerState",
    "LearnerTrace",
    "LessonChooser",
    "RemedialPlan",
    "SkillStatus",
    "Trace",
    "diagnose",
    "evaluate",
    "fit_bkt",
    "fit_dina",
    "fit_irt",
    "group_by_lesson",
    "ideal_patterns",
    "load_model",
    "plan_studies",
    "prerequisite_subgraph",
    "remedial_plans",
    "what_next",
]
