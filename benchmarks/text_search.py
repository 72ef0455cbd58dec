"""Searching the texts of 1,000,000 objects: the total and the first page, by relevance."""

import gc
import random
import sqlite3
import time
from itertools import accumulate, product

from benchmarks.harness import duration, in_new_process, peak_megabytes

_PAGE = 20
_TOPICS = 1_000
_QUESTIONS = {  # for each word, the range of its rank by frequency; the filters; how many are asked
    "a very rare word": ([(60_000, 100_000)], {}, 200),
    "a rare word": ([(5_000, 20_000)], {}, 200),
    "a common word": ([(5, 50)], {}, 6),
    "two words": ([(5, 50), (50, 1_000)], {}, 30),
    "a rare word, by language and minutes": ([(5_000, 20_000)], {"language": "de", "max_minutes": 30}, 200),
    "a common word, by language and minutes": ([(5, 50)], {"language": "de", "max_minutes": 30}, 6),
    "a common word, by minutes": ([(5, 50)], {"max_minutes": 45}, 6),
    "a common word, by goal": ([(5, 50)], {"teaches": "topic7"}, 6),
}
_CONDITIONS = {"language": "language = ?", "max_minutes": "minutes <= ?", "teaches": "topic = ?"}


def _vocabulary():
    """Made-up words of one length, none a form of another, so that both sides must find the same objects."""
    syllables = list(map("".join, product("bdfgkmptvz", "aiou")))
    words = [f"{a}{b}{c}{d}q" for a, b, c, d in product(syllables, syllables, syllables, syllables[:13])]
    return random.Random(1).sample(words, 100_000)


def _objects(setting):
    """(title, description, language, minutes, topic). Words follow Zipf's law."""
    rng, words = random.Random(2), _vocabulary()
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    pool = rng.choices(words, cum_weights=weights, k=setting.size(4_000_000, 20_000))
    for _ in range(setting.size(1_000_000, 2_000)):
        title, description = rng.randrange(len(pool) - 30), rng.randrange(len(pool) - 30)
        yield (
            " ".join(pool[title : title + rng.randint(2, 8)]),
            " ".join(pool[description : description + rng.randint(5, 25)]),
            rng.choice(("en", "en", "de", "")),
            rng.randrange(5, 65, 5),
            f"topic{rng.randrange(_TOPICS)}",
        )


def _ours(setting):
    import skillglue
    from skillglue.model import Location, Metadata, ObjectRecord

    place = Location("made up")
    records = [
        ObjectRecord(f"o{at}", title, (), topic, minutes, place, Metadata(text, "", (code,) if code else ()))
        for at, (title, text, code, minutes, topic) in enumerate(_objects(setting))
    ]
    catalog = skillglue.load().with_objects(records)
    catalog.search("topic0", language="en", max_minutes=5)

    def ask(words, filters):
        found = catalog.search(words=words, **filters)
        return found.total, len([hit.id for hit in found.hits])

    return lambda: catalog.search(words="none"), ask


def _fts5(setting):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE objects(id, title, description, language, minutes, topic)")
    rows = ((f"o{at}", *cells) for at, cells in enumerate(_objects(setting)))
    database.executemany("INSERT INTO objects VALUES (?, ?, ?, ?, ?, ?)", rows)

    def build():
        database.executescript(
            """CREATE VIRTUAL TABLE texts USING fts5(title, description, content=objects, tokenize=porter);
            INSERT INTO texts(texts) VALUES ('rebuild'); INSERT INTO texts(texts) VALUES ('optimize')"""
        )

    def ask(words, filters):
        join = "CROSS JOIN objects ON objects.rowid = texts.rowid" if filters else ""
        hits = f"FROM texts {join} WHERE " + " AND ".join(("texts MATCH ?", *map(_CONDITIONS.get, filters)))
        values = (words, *filters.values())
        best = f"SELECT texts.rowid AS hit {hits} ORDER BY bm25(texts, 10, 1) LIMIT {_PAGE}"
        page = database.execute(f"SELECT id FROM ({best}) CROSS JOIN objects ON objects.rowid = hit", values)
        return database.execute(f"SELECT count(*) {hits}", values).fetchone()[0], len(page.fetchall())

    return build, ask


def _measure(side, setting):
    """The seconds and the answers for each row, and the megabytes that the index adds at its peak."""
    build, ask = side(setting)
    before, start = peak_megabytes(), time.perf_counter()
    build()
    rows = {"building the index": (time.perf_counter() - start, None)}
    megabytes = peak_megabytes() - before
    rng, words, asked = random.Random(3), _vocabulary(), set()
    for name, (ranks, filters, count) in _QUESTIONS.items():
        queries = []
        while len(queries) < count:
            if (query := " ".join(words[rng.randrange(*span)] for span in ranks)) not in asked:
                asked.add(query)
                queries.append(query)
        gc.collect()  # or one row would be charged for a collection that the load made due
        start = time.perf_counter()
        answers = [ask(query, filters) for query in queries]
        rows[name] = (time.perf_counter() - start) / count, answers
    return rows, megabytes


def report(setting):
    (ours, our_memory), (peer, its_memory) = (in_new_process(_measure, s, setting) for s in (_ours, _fts5))
    for name, (seconds, answers) in ours.items():
        its_seconds, its_answers = peer[name]
        if answers != its_answers:
            raise SystemExit(f"words: skillglue and FTS5 disagree on {name}.")
        cells = [duration(seconds), duration(its_seconds)]
        if answers is None:
            cells = [f"{cells[0]}, +{our_memory:,.0f} MB", f"{cells[1]}, +{its_memory:,.0f} MB"]
        ratio = float(f"{its_seconds / seconds:.2g}")
        yield f"| Text search: {name} | {cells[0]} | SQLite FTS5 | {cells[1]} | {ratio:g}× |"
