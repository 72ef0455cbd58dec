"""The names that people give to columns, in the spelling of `normalise`. Better names come first."""

import re
import unicodedata
from collections.abc import Iterable

_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")


def normalise(heading: str) -> str:
    """Letters and digits in lower case, without accents or asides: "Pre-requisite(s)" is "prerequisite"."""
    plain = unicodedata.normalize("NFKD", heading[:200]).casefold()
    return "".join(filter(str.isalnum, _ASIDE.sub("", plain))) or "".join(filter(str.isalnum, plain))


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _with(nouns: tuple[str, ...], *endings: str) -> tuple[str, ...]:
    return tuple(noun + ending for ending in endings for noun in nouns)


_OBJECT = _names("learningobject object lo unit lesson module activity resource exercise course")
_CLASS = _names("class skill competency competence concept topic standard")
_CLASSES = _names("classes skills competencies competences concepts topics standards knowledge")

OBJECT_ID = ("id", "identifier", *_with(_OBJECT, "id", "code"), "code", "slug", "key", "idnumber")
OBJECT = _OBJECT
CLASSES = _CLASSES
# These name a row's object only beside a column of what is taught: `topic, prerequisites` is about classes.
SESSION = _names("session lecture chapter workshop topic theme week thema")
TITLE = ("title", "name", *_with(_OBJECT, "title", "name"), "label", "titel", "titre", "titulo")
REQUIRES = (
    *_names("requires require required requirements requirement prerequisites prerequisite prereqs prereq"),
    *_names("needs dependson dependencies assumes priorknowledge competencyrequired courseprerequisites"),
    *_names("voraussetzungen prerequis requisitos prerrequisitos prerequisitos"),
    *_names("vorkenntnisse prerequisiti voorkennis"),
    *_with(_CLASSES + _CLASS, "required", "needed"),
    *_with(("required", "requires", "prerequisite", "assumed"), *_CLASSES, *_CLASS),
)
TEACHES = (
    *_names("teaches teach taught outcomes outcome learningoutcomes learningoutcome objectives objective"),
    *_names("learningobjectives learningobjective learninggoals learningintentions learningtargets"),
    *_names("provides covers lernziele objectifs objetivos obiettivi leerdoelen"),
    *_with(_CLASSES + _CLASS, "taught", "covered", "gained", "acquired"),
    *_with(("taught", "teaches"), *_CLASSES, *_CLASS),
)
ADDRESSES = (
    *_names("addresses standards alignedto alignments alignment alignedstandards standardsalignment"),
    *_with(_CLASSES, "addressed"),
)
INTRODUCES = ("introduces", *_with(_CLASSES, "introduced"))
PRACTISES = ("practises", "practices", "reinforces", *_with(_CLASSES, "practised", "practiced", "reinforced"))
ASSESSES = ("assesses", *_with(_CLASSES, "assessed"))
MINUTES = _names("minutes minute mins min minuten minutos")
HOURS = _names("hours hour hrs stunden heures horas")
SECONDS = _names("seconds second secs sec")
STUDY_TIME = _names(
    "studytime learningtime typicallearningtime timerequired estimatedtime duration time workload dauer duree"
)

CLASS_ID = ("id", "identifier", *_with(_CLASS, "id", "uri"), "idnumber", "uri", "iri", "key")
CODE = ("code", "notation", *_with(_CLASS, "code"))
LABEL = (
    *_names("label preflabel preferredlabel name title shortname"),
    *_with(_CLASS, "label", "name", ""),
    "statement",
)
PARENT = (
    *_with(("parent",), "", "id", "s", "ids", "identifier", "idnumber", "code", "label", "name", *_CLASS),
    *_names("broader broaderuri broaderconcepturi subclassof superclass childof partof"),
)

BEFORE = _names("before earlier predecessor prerequisite prereq prerequisiteid")
AFTER = _names("after later successor dependent dependant")
FROM = _names("from source subject fromid sourceid fromcode sourcecode origin")
RELATION = _names("relation relationship predicate relationtype match matchtype mapping mappingtype type")
TO = _names("to target object toid targetid tocode targetcode destination")
CONFIDENCE = _names("confidence confidencescore confidencelevel conf certainty similarity score")

ITEM = _names("item itemid question questionid problem problemid task taskid itemname")
SKILLS = (*_CLASSES, *_CLASS, *_with(_CLASS, "id", "name"), "attributes", "attribute", "kc", "kcs")
LEARNER = _with(_names("learner student user pupil person participant respondent"), "", "id", "name")
KNOWS = _names("knows known knowledge mastered masters state knownclasses knownskills masteredskills")
ANSWER = _names("correct iscorrect response answer score")

# A row with two of these is a header, whatever stands above it.
KNOWN = frozenset(
    (
        *OBJECT_ID, *OBJECT, *TITLE, *REQUIRES, *TEACHES, *MINUTES, *HOURS, *STUDY_TIME,
        *CLASS_ID, *CODE, *LABEL, *PARENT, *BEFORE, *AFTER, *FROM, *RELATION, *TO, *CONFIDENCE,
        *ITEM, *SKILLS, *LEARNER, *KNOWS, *ANSWER,
        *_names("description timestamp subjectid subjectlabel predicateid fullstatement humancodingscheme"),
        *_names("creator associationtype originnodeidentifier destinationnodeidentifier"),
    )
)  # fmt: skip


def count_known(cells: Iterable[str]) -> int:
    return len(KNOWN.intersection(map(normalise, cells)))


def strip_number(heading: str) -> str:
    """The name that "Requires 1" and "Requires 2" share."""
    return normalise(heading).rstrip("0123456789")


def resembles(name: str, names: tuple[str, ...]) -> bool:
    """Whether a normalised name looks like a misspelling of one of these."""
    import difflib

    return bool(difflib.get_close_matches(name, names, 1, 0.8))


def is_total(name: str) -> bool:
    """Whether a row under this name only sums the rows above it."""
    return name.lower().rstrip(":") in ("total", "totals", "grand total", "sum")
