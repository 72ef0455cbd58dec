"""The refusal to answer from input that was partly unread."""

from collections.abc import Collection, Iterable

from skillglue.model.errors import UnreadError
from skillglue.model.findings import Aspect, Finding
from skillglue.model.messages import argument
from skillglue.model.source import HARMLESS
from skillglue.model.text import counted

_STATED = {
    Aspect.REQUIREMENTS: "what is required",
    Aspect.TEACHING: "what is taught",
    Aspect.STUDY_TIME: "study times",
    Aspect.MAPPINGS: "which classes cover which",
    Aspect.VERDICTS: "what learners know",
    Aspect.ANSWER_ORDER: "the order of the answers",
}


def refuse_unread(
    findings: Iterable[Finding], aspects: Collection[Aspect] = tuple(Aspect), ignore: Collection[str] = ()
) -> None:
    """Refuse if any of these findings, less those with the codes in `ignore`, bears on one of the aspects."""
    unread = [f for f in findings if f.code not in ignore and any(aspect in aspects for aspect in f.bears_on)]
    if not unread:
        return
    first = unread[0]
    doubted = " and ".join(_STATED[aspect] for aspect in first.bears_on if aspect in aspects)
    sentences = [first.message, f"The answer depends on {doubted}, so none is given."]
    if f"={HARMLESS}" not in first.message and "--ignore" not in first.message:
        sentences.append(f"If this is harmless, add --ignore {first.code}.")
    if len(unread) > 1:
        sentences.append(f"It also depends on {counted(len(unread) - 1, 'other unread part')}.")
    aside = argument("", in_python=" In Python and over HTTP, the options are `columns` and `ignore`.")
    raise UnreadError(" ".join(sentences) + aside, first.location, unread)
