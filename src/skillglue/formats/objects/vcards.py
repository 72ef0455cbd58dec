"""The name in a vCard (RFC 2426), which is how LOM states a contributor."""

import re

from skillglue.formats.fields import one_line
from skillglue.model import Contributor

# Records indent their cards or put them on one line, so a property is found by its name, not by its line.
_PROPERTY = re.compile(
    r"(?:^|\s|\\n)(?:item[0-9]+\.)?(BEGIN|END|VERSION|FN|N|ORG|KIND|EMAIL|URL|TEL|ADR|TITLE|ROLE|NOTE|UID|REV"
    r"|LABEL|NICKNAME|BDAY|PHOTO|LOGO|PRODID|CATEGORIES|SOURCE|X-[A-Z-]{1,40})(?:;[^:\s]{0,200})?:",
    re.IGNORECASE,
)


def contributor(card: str, role: str) -> Contributor | None:
    before, *pieces = _PROPERTY.split(card)
    values = {key.upper(): value for key, value in zip(pieces[::2], pieces[1::2], strict=True)}
    family_first = _components(values.get("N", ""))
    person = ";".join(_components(values.get("FN", ""))) or one_line(" ".join(family_first[1::-1]))
    organisation = _components(values.get("ORG", ""))[0]
    name = person or organisation or one_line(before)
    is_organisation = name == organisation or values.get("KIND", "").strip().lower() == "org"
    return Contributor(name, role, is_organisation) if name else None


def _components(value: str) -> list[str]:
    unfolded = re.sub(r"\r?\n[ \t]", "", value)
    return [one_line(re.sub(r"\\([\\,;])", r"\1", part)) for part in re.split(r"(?<!\\);", unfolded)]


def card(contributor: Contributor) -> str:
    name = re.sub(r"([\\,;])", r"\\\1", one_line(contributor.name))
    lines = ["N:;;;;", f"ORG:{name}"] if contributor.organisation else [f"N:{name};;;;"]
    return "\n".join(["BEGIN:VCARD", "VERSION:3.0", f"FN:{name}", *lines, "END:VCARD"])
