"""How the work of a command grows with its input, on shapes that are wide, deep or densely shared."""

import contextlib
import io
import time
from typing import NamedTuple

from benchmarks.harness import duration
from skillglue.cli.app import app

HEADERS = {
    "classes": "id,label,parent",
    "mappings": "from,relation,to",
    "order": "before,after",
    "objects": "id,requires,teaches,minutes",
    "untold": "id,teaches",
    "terms": "id,requires,teaches,term,credits",
    "pairs": "id,requires,teaches,strict corequisites",
    "term": "id,requires,teaches,strict corequisites,term",
    "denials": "subject_id,predicate_id,object_id,predicate_modifier",
}


class Shape(NamedTuple):
    tables: dict[str, list[str]]  # rows, by a key of HEADERS
    commands: list[str]  # the first is the one that the shape is hardest for


def shapes(n):
    every, half = range(n), range(n // 2)
    fan = ["top,Top,", *(f"k{i},Topic {i},top" for i in every)]
    line = [f"k{i},Topic {i}," + (f"k{i - 1}" if i else "") for i in every]
    last = f"k{n - 1}"
    nested = [f"s{i},same,s{i - 1}; part{i}" for i in reversed(range(1, n))]
    shared = [f"s{i},same,common; part{i}" for i in every]
    wide = ["all,same," + "; ".join(f"part{i}" for i in every)]
    parts = [f"u{i},,part{i},5" for i in every]
    options = "; ".join(f"a{i} or b{i}" for i in range(n // 4))
    pairs = [(f"lecture{i},{f'k{i - 1}' if i else ''},k{i},l{i}", f"lab{i},,l{i},k{i}") for i in half]

    labs = [f"lk{i},Lab {i}," for i in every]
    upwards = [(f"k{i}", f"k{i + 1}" if i + 1 < n else "") for i in reversed(every)]  # with the class below
    rivals = (  # only the second teacher of x can share a term with what needs it
        f"first{i},,x{i},\nsecond{i},,x{i},\nneeder{i},y{i},z{i},x{i}\nlate{i},z{i},x{i},\nuser{i},x{i},y{i},"
        for i in range(n // 5)
    )

    def lessons(requires, teaches):
        return [f"u{i},{requires.format(i=i)},{teaches.format(i=i)},5" for i in every]

    return {
        "a known root": Shape(
            {"classes": fan, "objects": lessons("k{i}; x", "y")},
            ["check --pairwise --knows top", "check --pairwise --knows top --json"],
        ),
        "a deep line": Shape(
            {"classes": line, "objects": lessons(last, "k{i}")}, ["check --pairwise", "lint", "coverage"]
        ),
        "gaps on a deep line": Shape(
            {"classes": line, "objects": lessons("k0", "k{i}")}, ["check --pairwise"]
        ),
        "steps down a deep line": Shape(
            {"classes": line, "objects": lessons("k{i}", "k{i}")}, ["check --pairwise --json"]
        ),
        "gaps beside a root": Shape(
            {"classes": [*fan, "x,Other,"], "mappings": ["k1,close,y"], "objects": lessons("x", "top; k{i}")},
            ["check --pairwise"],
        ),
        "a line taught upwards": Shape(
            {"classes": line, "objects": lessons("k{i}", "k{i}")[::-1]},
            ["check", "check --any-order", "lint", "plan --goal k0"],
        ),
        "a wide parent": Shape(
            {"classes": fan, "objects": lessons("top", "k{i}")},
            [
                "check",
                "check --pairwise",
                "check --any-order",
                "check --html out.html",
                "lint",
                "explain -c top",
            ],
        ),
        "a wide parent, in terms": Shape(
            {"classes": fan, "terms": [f"u{i},top,k{i},{i // 5 + 1},3" for i in every]},
            ["check", "check --pairwise"],
        ),
        "a wide split": Shape(
            {"mappings": wide, "objects": lessons("all", "part{i}")},
            ["check", "check --pairwise", "check --any-order", "lint", "coverage", "explain -c all"],
        ),
        "parts of a wide split": Shape(
            {"mappings": wide, "objects": lessons("part{i}", "x{i}")}, ["check", "lint"]
        ),
        "many splits of one class": Shape(
            {"mappings": [f"all,same,a{i}; b{i}" for i in every], "objects": lessons("all", "a{i}")},
            ["check", "lint", "coverage"],
        ),
        "a shared part, required": Shape(
            {"mappings": shared, "objects": lessons("common", "x{i}")}, ["check", "lint", "explain -c common"]
        ),
        "a shared part, taught": Shape(
            {"mappings": shared, "objects": ["first,,common,5", *parts]},
            ["coverage", "search --teaches common", "lint", "plan --goal s1"],
        ),
        "nested splits": Shape(
            {"mappings": nested, "objects": ["first,,s0,5", *parts[1:]]},
            [
                "coverage",
                f"search --teaches s{n - 1}",
                "lint",
                f"plan --goal s{n - 1}",
                f"explain -c s{n - 1}",
            ],
        ),
        "splits over a line": Shape(
            {
                "classes": line,
                "mappings": [f"s{i},same,k{i}; k{n - 1 - i // 2}" for i in half],
                "objects": lessons("", "k{i}"),
            },
            ["coverage", f"search --teaches {last}", "lint"],
        ),
        "suspect splits in a line": Shape(
            {
                "classes": line,
                "mappings": [f"k{i},same,k{i + 1}; k{i + 2}" for i in range(0, n - 2, 3)],
                "objects": lessons("", "k{i}"),
            },
            ["check", "lint"],
        ),
        "denials in a line": Shape(
            {
                "classes": line,
                "denials": [f"k{i},skos:narrowMatch,k{i // 2},Not" for i in range(2, n)],
                "objects": lessons("", "k{i}"),
            },
            ["check"],
        ),
        "a loose match above a line": Shape(
            {
                "classes": line,
                "mappings": ["near,close,k0"],
                "objects": ["first,,near,5", *lessons("k{i}", "x")],
            },
            ["check"],
        ),
        "inferred from a root": Shape(
            {
                "classes": fan,
                "order": [f"k{i - 1},k{i}" for i in range(1, n)],
                "untold": [f"u{i},top; k{i}; x" for i in every],
            },
            ["check", "lint"],
        ),
        "inferred in a line": Shape(
            {"classes": line, "order": [f"x,{last}"], "untold": [f"u{i},k{i}; k{i // 2}" for i in every]},
            ["check", "lint"],
        ),
        "many choices": Shape(
            {
                "mappings": [f"{option}{i},includes,g{i}" for i in range(n // 4) for option in "ab"],
                "objects": [f"first,{options},y,5", *lessons("g{i}", "k{i}")],
            },
            ["assemble", "assemble --allow-gaps", "lint"],
        ),
        "lectures with labs": Shape(
            {"pairs": [row for pair in pairs for row in pair]},
            ["check --any-order", "check", "lint", f"plan --goal k{n // 2 - 1}"],
        ),
        "labs before lectures": Shape(
            {"pairs": [*(lab for _, lab in pairs), *(lecture for lecture, _ in reversed(pairs))]},
            ["check --any-order", "lint"],
        ),
        "strict co-requisites on a line": Shape(
            {
                "classes": line + labs,
                "pairs": [f"lecture{k},{below},{k},l{k}\nlab{k},,l{k},{k}" for k, below in upwards],
            },
            ["check --any-order", "lint", "check", "search --ready-for k5"],
        ),
        "free teachers on a line": Shape(
            {
                "classes": line + labs,
                "pairs": [
                    f"lab{k},,{k},\nlecture{k},{below and 'l' + below},l{k},{k}" for k, below in upwards
                ],
            },
            ["lint", "check --any-order", "check", "search --ready-for k5"],
        ),
        "rival teachers": Shape({"pairs": list(rivals)}, ["check --any-order", "lint"]),
        "one huge term": Shape(
            {"term": [f"u{i},,k{i},k{i + 1},1" for i in every]}, ["check", "check --any-order", "lint"]
        ),
    }


def prepare(folder, shape, command):
    """Write a shape's tables, and return a function that runs a command on them and gives its exit code."""
    folder.mkdir(exist_ok=True)
    for name, rows in shape.tables.items():
        (folder / f"{name}.csv").write_text("\n".join([HEADERS[name], *rows, ""]))
    verb, *options = command.split()
    files = [f"{name}.csv" for name in shape.tables]

    def work():
        with (
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            return app.main([verb, *files, *options], standalone_mode=False) or 0

    return work


def _seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def report(setting):
    """Each command's CPU time beside its time on a tenth of the input. Linear work gives a ratio near 10."""
    size = setting.size(20_000, 80)
    for (name, small), large in zip(shapes(size // 10).items(), shapes(size).values(), strict=True):
        for commands in zip(small.commands, large.commands, strict=True):
            before, after = (
                _seconds(prepare(setting.folder / "growth", shape, command))
                for shape, command in zip((small, large), commands, strict=True)
            )
            work = f"`{commands[1]}` on {name}, {size:,} rows"
            yield f"| {work} | {duration(after)} | a tenth | {duration(before)} | {after / before:.0f}× |"
