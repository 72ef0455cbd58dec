"""Why the catalog refused a question, and on which page each cause is settled."""

from typing import NamedTuple
from urllib.parse import urlencode

from skillglue.formats.roles import without_options
from skillglue.model import Finding, InputError, UnreadError


class Obstacle(NamedTuple):
    message: str
    place: str
    address: str = "/sources"


def causes_of(error: InputError) -> list[Obstacle]:
    findings = error.findings if isinstance(error, UnreadError) else ()
    return list(map(_of_finding, findings)) or [Obstacle(_sentence(error.message), str(error.location or ""))]


def _of_finding(finding: Finding) -> Obstacle:
    obstacle = Obstacle(_sentence(finding.message), str(finding.location))
    if finding.code == "lapsed-edit" and len(finding.objects or ()) == 1:
        return obstacle._replace(address=f"/object?{urlencode({'id': finding.objects}, doseq=True)}")
    return obstacle


def _sentence(message: str) -> str:
    return without_options(message[:1].upper() + message[1:])
