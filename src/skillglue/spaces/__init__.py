"""Set families, skill maps and problem functions (Falmagne and Doignon 2011, Learning Spaces, chapter 6).

numpy is imported only when a table of states is first made.
"""

from skillglue.spaces.competence import CompetenceModel, compatible_competencies, minimal_competencies
from skillglue.spaces.family import KnowledgeStructure, SetFamily
from skillglue.spaces.problem import ProblemFunction
from skillglue.spaces.skillmap import SkillMap, SkillMultiMap

__all__ = [
    "CompetenceModel",
    "KnowledgeStructure",
    "ProblemFunction",
    "SetFamily",
    "SkillMap",
    "SkillMultiMap",
    "compatible_competencies",
    "minimal_competencies",
]
