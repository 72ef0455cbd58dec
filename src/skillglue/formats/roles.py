"""The roles that a user may give to a column or to a record's key."""

import re
from collections.abc import Iterable, Mapping

from skillglue.model import HARMLESS, InputError, UnknownNameError
from skillglue.model.text import did_you_mean, fold, nearest

# By what the table holds. A reader finds a column by its role, as if that were its heading.
ROLES = {
    "objects": "id title requires teaches minutes hours seconds duration description url language keywords "
    "format author publisher difficulty age level licence addresses introduces practises assesses status "
    "order term credits corequisites strict-corequisites",
    "a framework": "id code label parent requires description synonyms type level",
    "mappings": "from relation to confidence status decision",
    "a review": "object kind class why decision",
    "prerequisites": "before after",
    "learners": "learner knows skill verdict",
    "answers": "learner item skill correct time order attempt",
}
_KNOWN = list(dict.fromkeys([*" ".join(ROLES.values()).split(), HARMLESS]))


def checked_roles(columns: Mapping[str, str]) -> dict[str, str]:
    """The roles by heading, in their own spelling."""
    if not isinstance(columns, Mapping) or not all(isinstance(heading, str) for heading in columns):
        raise InputError('columns gives a role for each heading, as in {"Builds on": "requires"}.')
    return {heading: _known_role(heading, str(role)) for heading, role in columns.items()}


def _known_role(heading: str, typed: str) -> str:
    if (role := typed.strip().lower()) in _KNOWN:
        return role
    near = nearest(role, _KNOWN, _KNOWN)
    hint = did_you_mean(near, f"The roles are {', '.join(_KNOWN)}.")
    raise UnknownNameError(f"“{typed}” is no role for the column “{heading}”. {hint}", typed, near)


def suggested_roles(message: str) -> dict[str, list[str]]:
    """The headings that a message asks about, each with the roles that it offers, less the harmless one."""
    found: dict[str, list[str]] = {}
    for heading, role in re.findall(r'--column "(.*?)=([a-z-]+)"', message, re.DOTALL):
        if heading not in ("HEADING", "KEY"):
            found.setdefault(heading, []).extend([role] if role != HARMLESS else [])
    return found


def without_options(message: str) -> str:
    """A message less the sentences that name the command's options, for a page that offers them itself."""
    first, *later = re.split(r"(?<=[.?]) (?=[A-Z])", message)
    return " ".join([first, *(text for text in later if not re.search("--(column|ignore)", text))])


def require_headings(named: Iterable[str], headings: Iterable[str]) -> None:
    """A role for a misspelt heading would leave the column that was meant as it was."""
    present = list(dict.fromkeys(headings))
    folded = set(map(fold, present))
    for heading in named:
        if fold(heading) not in folded:
            near = nearest(heading, present, present)
            hint = did_you_mean(near, "Check the spelling.")
            raise UnknownNameError(f"no file that was read has a column “{heading}”. {hint}", heading, near)
