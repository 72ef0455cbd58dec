"""Reading two labels in order, to see whether they plainly say the same, or one says that and more."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum, auto
from itertools import accumulate, groupby, pairwise, takewhile
from typing import NamedTuple

from skillglue.suggest.contrasts import ABBREVIATION, AIDS, NEGATIONS, PARTICIPLE
from skillglue.suggest.inflections import Grammar, opens_with_gerund
from skillglue.suggest.paraphrases import base_form
from skillglue.suggest.terms import content_words, split_words


def _forms(words: str) -> frozenset[str]:
    return frozenset(map(base_form, words.split()))


_NO_CLAIM = re.compile(
    r"(?i)^(?:(?:the )?(?:student|learner|pupil)s?|i) (?:(?:can|will|should|is|are|be|able to|expected to) )+"
    r"|^(?:die )?(?:schülerinnen und schüler|lernenden) können "
    r"|\((?:e\.g\.|for example|such as|z\. ?b\.)[^()]*\)|, (?:e\.g\.|z\. ?b\.).*?(?=[.;] |$)"
    r"|(?<=\. )(?:for example\b|examples?:).*"
)
_SIGNS = ",()/&、，+#×÷=<>≤≥−%^√"
_TOKEN = re.compile(rf"\d+(?:[.,/]\d+)*|[.;](?= |$)|[{_SIGNS}]|[^\s\d.;{_SIGNS}]+")
_LETTER = re.compile(r"[^\W\d]")
_SHORT_JOIN = re.compile(r"(?<=\w\w )[yeo](?= \w\w)")  # elsewhere these are variables
_CUT_SHORT = re.compile(r"(?<=\w)-(?=,? )")  # as in "Kinder- und Jugendbuch", which is not about children
_MANNER = re.compile(r",(?= \w+ing )")  # as in ", using a ruler", which is no item of a list
_IN_BRACKETS = re.compile(rf" \(({ABBREVIATION.pattern})\)")
_END, _COMMA, _AND, _OR, _ASIDE = ".", ",", "&", "|", "("
_UNSURE = "?"  # a slash has many senses, and "en" is "and" in Dutch but "in" in French and Spanish
_ROMANCE = "<"  # adjectives follow their nouns, so those of the last item may be those of all
_JOINS = {
    sign: join
    for join, signs in {
        _END: ". ;",
        _COMMA: ", 、 ，",
        _AND: "& and und sowie och og ja ve и",
        _AND + _ROMANCE: "et",
        _OR: "or oder ou eller или",
        _UNSURE: "/ en vs versus",
        _ASIDE: "( )",
    }.items()
    for sign in signs.split()
}
_ARTICLE = re.compile(r"(?i)an?|the|der|die|das|den|eine?|le|la|les|une?|el|al|los|las|il|het|een")
_SYNONYMS = {
    base_form(word): base_form(words[0])
    for words in map(str.split, ("find determine calculate compute", "identify recognize recognise"))
    for word in words
}
_VERBS = _forms(
    """add analyse analyze apply build classify compare compose construct convert count create define
    demonstrate describe develop discuss distinguish divide draw estimate evaluate explain express find
    identify interpret justify know make measure multiply name prove read represent solve subtract summarize
    tell understand use write"""
)
# Each opens a phrase that may belong to all the items before it.
_PREPOSITIONS = _forms(
    """about across as at between by for from in into involving of on that through to under up when
    where which with within am auf aus bei bis durch fur im mit unter von vom zu zum zur au aux avec dans de
    des du par pour sous sur bajo con del para por da di per met naar van voor"""
)
# With these, more words may ask for less.
_LIMITING = """limit limits limited only except exclude excludes excluding excluded but than is are may should
    must nur ausser seulement sauf solo excepto alleen behalve"""
_LIMITS = NEGATIONS | AIDS | frozenset(_LIMITING.split())  # as written, or "sin" would be "sine"
_LONG = 7  # words


class Claim(NamedTuple):
    """A label without its articles, its examples, or an opening such as "Students will"."""

    words: tuple[str, ...]  # in their base forms
    joins: tuple[str, ...]  # what stands before each word, and after the last
    distinct: frozenset[str]
    written: tuple[str, ...]  # the words with their endings

    @property
    def is_sentence(self) -> bool:
        return _is_sentence(self.words)

    @property
    def head(self) -> str:
        """What a name is a kind of: "valve" in "heart valve" and in "valve of the heart"."""
        phrase = list(takewhile(lambda word: word not in _PREPOSITIONS, self.words))
        return phrase[-1] if phrase else ""

    @property
    def is_list(self) -> bool:
        return any(self.joins[1:-1])


def _is_sentence(words: tuple[str, ...]) -> bool:
    """A sentence can differ from another in one word, or in their order, and ask for something else."""
    return len(words) >= _LONG or (len(words) > 1 and words[0] in _VERBS)


def read_claim(label: str) -> Claim:
    written, joins = [], [_END]
    text = _CUT_SHORT.sub("/", _without_initials(_NO_CLAIM.sub(" ", label)).strip())
    text = _SHORT_JOIN.sub(lambda found: "ou" if found[0] == "o" else "et", text)
    if not text.partition(" ")[0].endswith(("ing", "ing,")):
        text = _MANNER.sub(_ASIDE, text)
    for token, following in pairwise([*_TOKEN.findall(text), _END]):
        # One that opens nothing is itself the topic, as in "a and an". Nor is the A of "vitamin A" one.
        opens = following.lower() not in _JOINS and (token != "A" or _END in joins[-1])
        if token.lower() in _JOINS:
            joins[-1] += _JOINS[token.lower()]
        elif not (opens and _ARTICLE.fullmatch(token)):
            for word in split_words(token) if _LETTER.search(token) else [token]:
                written.append(word)
                joins.append("")
    joins[-1] += _END
    # HTTPS is no plural.
    whole = () if label.isupper() else split_words(" ".join(ABBREVIATION.findall(label)))
    forms = (word if word in whole or PARTICIPLE.fullmatch(word) else base_form(word) for word in written)
    words = tuple(_SYNONYMS.get(word, word) for word in forms)
    return Claim(words, tuple(joins), frozenset(words), tuple(written))


def _without_initials(label: str) -> str:
    """As in "personal protective equipment (PPE)"."""

    def kept(found: re.Match[str]) -> str:
        initials = "".join(word[0] for word in content_words(label[: found.start()]))
        return "" if initials.endswith(found[1].lower()) else found[0]

    return _IN_BRACKETS.sub(kept, label)


class Reading(IntEnum):
    """How one claim stands to another, from the clearest to the least."""

    SAME = auto()
    ADDS = auto()  # it has further items or sentences: "add and subtract fractions" to "add fractions"
    NARROWS = auto()  # its further words qualify it: "add unit fractions" to "add fractions"
    MIXED = auto()  # it has further words of both kinds or of either, or its words in another order
    UNCLEAR = auto()


# To know a topic is the topic. To find or identify it may be all of it, or a part.
_BEFORE_TOPICS = dict.fromkeys(_forms("know understand"), Reading.SAME)
_BEFORE_TOPICS |= dict.fromkeys(_forms("find identify"), Reading.MIXED)


def compare_claims(one: Claim, other: Claim) -> Reading:
    """It is unclear unless the first has all the words of the second."""
    if not other.words or not other.distinct <= one.distinct or not _has_forms(one, other):
        return Reading.UNCLEAR
    if sorted(one.words) == sorted(other.words):
        return _read_order(one, other)
    steps = SequenceMatcher(None, one.words, other.words, autojunk=False).get_opcodes()
    if not steps[1:] or any(step in ("replace", "insert") for step, *_ in steps):
        return Reading.UNCLEAR
    found = {_read(one, start, end, other, at) for step, start, end, at, _ in steps if step == "delete"}
    found = found - {Reading.SAME} or found
    return Reading.MIXED if len(found) > 1 else found.pop()


def _has_forms(one: Claim, other: Claim) -> bool:
    """Whether the first has a form of each of the other's words. "Cells" and "cellos" only share a base."""
    grammar = Grammar(verbs=opens_with_gerund(one.written, other.written))
    ours, theirs = (list(map(_uninflected, claim.written, claim.words)) for claim in (one, other))
    return not grammar.lacking(theirs, ours)


def _uninflected(word: str, base: str) -> str:
    """A known verb loses its s, so that "compares" goes with "comparing", and "markets" stays a noun."""
    if base in _SYNONYMS:
        return base
    return word.removesuffix("s") if base in _VERBS and not word.endswith("ies") else word


def _read_order(one: Claim, other: Claim) -> Reading:
    """Of claims with the same words. A list may be in any order, and "Equations (linear)" is inverted."""
    if choices := _choices(one.joins) ^ _choices(other.joins):
        return Reading.UNCLEAR if _UNSURE in choices else Reading.MIXED
    if _in_order(one) == _in_order(other) or _moves_adverb(one, other) or _moves_adverb(other, one):
        return Reading.SAME
    ours, theirs = _items(one), _items(other)
    # Only the words that qualify a name's head have no roles to trade.
    has_roles = one.head != other.head or one.is_list or not _PREPOSITIONS.isdisjoint(one.words)
    return Reading.MIXED if has_roles and len(ours) == len(theirs) and ours != theirs else Reading.UNCLEAR


def _moves_adverb(one: Claim, other: Claim) -> bool:
    """As from "safely use tools" to "use tools safely". In a list it might bear on other items."""
    is_adverb = one.written[0].endswith("ly") and len(one.words) > 2
    return is_adverb and not (one.is_list or other.is_list) and (*one.words[1:], one.words[0]) == other.words


def _choices(joins: Sequence[str]) -> set[str]:
    return {_OR, _UNSURE}.intersection("".join(joins))


def _in_order(claim: Claim) -> list[tuple[int, str]]:
    """Its words, with those of each list sorted."""
    places = accumulate(_AND not in join and _COMMA not in join for join in claim.joins)
    return sorted(zip(places, claim.words, strict=False))


def _items(claim: Claim) -> list[list[str]]:
    places = zip(accumulate(map(bool, claim.joins)), claim.words, strict=False)
    return sorted([word for _, word in item] for _, item in groupby(places, lambda place: place[0]))


def _read(claim: Claim, start: int, end: int, other: Claim, at: int) -> Reading:
    """What these words do to the rest. `at` is where the other claim lacks them."""
    words, (before, *within, after) = claim.words[start:end], claim.joins[start : end + 1]
    if not _LIMITS.isdisjoint(claim.written[:end]) or _choices([before, after, other.joins[at]]):
        return Reading.MIXED
    if end == 1 and not after and words[0] in _BEFORE_TOPICS:
        is_deed = claim.written[1] != other.written[0] and claim.written[1].endswith("ing")
        return Reading.MIXED if is_deed else _BEFORE_TOPICS[words[0]]  # to understand writing is not to write
    if words[:2] == ("such", "as"):
        return Reading.SAME if _END in after and _END not in "".join(within) else Reading.MIXED
    if words[0] == base_form("including"):
        return Reading.ADDS if _END in after else Reading.MIXED
    if _END in before and _END in after and _ASIDE not in before:
        # A mere phrase may be a remark, as in "Dress wounds. Beginner level.", or end in an abbreviation.
        return Reading.ADDS if _is_sentence(words) and other.is_sentence else Reading.MIXED
    follows, leads = _is_listed(claim.joins[start:]), _is_listed(claim.joins[end:])
    if not (follows or leads) or (other.joins[at] and not (before and after)):
        is_listing = _END in "".join(within) or any(
            _AND in join and word in _VERBS for join, word in zip(within, words[1:], strict=True)
        )
        return Reading.MIXED if is_listing else Reading.NARROWS
    is_bare = _PREPOSITIONS.isdisjoint(words) and base_form("using") not in words[1:]
    is_clause = words[0] in _VERBS and claim.words[0] in _VERBS
    if not follows:  # "[add and] subtract fractions"
        adds = (is_bare and all(within)) or (is_clause and _END in before and claim.words[end] in _VERBS)
    elif not all(within) and _may_qualify_all(claim, start, end):
        adds = False
    else:  # "add fractions [and decimals]"
        # The last item's noun may be that of all, as in "plant [and animal cells]".
        stands = _END not in after or claim.written[start - 1] == other.written[at - 1]
        adds = is_clause or (is_bare and stands and (all(within) or len(other.words) > 1))
    return Reading.ADDS if adds else Reading.MIXED


def _may_qualify_all(claim: Claim, start: int, end: int) -> bool:
    """Whether some of these words may bear on earlier items too, as in "read [and write simple] texts"."""
    if not claim.joins[end] and claim.words[end] not in _PREPOSITIONS:
        return True
    return _ROMANCE in "".join(claim.joins[start:end]) or claim.written[end - 1].endswith("ly")


def _is_listed(joins: tuple[str, ...]) -> bool:
    """Whether the first is "and", or a comma that leads up to one."""
    closing = next((join for join in joins if join.strip(_COMMA)), "")
    return bool(joins[0]) and _AND in closing
