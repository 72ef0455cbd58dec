"""Languages and formats in the spelling that other systems demand. Nothing is guessed."""

import re
from functools import lru_cache

_MEDIA_TYPE = re.compile(
    r"(application|audio|font|image|message|model|multipart|text|video)/[a-z0-9][-a-z0-9!#$&^_.+]*"
)
# Only names that stand for one type. "Video" and "slides" do not.
_MEDIA_TYPES = {
    **{name: f"application/{name}" for name in ("pdf", "json", "zip")},
    **{name: f"image/{name}" for name in ("gif", "jpeg", "png")},
    **{name: f"text/{name}" for name in ("csv", "html", "markdown")},
    "epub": "application/epub+zip",
    "jpg": "image/jpeg",
    "mp3": "audio/mpeg",
    "mp4": "video/mp4",
    "svg": "image/svg+xml",
}


@lru_cache(maxsize=4096)
def language_code(text: str) -> str:
    """The registered BCP 47 tag, such as fr for fre and de-CH for de_ch. Empty if there is none."""
    from langcodes import standardize_tag, tag_is_valid

    return standardize_tag(text) if text.isascii() and tag_is_valid(text) else ""


def media_type(text: str) -> str:
    """Without its parameters. Empty if the text names no one type."""
    name = text.partition(";")[0].strip().lower()
    return name if _MEDIA_TYPE.fullmatch(name) else _MEDIA_TYPES.get(name.removeprefix("."), "")
