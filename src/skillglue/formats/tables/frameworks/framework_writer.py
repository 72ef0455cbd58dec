"""A framework as a plain table, in CSV or xlsx. A class has a row for each of its parents."""

from collections.abc import Sequence

from skillglue.formats.spreadsheet_writer import as_csv, as_xlsx
from skillglue.formats.tables.frameworks.framework_builder import OUTSIDE
from skillglue.model import Class, Relation
from skillglue.model.conversions import OutgoingFramework
from skillglue.model.text import is_iri

_ALWAYS = ("id", "label", "parent")


def write(framework: OutgoingFramework, extension: str) -> bytes:
    parents, required = dict[str, dict[str, None]](), dict[str, dict[str, None]]()
    for subject, relation, (target, *_), _, _, negated, *_ in framework.statements:
        if relation is Relation.BEFORE and not negated:
            required.setdefault(target, {})[subject] = None
        can_be_named = target in framework.classes or target.startswith(OUTSIDE)
        if relation is Relation.SUBCLASS and not negated and can_be_named:
            parents.setdefault(subject, {})[target] = None
    languages = sorted({label.language for c in framework.classes.values() for label in c.labels})
    records = []
    for name, described in framework.classes.items():
        first, *others = parents.get(name, [""])
        record = _cells(framework, described, first, languages if languages[1:] else ())
        records.append(record | {"requires": "; ".join(required.get(name, ()))})
        records += (
            {"id": name, "code": described.code, "label": described.label, "parent": p} for p in others
        )
    header = [key for key in records[0] if key in _ALWAYS or any(record.get(key) for record in records)]
    rows = [header, *([record.get(key, "") for key in header] for record in records)]
    return as_xlsx(rows, "Framework") if extension == ".xlsx" else as_csv(rows)


def _cells(
    framework: OutgoingFramework, described: Class, parent: str, languages: Sequence[str]
) -> dict[str, str]:
    labels = {language: text for text, language in reversed(described.labels)}
    return {
        "id": described.id,
        "code": described.code,
        "label": described.label,
        "parent": parent,
        "description": described.description,
        "type": described.type,
        "level": "; ".join(described.levels),
        "order": "" if described.order is None else str(described.order),
        "status": "deprecated" if described.deprecated else "",
        "synonyms": "; ".join(described.synonyms),
        **{f"label@{language}": labels.get(language, "") for language in languages if language},
        "alias": next(filter(is_iri, framework.aliases.get(described.id, ())), ""),
    }
