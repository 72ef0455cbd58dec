"""An object's id as the identifier of a manifest's item, which must be an XML name."""

import re
from hashlib import sha256

OWN = "sg."  # in front of every identifier that is not an object's id as it stands
_ESCAPED = OWN + "id."
_MAX_LENGTH = 200  # Canvas keeps identifiers in columns of 255 characters


def encode_item_id(name: str) -> str:
    """An id too long to escape is replaced by its digest, and so cannot be decoded."""
    if not re.fullmatch(r"[A-Za-z_][-\w.]*", name, re.ASCII) or name.startswith(OWN):
        name = _ESCAPED + re.sub(r"[^-A-Za-z0-9.]", lambda match: f"_{ord(match[0]):x}_", name)
    return name if len(name) <= _MAX_LENGTH else f"{OWN}digest.{sha256(name.encode()).hexdigest()}"


def decode_item_id(identifier: str) -> str:
    if not identifier.startswith(_ESCAPED):
        return identifier
    escaped = identifier.removeprefix(_ESCAPED)
    name = re.sub("_((?:10)?[0-9a-f]{1,4}|[0-9a-f]{5})_", lambda match: chr(int(match[1], 16)), escaped)
    return name.encode(errors="replace").decode()
