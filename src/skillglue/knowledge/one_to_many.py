"""Reading one class's exact matches to several classes of another taxonomy as its split.

The author meant either that they are all equal or that they make up the class. The split follows from both.
"""

from collections.abc import Iterator, Mapping, Sequence

from skillglue.knowledge.membership import Membership
from skillglue.model import Location, Relation, Statement
from skillglue.model.text import is_iri, listing

_Matches = dict[str, list[Statement]]  # each class that one class is matched to, with the rows that say so


def one_to_many(statements: Sequence[Statement], membership: Membership) -> dict[Statement, list[Statement]]:
    """Each such split, with the rows that it stands for."""
    matches: dict[str, _Matches] = {}
    for row in statements:
        if row.relation is Relation.SAME and not row.is_split:
            one, other = row.subject, row.objects[0]
            matches.setdefault(one, {}).setdefault(other, []).append(row)
            matches.setdefault(other, {}).setdefault(one, []).append(row)
    splits = {}
    for whole, matched in matches.items():
        for parts in _part_groups(whole, matched, membership) if len(matched) > 1 else ():
            if all(len(matches[part]) == 1 for part in parts):
                rows = [row for part in parts for row in matched[part]]
                how = "; ".join(dict.fromkeys(row.justification for row in rows if row.justification))
                splits[Statement(whole, Relation.SAME, parts, _citation(rows), justification=how)] = rows
    return splits


def _part_groups(whole: str, matched: _Matches, membership: Membership) -> Iterator[tuple[str, ...]]:
    """The matches that are in one other taxonomy, where there are several."""
    homes = {part: membership.home(part) for part in matched}

    def column(part: str) -> tuple[str, bool]:
        row = matched[part][0]
        return row.location.file, row.subject == whole

    # A mistyped part is in no taxonomy. It goes with the others in its column, or they would be the whole.
    column_homes: Mapping[tuple[str, bool], str] = {column(p): home for p, home in homes.items() if home}
    groups: dict[str | None, list[str]] = {}
    for part, home in homes.items():
        groups.setdefault(home if home or is_iri(part) else column_homes.get(column(part)), []).append(part)
    for home, parts in groups.items():
        if len(parts) > 1 and home not in (None, membership.home(whole)):
            yield tuple(parts)


def _citation(rows: Sequence[Statement]) -> Location:
    """One location that names every row, as in "map.csv, row 2 and row 3"."""
    first, *others = places = list(dict.fromkeys(row.location for row in rows))
    if not others:
        return first
    cited = [str(place._replace(file="") if place.file == first.file else place) for place in places]
    return Location(first.file, within=listing(cited))
