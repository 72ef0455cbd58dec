"""A framework as the CSV that Moodle's "Import competency framework" takes."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2s
from itertools import islice

from skillglue.formats.fields import encode_name, one_line
from skillglue.formats.spreadsheet_writer import csv_text, protect
from skillglue.model import Class, Relation
from skillglue.model.conversions import OutgoingFramework
from skillglue.model.text import shorten

_HEADER = (
    *("Parent ID number", "ID number", "Shortname", "Description", "Description format", "Scale values"),
    *("Scale configuration", "Rule type (optional)", "Rule outcome (optional)", "Rule config (optional)"),
    *("Cross-referenced competency ID numbers", "Exported ID (optional)", "Is framework", "Taxonomy"),
)
_SCALE = "Not yet competent,Competent"
_CONFIGURATION = json.dumps(
    [{"scaleid": "1"}, {"id": 2, "scaledefault": 1, "proficient": 1}], separators=(",", ":")
)
_ALL_CHILDREN = ("core_competency\\competency_rule_all", "2", "null")  # the outcome 2 is "complete"
_TYPES = (
    *("behaviour", "competency", "concept", "domain", "indicator", "level"),
    *("outcome", "practice", "proficiency", "skill", "value"),
)
_LONGEST = 100  # characters of an id or a name
_MOST_TYPES = 20  # Moodle keeps their list in one short field
_HTML = "1"
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_FORMULA = re.compile("['=+\\-@＝＋－＠]")  # Moodle shows the apostrophe, so numbers get none
_TAG_OPENING = re.compile(r"<(?! )")  # Moodle strips from here on, as markup


def write(framework: OutgoingFramework, extension: str) -> bytes:
    children = _tree(framework)
    title = framework.taxonomies[0].title
    ids = _id_numbers(framework.classes)
    # Reading takes a parent that is the framework's id number for the top.
    own_id = _free_id(title, {_as_php_compares(number) for number in ids.values()})
    types = ",".join(islice(_types_by_depth(framework, children), _MOST_TYPES))
    own_row = ["", own_id, _short_name(title), "", _HTML, _SCALE, _CONFIGURATION, *[""] * 5, "1", types]
    return csv_text([_HEADER, own_row, *_rows(framework, children, ids)]).encode(errors="replace")


def _tree(framework: OutgoingFramework) -> dict[str, list[str]]:
    """The children of each class in order, and under "" the top. A class keeps one of its parents."""
    classes, parents = framework.classes, dict[str, list[str]]()
    for subject, relation, (parent, *_), _, _, negated, *_ in framework.statements:
        if relation is Relation.SUBCLASS and not negated and subject in classes and parent in classes:
            parents.setdefault(subject, []).append(parent)
    sizes = Counter(some[0] for some in parents.values() if len(some) == 1)
    chosen: dict[str, str] = {}
    for name in sorted(classes, key=lambda name: (classes[name].order is None, classes[name].order or 0)):
        # Best is one that would have no child otherwise, since addressing a leaf covers it.
        parent = min(parents.get(name, [""]), key=lambda parent: sizes[parent] > 0)
        sizes[parent] += 1
        chosen[name] = parent
    walked: dict[str, str] = {}  # by the class from which the walk began
    for start in chosen:
        name = start
        while name and name not in walked:
            walked[name], name = start, chosen[name]
        if name and walked[name] == start:  # Moodle would drop all on a trusted cycle
            chosen[name] = ""
    children: dict[str, list[str]] = {}
    for name, parent in chosen.items():
        children.setdefault(parent, []).append(name)
    return children


def _rows(
    framework: OutgoingFramework, children: Mapping[str, list[str]], ids: Mapping[str, str]
) -> Iterator[list[str]]:
    summed, related = set(), dict[str, dict[str, None]]()
    for subject, relation, objects, _, _, negated, *_ in framework.statements:
        if negated:
            continue
        if len(objects) > 1 and set(children.get(subject, ())).issuperset(objects):
            summed.add(subject)
        elif relation in (Relation.RELATED, Relation.CLOSE) and objects[0] in ids:
            related.setdefault(subject, {})[ids[objects[0]].replace(",", "%2C")] = None
    pending = [("", name) for name in reversed(children.get("", ()))]
    while pending:
        parent, name = pending.pop()
        pending += ((name, child) for child in reversed(children.get(name, ())))
        described = framework.classes[name]
        short = _short_name(described.label or described.code or name)
        paragraphs = (described.label if short != one_line(described.label) else "", described.description)
        description = "".join(f"<p>{html.escape(text, quote=False)}</p>" for text in paragraphs if text)
        rule = _ALL_CHILDREN if name in summed else ("", "0", "")
        # Moodle does not keep the exported id, and takes any text for it.
        exported = "" if ids[name] == name else encode_name(name)
        others = ",".join(related.get(name, ()))
        naming = ids.get(parent, ""), ids[name], short
        yield [*naming, description, _HTML, "", "", *rule, others, exported, "", ""]


def _id_numbers(classes: Mapping[str, Class]) -> dict[str, str]:
    """A class's code where that is its own, or else its id. Each must survive Moodle's import as it is."""
    codes = Counter(described.code for described in classes.values())
    wanted = {
        name: c.code if c.code and codes[c.code] == 1 and c.code not in classes else name
        for name, c in classes.items()
    }
    numbers, taken = {}, set[str | float]()
    for name, number in wanted.items():
        if number == _short_name(number) and _as_php_compares(number) not in taken:
            numbers[name] = number
            taken.add(_as_php_compares(number))
    return {name: numbers.get(name) or _free_id(f"id-{wanted[name]}", taken, name) for name in classes}


def _free_id(text: str, taken: set[str | float], seed: str = "") -> str:
    number = _short_name(text)
    if number != text or _as_php_compares(number) in taken:
        digest = blake2s((seed or text).encode(errors="replace"), digest_size=8).hexdigest()
        number = f"{number[:60].strip()}-{digest}"
    taken.add(_as_php_compares(number))
    return number


def _as_php_compares(text: str) -> str | float:
    """Moodle finds a parent with ==, for which 1.1 and 1.10 are equal."""
    return float(text) if _NUMBER.fullmatch(text) else text


def _short_name(text: str) -> str:
    """Moodle drops a competency, and all under it, whose id or name is empty or 0."""
    name = _TAG_OPENING.sub("< ", one_line(text)).strip()
    name = shorten(protect(name) if _FORMULA.match(name) else name, _LONGEST)
    return f"({name})" if name in ("", "0") else name


def _types_by_depth(framework: OutgoingFramework, children: Mapping[str, list[str]]) -> Iterator[str]:
    level: Sequence[str] = children.get("", ())
    while level:
        word, *others = {framework.classes[name].type.lower() for name in level}
        yield word if word in _TYPES and not others else "competency"
        level = [child for name in level for child in children.get(name, ())]
