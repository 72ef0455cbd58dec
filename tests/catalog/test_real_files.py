import csv
from itertools import groupby

import pytest

import skillglue


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def gaps(catalog):
    return [[gap.object, *gap.any_of] for gap in catalog.check().gaps]


@pytest.mark.parametrize(
    ("course", "count"),
    [("common-core", 50), ("exercism-elixir", 0), ("exercism-python", 1), ("exercism-csharp", 124)],
)
def test_courses_give_the_expected_gaps(data, course, count):
    catalog = skillglue.load(data / "courses" / course)
    assert gaps(catalog) == rows(data / "expected" / f"{course}.gaps.csv")
    assert len(gaps(catalog)) == count
    assert catalog.findings == []


def test_common_core_from_case_gives_the_same_gaps(data):
    catalog = skillglue.load(
        data / "case/ccss-math-asn-ids-2017.json.gz", data / "courses/common-core/units.csv"
    )
    owl = skillglue.load(data / "courses/common-core")
    expected = [[unit, owl.describe(iri).code] for unit, iri in rows(data / "expected/common-core.gaps.csv")]
    assert [[unit, catalog.describe(name).code] for unit, name in gaps(catalog)] == expected


def test_common_core_from_inferred_requirements_gives_the_same_gaps(data, tmp_path):
    with (tmp_path / "units.csv").open("w", encoding="utf-8", newline="") as file:
        units = rows(data / "courses/common-core/units.csv")
        csv.writer(file).writerows([("id", "teaches"), *((unit[0], unit[3]) for unit in units)])
    standards = data / "courses/common-core/standards.owl"
    catalog = skillglue.load(standards, data / "prerequisites/common-core.csv", tmp_path / "units.csv")
    assert sorted(gaps(catalog)) == sorted(rows(data / "expected/common-core.gaps.csv"))
    assert all(gap.inferred for gap in catalog.check().gaps)


@pytest.mark.parametrize("trust", [False, True])
def test_every_expected_cover_holds(data, trust):
    for files, questions in groupby(rows(data / "expected/covers.csv"), key=lambda row: row[0]):
        catalog = skillglue.load(*(data / name for name in files.split()), trust=trust)
        for _, known, asked, *answers in questions:
            assert catalog.covers([known], asked) == (answers[trust] == "yes"), (files, known, asked)


def test_few_statements_are_set_aside(data):
    anatomy = data / "alignment/anatomy"
    catalog = skillglue.load(
        anatomy / "human.owl.gz", anatomy / "mouse.owl.gz", anatomy / "LogMapBio-system.rdf"
    )
    assert sum(finding.message.startswith("Set aside") for finding in catalog.findings) == 90
