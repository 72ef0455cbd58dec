"""What the heading and the shape of a column's cells suggest, where no reader knows the heading."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from skillglue.formats import headings
from skillglue.formats.fields import says_none
from skillglue.formats.headings import resembles, strip_number


class Hint(Enum):
    REQUIREMENTS = auto()
    ORDER = auto()  # "before" or "needs": perhaps requirements
    SUPPLIES = auto()  # "materials needed" or "entry task": required, but hardly classes
    TEACHING = auto()
    TIME = auto()
    REMARKS = auto()  # harmless as a rule, but anything may be put there
    ORDINARY = auto()  # people, places, things, dates and groupings
    NONE = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_THINGS = _words(
    "teacher instructor tutor lecturer professor staff trainer facilitator owner coordinator presenter "
    "speaker author editor reviewer leader who email phone contact room classroom location "
    "venue place campus building site school college department dept faculty equipment material resource "
    "kit supply supplie software hardware technical technology tool textbook book reading page worksheet "
    "slide video image file url link cost price fee budget score mark grade points weight credit ects "
    "by role office form surname capacity seat size attendance safety risk colour color "
    "lehrer lehrerin lehrkraft dozent raum ort materialien enseignant professeur salle lieu materiel "
    "profesor docente aula sala lugar materiale recurso docent lokaal larare "
    "ta assistant guest ict text practical enrollment enrolment crn medien seite schulbuch strumenti "
    "opettaja nauczyciel учитель преподаватель 教师 教員"
)
_GROUPS = _words(
    "student pupil learner strand domain area subject theme topic category cluster unit module course "
    "chapter section block phase "
    "stage level year group cohort track programme program discipline type kind mode delivery format method "
    "modality style approach bloom elective optional "
    "pedagogy status state priority version date day weekday week month term semester quarter period "
    "session lesson start end due deadline created updated modified no nr number order sequence position "
    "row language source provider publisher licence license difficulty age keyword tag vocabulary depth "
    "fach bereich datum woche klasse thema domaine matiere semaine niveau fecha semana nivel tema data "
    "classe reviewed offered ref gen wc career smsc"
)
_REMARKS = _words(
    "note comment remark description summary overview detail info information homework assignment task "
    "activity activitie exercise assessment quiz test exam starter plenary extension differentiation "
    "support misconception question example reflection evaluation feedback next related see "
    "notiz notizen bemerkung bemerkungen anmerkung anmerkungen kommentar hausaufgabe hausaufgaben "
    "beschreibung remarque commentaire devoir nota observacione comentario tarea debere opmerking "
    "opmerkingen huiswerk retrieval recap stretch challenge lab project deliverable klassenarbeit klausur "
    "activite actividade evaluacion avaliacao observacoe verifica toets uwagi "
    "restriction примечание примечания 备注 備考 비고"
)
_ORDER = _words(
    "need needed before after prior previous previously earlier preceding predecessor follow assume assumed "
    "background foundation entry basis know known knowledge already pre must unlock feeder ready"
)
_TIME = _words(
    "time duration length effort workload minute hour hr "
    "zeit dauer zeitaufwand aufwand duree temp duracion tiempo duracao durata tempo duur tijd"
)
_KINDS = _words("type category")  # "requirement type" sorts the rows
_OTHER_TIMES = _words("start end homework prep preparation")
_SPANS = _words("days weeks periods lessons sessions mins min seconds secs")
_COUNTING = _words("no number of total in day week period lesson session second sec")
# Even beside a word for things or people, as in "prior knowledge and resources".
_PREREQUISITES = re.compile(r"prereq|prior(learn|knowl)")
_REQUIREMENTS = re.compile(
    r"requi|prereq|coreq|precond|(?<!in)depend|build(s|ing)?(up)?on|reliesup?on|relieson|presuppos|mustknow|"
    r"(preced|unlock|block|enabl)edby|comesafter|concurrent|taken?with|"
    r"startingpoint|draws?(up)?on|(also|further|additional)need|"
    r"(prior|previous|assumed|background|entry|needed)(learn|knowl|skill|compet|concept|topic|unit|lesson)|"
    r"voraus|vorkenn|vorwissen|bautauf|prealable|previo(?!u)|voorkennis|vereist|forkun|forudsae|wymagan|"
    r"требован|前提|先修|先决|선수"
)
_TEACHING = re.compile(r"teaches|taught|outcome|objective|skill|competenc|standard|concept|goal|kompetenz")

_BLANK = re.compile(r"[-–—?]*|tb[acd]|nan|null", re.IGNORECASE)
_FLAG = r"yes|no|(?-i:Y|N)|true|false|✓|✔|ja|nein|oui|non|s[ií]"  # x and y may be classes
_FLAG += "|core|required|compulsory|mandatory|optional|elective"
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?|\d{1,2}:\d\d.{0,14}"
_VALUE = re.compile(rf"{_FLAG}|[xyn]|{_DATE}|[$€£]?[-+]?[\d.,]+ ?[%€]?|https?://\S+|\S+@\S+", re.IGNORECASE)
_AMOUNT = re.compile(r"\d+([.,]\d+)?")
_DURATION = re.compile(
    r"[\d.,]+ ?(m|mins?|minutes?|h|hrs?|hours?|days?|weeks?)\b.{0,12}|PT\d\S+", re.IGNORECASE
)
_SAMPLE = 1_000  # distinct cells; a column's kind shows long before
_PROSE_WORDS = 6


def hint_of(heading: str) -> Hint:
    name = strip_number(heading)
    words = _words_of(heading)
    is_required = (
        name in headings.REQUIRES or _REQUIREMENTS.search(name) or is_misspelt(name, headings.REQUIRES)
    )
    is_ordered, is_remark = not words.isdisjoint(_ORDER), not words.isdisjoint(_REMARKS)
    if name.endswith(("contacthours", "readingtime", "videolength", "videoduration", "videotime")):
        return Hint.TIME
    if name.endswith("by") and is_required:  # "preceded by" names no person
        return Hint.ORDER
    is_thing = not words.isdisjoint(_THINGS | _KINDS if is_required else _THINGS)
    if is_thing or name in ("firstname", "lastname"):
        if _PREREQUISITES.search(name):
            return Hint.ORDER
        return Hint.SUPPLIES if is_required or is_ordered else Hint.ORDINARY
    if not words.isdisjoint(_TIME) and words.isdisjoint(_OTHER_TIMES):
        return Hint.TIME
    if is_required:
        return Hint.ORDER if is_remark else Hint.REQUIREMENTS
    if is_ordered:
        return Hint.SUPPLIES if is_remark else Hint.ORDER
    if words & _SPANS and words <= _SPANS | _COUNTING:
        return Hint.TIME
    if name in headings.TEACHES or _TEACHING.search(name):
        return Hint.TEACHING
    if is_remark:
        return Hint.REMARKS
    if not words.isdisjoint(_GROUPS):
        return Hint.ORDINARY
    return Hint.TEACHING if is_misspelt(name, headings.TEACHES) else Hint.NONE


def is_misspelt(name: str, names: tuple[str, ...]) -> bool:
    return name not in headings.KNOWN and resembles(name, names)


def _words_of(heading: str) -> set[str]:
    """Without accents, and also without a plural's s."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading[:200]) if not unicodedata.combining(c))
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())
    return {*words, *(word.removesuffix("s") for word in words)}


class CellShape:
    """What a column's cells look like."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._cells = cells
        self._distinct = dict.fromkeys(cells)
        self.sample = list(islice(filter(says_something, self._distinct), _SAMPLE))

    @property
    def starts_empty(self) -> bool:
        """As requirements do: a course's first object has none."""
        return not says_something(self._cells[0])

    @property
    def is_sparse(self) -> bool:
        return not all(map(says_something, self._distinct))

    @cached_property
    def are_values(self) -> bool:
        """Numbers, dates, addresses, or yes and no."""
        return all(map(_VALUE.fullmatch, self.sample))

    @property
    def are_flags(self) -> bool:
        return sorted(self.sample) == ["n", "y"] or all(
            re.fullmatch(_FLAG, cell, re.IGNORECASE) for cell in self.sample
        )

    @property
    def are_whole_numbers(self) -> bool:
        return all(map(str.isdecimal, self.sample))

    @property
    def are_amounts(self) -> bool:
        """Numbers that do not merely count the rows."""
        counting = [str(number) for number in range(1, len(self.sample) + 1)]
        return all(map(_AMOUNT.fullmatch, self.sample)) and self.sample != counting

    @property
    def are_durations(self) -> bool:
        return all(map(_DURATION.fullmatch, self.sample))

    @property
    def are_prose(self) -> bool:
        from statistics import median

        return median(len(re.split("[;\n]", cell)[0].split()) for cell in self.sample) >= _PROSE_WORDS

    @property
    def are_categories(self) -> bool:
        """Every row has one of a few values."""
        return len(self._distinct) == len(self.sample) and 2 <= len(self.sample) <= len(self._cells) / 2

    @cached_property
    def entries(self) -> set[str]:
        return {entry.strip().casefold() for cell in self.sample for entry in re.split("[;,|\n]", cell)}


def says_something(cell: str) -> bool:
    return not (_BLANK.fullmatch(cell) or says_none(cell))
