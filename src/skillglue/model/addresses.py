"""Web addresses that a learner can be sent to."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

_HOST = re.compile(r"[-\w]+(\.[-\w]+)*\.?|\[[0-9a-f:.]+\]", re.ASCII | re.IGNORECASE)
_SAFE = "%/?:@!$&'()*+,;="


def web_address(text: str) -> str:
    """An absolute http(s) URL in plain ASCII, as importers demand. Empty if the text is not one such URL."""
    text = text.strip()
    if not text.isprintable() or re.search(r"\shttps?://", text):
        return ""
    try:
        url = urlsplit(text)
        port = f":{url.port}" if url.port is not None else ""
        name = url.hostname or ""
        host = f"[{name}]" if ":" in name else name.encode("idna").decode()
    except ValueError:
        return ""
    # A password must not be handed to a whole class.
    if url.scheme not in ("http", "https") or not _HOST.fullmatch(host) or "@" in url.netloc:
        return ""
    path, query, fragment = (quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", part), _SAFE) for part in url[2:])
    return urlunsplit((url.scheme, host + port, path, query, fragment))
