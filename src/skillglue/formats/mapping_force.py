"""Telling from a further column, or annotation, whether the mapping beside it is in force.

No list of headings is complete, so the cells are judged too. Names are as `headings.normalise` spells them.
"""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import NamedTuple

from skillglue.formats import numerals
from skillglue.formats.fields import NO_VALUE
from skillglue.model import Relation, Statement


class Force(IntEnum):
    """Weakest first, so that `min` joins what several columns say."""

    REJECTED = 0
    UNDECIDED = 1
    IN_FORCE = 2


class Unclear(NamedTuple):
    """A column that may deny its rows, with a cell that shows why."""

    cell: str


class _AnyOf:
    """Patterns between spaces. They are compiled on first use, since most files need none of them."""

    def __init__(self, words: str) -> None:
        self._pattern = "|".join(words.split())

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return re.fullmatch(self._pattern, text)

    def search(self, text: str) -> re.Match[str] | None:
        return re.search(self._pattern, text)


_YES = _AnyOf(
    "yes y true t x 1 1[.,]0+ ✓ ✔ ✅ ja j oui s[iíì] sim tak ano igen kyllä evet да так 是 はい 예 نعم"
)
_NO = _AnyOf(
    "no n false f 0 0[.,]0+ ✗ ✘ ❌ nein non n[aã]o ne[ej]? nei nie nem ei hayır нет ні 否 いいえ 아니요 لا"
)
_ACCEPTED = _AnyOf(
    "accept(ed)? approved? confirm(ed)? agreed? valid(ated)? verified reviewed checked correct ok(ay)? keep "
    "final active current published done complete good right angenommen akzeptiert bestätigt genehmigt "
    "freigegeben geprüft gültig richtig acceptée? approuvée? valid[eé]e? confirmée? ac[ec]p?tad[oa] "
    "ap+ro[bv]a[dt][oa] confirmad[oa] v[aá]lid[oa] accettat[oa] aceit[oa] goedgekeurd geaccepteerd godkänd "
    "godkendt godkjent hyväksytty zaakceptowan. zatwierdzon. принят. одобрен. 通过 接受 承認 승인"
)
_REJECTED = _AnyOf(
    r"reject(ed)? declined? denied deny refused disagreed? disapproved dis(card|miss)(ed)? wrong incorrect "
    r"fail(ed)? 👎 no\Wgood not\W(aligned|covered) "
    r"invalid bad withdrawn retracted revoked deleted? removed? drop(ped)? excluded? ignored? obsolete "
    r"deprecated retired superseded inactive disabled cancell?ed negat(ed|ive) not nope mismatch different "
    r"false\Wpositive no\W?match do(\Wnot|n.t)\Wuse "
    r"not\W(an?\W|the\W)?(match(ed|ing)?|same|equal|equivalent|exact|accepted|approved|valid|correct|ok) "
    r"abgelehnt verworfen falsch ungültig nicht rejetée? refusée? faux incorrecte invalide rechazad[oa] "
    r"denegad[oa] descartad[oa] incorrect[oa] rejeitad[oa] recusad[oa] rifiutat[oa] respint[oa] errat[oa] "
    r"afgewezen afgekeurd verworpen avvisad avslagen afvist avvist hylätty odrzucon. zamítnuto elutasítva "
    r"reddedildi respins ditolak отклон[её]н.? відхилено 拒绝 拒絕 驳回 却下 拒否 거부 거절 مرفوض"
)
_UNDECIDED = _AnyOf(
    r"pending proposed suggested candidate draft tentative provisional unsure uncertain doubtful disputed "
    r"maybe undecided unreviewed unchecked unverified unconfirmed tbd tbc todo \?+ "
    r"(in|under|needs|to)\Wreview "
    r"not\W(yet\W)?(reviewed|checked|verified|sure) offen entwurf vorgeschlagen en\Wattente proposée? "
    r"brouillon pendiente pendente propuest[oa] borrador"
)
_FRACTION = _AnyOf(r"-?[01]?[.,]\d+(e-\d+)? -1 \d+([.,]\d+)?\s?% \d([.,]\d+)?e-\d+")
_GRADE = _AnyOf(r"(very\W)?(low|weak|poor) part(ly|ial(ly)?)(\W\w+)? teilweise partiel(le)? parcial")
_WHOLLY = _AnyOf(r"(very\W)?(high|strong) full?y?(\W\w+)? exact(\Wmatch)? aligned covered pass(ed)? 100\W?%")
# Anywhere in a remark.
_OBJECTION = _AnyOf(
    r"\b(this|mapping|match|row)\W(is|was|looks|seems)\W(wrong|incorrect|rejected)\b "
    r"\bnot\Wa\W(good|real|true)\Wmatch\b \bdo(\Wnot|n.t)\Wuse\b \b(stimmt|passt)\Wnicht\b "
    r"^\W*(rejected|declined|withdrawn|retracted|revoked|wrong|incorrect|mismatch|not?\W(a\W)?match)\b "
    r"\b(rejected|declined|withdrawn)\W(by|on|at|in|after|because)\b \bshould\Wbe\W(removed|deleted)\b "
    r"\b(abgelehnt|verworfen|rejetée?|rechazad[oa]|rejeitad[oa]|rifiutat[oa]|afgewezen)\b"
)

# Headings, by what yes under them means.
_DECIDES = _AnyOf(
    "(review(er)?|mapping|match|approval|curation|validation|final)?(status|state|decision|verdict) "
    "accept(ed)? approv(ed|al) agreed? (is)?(valid|correct|match|active) ok keep use include enabled inforce "
    "entscheidung statut etat estado stato situacao tila durum статус решение 状态 状態 상태"
)
_REVIEWS = _AnyOf("(is)?(reviewed|checked|verified|validated|confirmed) gepruft verifie revisado")
# Under these, whatever is not plainly good may be bad.
_JUDGES = _AnyOf(
    "(review(er)?|mapping|match|alignment|qa)?(review|qa|check|result|outcome|signoff|quality|strength|fit|"
    "coverage|alignment|degree|rating)"
)
_DENIES = _AnyOf(
    "(is)?(rejected?|negated|negation|negative|denied|wrong|incorrect|invalid|deprecated|obsolete|retired|"
    "withdrawn|deleted?|excluded?|ignored?|disabled) not (predicate|relation)?modifier abgelehnt"
)
# Under these, even "Negative" names something.
_NAMES = _AnyOf(
    "(?!status|decision).*(label|name|title|description|statement|text) strand topic section chapter unit"
)
# Under these, 1 or 0.5 is no judgement.
_REMARKS = _AnyOf(
    "(?!status|decision).*((?<!val)id|code|version|level|grade|year|date|by|comments?|notes?|remarks?) "
    "no nr number row line index page (author|reviewer|creator|teacher|room)s? initials term week order "
    "why reason justification rationale tier calculator assessed core priority difficulty hours keystage dok"
)


def read_force(name: str, cells: Collection[str]) -> Mapping[str, Force] | Unclear | None:
    """What each distinct cell says of its row. None for a harmless column."""
    texts = {cell: "" if (text := cell.casefold().rstrip(".!")) in NO_VALUE else text for cell in cells}
    filled = {cell: text for cell, text in texts.items() if text}
    if _DENIES.fullmatch(name):
        return _forces(texts, yes=Force.REJECTED, no=Force.IN_FORCE, blank=Force.IN_FORCE)
    if _DECIDES.fullmatch(name) or _REVIEWS.fullmatch(name):
        no = Force.UNDECIDED if _REVIEWS.fullmatch(name) else Force.REJECTED
        # Where some rows are marked as accepted, the others are not.
        marked = any(_YES.fullmatch(text) or _ACCEPTED.fullmatch(text) for text in filled.values())
        blank = Force.UNDECIDED if marked or name == "decision" else Force.IN_FORCE
        forces = _forces(texts, yes=Force.IN_FORCE, no=no, blank=blank)
        # "Reviewed" may hold a date, and "state" a place.
        is_otherwise = _REVIEWS.fullmatch(name) or (name == "state" and all(len(c) == 2 for c in filled))
        if not (isinstance(forces, Unclear) and is_otherwise):
            return forces
    if name.startswith("reject") and filled:  # such as "rejected by"
        return Unclear(next(iter(filled)))
    if _NAMES.fullmatch(name):
        return None
    if _REMARKS.fullmatch(name):
        return _rejecting_cell(filled)
    return _rejecting_cell(filled) or _judging_cell(filled) or _unfavourable_cell(name, texts)


def _forces(texts: Mapping[str, str], yes: Force, no: Force, blank: Force) -> dict[str, Force] | Unclear:
    meanings = (
        (_YES, yes),
        (_NO, no),
        (_ACCEPTED, Force.IN_FORCE),
        (_REJECTED, Force.REJECTED),
        (_UNDECIDED, Force.UNDECIDED),
    )
    forces = {}
    for cell, text in texts.items():
        force = next((force for words, force in meanings if words.fullmatch(text)), None) if text else blank
        if force is None:
            return Unclear(cell)
        forces[cell] = force
    return forces


def _rejecting_cell(texts: Mapping[str, str]) -> Unclear | None:
    """A cell such as "Rejected: too broad"."""
    for cell, text in texts.items():
        if _REJECTED.fullmatch(re.split(r"[:;,(]| - ", text, maxsplit=1)[0].strip()):
            return Unclear(cell)
    return next((Unclear(cell) for cell, text in texts.items() if _OBJECTION.search(text)), None)


def _unfavourable_cell(name: str, texts: Mapping[str, str]) -> Unclear | None:
    """In a column of verdicts, known by its heading or by cells such as "approved", one that is not good."""
    good = {cell for cell, text in texts.items() if _ACCEPTED.fullmatch(text) or _WHOLLY.fullmatch(text)}
    others = [cell for cell, text in texts.items() if cell not in good and (text or cell.lower() == "none")]
    is_verdicts = _JUDGES.fullmatch(name) or any(_ACCEPTED.fullmatch(texts[cell]) for cell in good)
    return Unclear(others[0]) if others and is_verdicts else None


def _judging_cell(texts: Mapping[str, str]) -> Unclear | None:
    """One of a column of marks or fractions, which may mean for or against."""
    signs = (_YES, _NO, _FRACTION, _GRADE, _UNDECIDED)
    judging = [cell for cell, text in texts.items() if any(words.fullmatch(text) for words in signs)]
    counts = any(text.isdecimal() and text not in ("0", "1") for text in texts.values())
    return Unclear(judging[0]) if judging and 2 * len(judging) >= len(texts) and not counts else None


def with_force(statement: Statement, force: Force) -> Statement | None:
    """A rejected exact match is denied. Any other row that is not in force says nothing."""
    if force is Force.IN_FORCE:
        return statement
    if statement.negated:
        return statement if force is Force.UNDECIDED else None
    denies = force is Force.REJECTED and statement.relation is Relation.SAME
    return statement._replace(negated=True) if denies else None


def agreement_force(cell: str) -> Force:
    """SSSOM's reviewer_agreement runs from -1, which disagrees, through 0, which is unsure, to 1."""
    if cell.casefold() in NO_VALUE:
        return Force.IN_FORCE
    agreement = numerals.number(cell.replace(",", "."))
    return Force.IN_FORCE if agreement > 0 else Force.REJECTED if agreement < 0 else Force.UNDECIDED
