"""Searching 1,000,000 objects: the total and the first page."""

import operator
import sqlite3
from functools import partial

from benchmarks.harness import Comparison, Work
from benchmarks.large_catalog import LargeCatalog, prepare_catalog

_PAGE = 20
_REPEATS = 5
_KNOWN = """WITH RECURSIVE known(class) AS (
    SELECT class FROM asked UNION SELECT low FROM edges JOIN known ON high = known.class)"""
_READY = f"""{_KNOWN}, ready AS MATERIALIZED (
    SELECT object FROM known CROSS JOIN requires WHERE requires.class = known.class
    GROUP BY object HAVING count(*) = max(needs))
SELECT (SELECT count(*) FROM ready) + (SELECT total FROM free_total), object FROM (
    SELECT object FROM ready UNION ALL SELECT object FROM (SELECT object FROM free ORDER BY 1 LIMIT {_PAGE})
) ORDER BY 2 LIMIT {_PAGE}"""
_COVERING = """WITH RECURSIVE above(class) AS (
    SELECT ? UNION SELECT high FROM edges JOIN above ON low = above.class)
SELECT DISTINCT object FROM above CROSS JOIN teaches WHERE teaches.class = above.class ORDER BY 1"""
_SCHEMA = """CREATE TABLE edges(high INT, low INT); CREATE TABLE asked(class INT);
CREATE TABLE free(object INT); CREATE TABLE teaches(class INT, object INT);
CREATE TABLE requires(class INT, object INT, needs INT)"""


def _working(large, setting, question, ask):
    count = setting.size({"learners": 10, "goals": 1_000}[question], 3)
    *asked, warming = [getattr(large, question)(repeat, count) for repeat in range(_REPEATS + 1)]
    for value in large.classes if question == "goals" else warming:
        ask(value)
    return Work(lambda repeat: [ask(value) for value in asked[repeat]], count)


def ours(setting, question, splits=False, **options):
    import skillglue

    large = LargeCatalog(setting)
    catalog = skillglue.load(*large.taxonomy_files, *[large.splits_file] * splits, large.objects_file)

    def ask(value):
        found = catalog.search([value], **options) if question == "goals" else catalog.search(ready_for=value)
        return found.total, [hit.id for hit in found.hits]

    return _working(large, setting, question, ask)


def _tables(large):
    number = {name: at for at, name in enumerate(large.classes)}
    tables = {
        "edges": [(number[a], number[b]) for a, b in large.edges()],
        "requires": [],
        "teaches": [],
        "free": [],
    }
    for at, (_, requires, teaches, _) in enumerate(large.objects()):
        tables["requires"] += [(number[name], at, len(requires)) for name in requires]
        tables["teaches"] += [(number[name], at) for name in teaches]
        tables["free"] += [(at,)] * (not requires)
    return number, tables


def _ready(database, number, known):
    database.execute("DELETE FROM asked")
    database.execute(
        f"INSERT INTO asked VALUES {', '.join(f'({n})' for n in {number[name] for name in known})}"
    )
    rows = database.execute(_READY).fetchall()
    return rows[0][0], [f"o{at}" for _, at in rows]


def sqlite(setting, question):
    large, database = LargeCatalog(setting), sqlite3.connect(":memory:")
    number, tables = _tables(large)
    database.executescript(_SCHEMA)
    while tables:
        name, rows = tables.popitem()
        database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    database.executescript(
        """CREATE INDEX down ON edges(high, low); CREATE INDEX up ON edges(low, high);
        CREATE INDEX r ON requires(class, object, needs); CREATE INDEX t ON teaches(class, object);
        CREATE INDEX f ON free(object);
        CREATE TABLE free_total AS SELECT count(*) AS total FROM free; ANALYZE"""
    )

    def covering(goal):
        return database.execute(_COVERING, (number[goal],)).fetchall()

    return _working(
        large, setting, question, covering if question == "goals" else partial(_ready, database, number)
    )


def duckdb(setting):
    import duckdb
    import numpy

    large, database = LargeCatalog(setting), duckdb.connect()
    number, tables = _tables(large)
    database.execute(_SCHEMA)
    while tables:
        name, rows = tables.popitem()
        database.register("loaded", numpy.ascontiguousarray(numpy.array(rows).T))
        database.execute(f"INSERT INTO {name} SELECT * FROM loaded ORDER BY 1")
    database.execute("CREATE TABLE free_total AS SELECT count(*) AS total FROM free")
    return _working(large, setting, "learners", partial(_ready, database, number))


def _are_pages_of(pages, listings):
    """skillglue puts the hits nearest to the goal first. SQLite is spared that, so any of its rows do."""
    return all(
        total == len(rows) and len({f"o{at}" for (at,) in rows}.intersection(hits)) == min(total, _PAGE)
        for (total, hits), rows in zip(pages, listings, strict=True)
    )


def _comparison(name, title, question, peers, **options):
    agree = _are_pages_of if question == "goals" else operator.eq
    return Comparison(name, title, partial(ours, question=question, **options), peers, prepare_catalog, agree)


COMPARISONS = [
    _comparison(
        "ready",
        "Objects that a learner can start",
        "learners",
        {"SQLite": partial(sqlite, question="learners"), "DuckDB": duckdb},
    ),
    _comparison("ready-splits", "The same, with splits", "learners", {}, splits=True),
    _comparison(
        "covering",
        "Objects that cover a class",
        "goals",
        {"SQLite": partial(sqlite, question="goals")},
        match="covers",
    ),
    _comparison("covering-splits", "The same, with splits", "goals", {}, splits=True, match="covers"),
    _comparison("search-splits", "The same, with part matches too", "goals", {}, splits=True),
]
