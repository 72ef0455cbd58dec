"""Comparing language codes by the language that they name."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def language_key(code: str) -> str:
    """One key for fre, fra, fr and fr-CA. Text that is no language code is its own key."""
    from langcodes import Language

    text = code.strip().lower()
    try:
        language = Language.get(text).prefer_macrolanguage().language or text
    except ValueError:
        return text
    return "no" if language in ("nb", "nn") else language  # the two written forms of Norwegian
