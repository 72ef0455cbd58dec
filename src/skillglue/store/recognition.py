"""Telling which classes or objects of a source's new version it has had before."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import itemgetter

from skillglue.model.text import words
from skillglue.store.keys import Member, Numbered

# For a tree's shape to identify it: its groups of siblings, and their different sizes.
_FEWEST_GROUPS, _FEWEST_SIZES = 4, 3
_UUID_DIGITS = 32


def find_predecessor(members: Sequence[Member], absent: Iterable[Sequence[Numbered]]) -> Sequence[Numbered]:
    """A file that has most of its labels in common with one that has gone is that file under a new name."""
    labels = {member.label for member in members} - {""}
    scored = [(len(labels.intersection(entry.label for entry in history)), history) for history in absent]
    common, history = max(reversed(scored), key=itemgetter(0), default=(0, ()))
    # An id that this file does not bring must not get a prefix, or a mere copy would become an object.
    own = {member.local for member in members}
    return [e for e in history if e.id == e.local or e.local in own] if 2 * common > len(labels) else ()


def recognise(history: Sequence[Numbered], members: Sequence[Member], of_classes: bool) -> dict[str, str]:
    """The keys of the members that the source has had before, by local id. In doubt, a member is new."""
    found: dict[str, str] = {}
    taken: set[str] = set()

    def claim(member: Member, key: str | None) -> None:
        if key is not None and key not in taken and member.local not in found:
            found[member.local] = key
            taken.add(key)

    unchanged = {entry[:3]: entry.key for entry in history}
    for member in members:
        claim(member, unchanged.get(member))
    if len(found) == len(members) or not history:
        return found
    for feature in (itemgetter(1, 2), itemgetter(1)):  # the label in its context, then alone
        keys: dict[Hashable, set[str]] = {}
        for entry in history:
            keys.setdefault(feature(entry), set()).add(entry.key)
        uses = Counter(map(feature, members))
        for member in members:
            if member.label and uses[feature(member)] == len(fitting := keys.get(feature(member), ())) == 1:
                claim(member, *fitting)
    last_local = {entry.key: entry.local for entry in history}
    is_renumbered = any(last_local[key] != local for local, key in found.items())
    last = {} if is_renumbered else {entry.local: entry for entry in history}
    is_translated = of_classes and 2 * len(found) < len(members) and _has_same_tree(last, members)
    for member in members:
        if member.local not in found and (before := last.get(member.local)):
            is_borne_out = _is_word(member.local) if of_classes else before.context == member.context
            if is_translated or is_borne_out or _is_amended(before.label, member.label):
                claim(member, before.key)
    return found


def _is_word(local: str) -> bool:
    """An id such as "fractions" says what its class is, so no renumbering gives it to another."""
    return not re.search(r"\d", local) and any(len(w) > 3 and w.strip("ivxl") for w in words(local))


def is_serial(name: str) -> bool:
    """Whether any table may use this id for a class of its own. One with a prefix, or a UUID, is too rare."""
    return not (_is_word(name) or ":" in name or len(name) >= _UUID_DIGITS)


def _has_same_tree(last: Mapping[str, Numbered], members: Sequence[Member]) -> bool:
    """Whether the same ids fall into the same groups of siblings, too uneven for chance or a template."""
    if last.keys() != {member.local for member in members}:
        return False
    groups = Counter((last[member.local].context, member.context) for member in members)
    is_same = len(groups) == len({old for old, _ in groups}) == len({new for _, new in groups})
    return is_same and len(groups) >= _FEWEST_GROUPS and len(set(groups.values())) >= _FEWEST_SIZES


def _is_amended(old: str, new: str) -> bool:
    """Whether a label only gained or lost words, or had slips mended. "Grade 1" is not "Grade 2"."""
    from rapidfuzz.distance import OSA

    if old and new and re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return False
    shorter, longer = sorted((words(old), words(new)), key=len)
    return all(
        any(word == other or (len(word) > 4 and OSA.distance(word, other) == 1) for other in longer)
        for word in shorter
    )
