"""The texts by which objects and classes are found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from skillglue.index.classes import Classes
from skillglue.index.fulltext import Passage
from skillglue.index.lookup import last_part
from skillglue.model import ObjectRecord


def object_passages(classes: Classes, record: ObjectRecord) -> Iterator[Passage]:
    metadata = record.metadata
    for language in metadata.languages or ("",):
        yield "title", language, record.title or record.id
        yield "description", language, metadata.description
        if metadata.keywords:
            yield "keywords", language, " ".join(metadata.keywords)
        if classes.package_titles:
            yield "description", language, classes.package_titles.get(record.location, "")
        if classes.lessons and (lesson := classes.lessons.get(record.location)):
            yield "text", language, lesson.body


def class_passages(classes: Classes) -> Mapping[str, Sequence[Passage]]:
    """By class id. Further labels are kept out of the title, where they would count as length."""
    found: defaultdict[str, dict[Passage, None]] = defaultdict(dict)
    for source in classes.sources:
        for name, text, language in source.labels:
            found[name]["title" if text == classes.labels.get(name) else "keywords", language, text] = None
        for name, text in source.codes:
            found[name]["keywords" if name in classes.labels else "title", "", text] = None
        for name, text in source.synonyms:
            found[name]["keywords", "", text] = None
        for name, text, language in source.descriptions:
            found[name]["description", language, text] = None
    for name in classes.ids:
        if name not in found:
            found[name]["title", "", last_part(name)] = None
    return {name: list(passages) for name, passages in found.items()}
