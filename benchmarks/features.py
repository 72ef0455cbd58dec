"""The features that bring a school's material in and out, through each interface, small and large."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

import skillglue
from benchmarks import school_files
from benchmarks.harness import in_new_process, time_each
from benchmarks.sample_files import write_samples
from benchmarks.school_files import (
    COMMON_WORD,
    write_alternatives,
    write_degree,
    write_lessons,
    write_library,
)
from benchmarks.serving import command, served
from skillglue.formats.objects.writing import serialise


class Feature(NamedTuple):
    name: str
    python: Callable | None = None  # given the catalog
    command: str = ""  # the sources follow
    http: tuple = ()  # a method, a route and perhaps a body, or a function of the size that gives one
    page: str = ""


class Section(NamedTuple):
    write: Callable
    sizes: tuple[int, int]
    features: list[Feature]


def _conversion(form, extension, page="", **options):
    flags = "".join(f" --{name.replace('_', '-')} {value}" for name, value in options.items())
    return Feature(
        f"convert to {form} ({extension})",
        lambda catalog: catalog.convert(form, extension=extension, **options),
        f"convert --to {form} -o out{extension}{flags}",
        ("POST", "convert/download", {"to": form, "extension": extension, **options}),
        page,
    )


def _check(name, page=""):
    return Feature(f"check {name}", lambda catalog: catalog.check(), "check", ("POST", "check"), page)


def _compare_with_baseline(catalog):
    report = catalog.check(pairwise=True)
    return skillglue.Baseline().updated(report).compare(report)


def _choose_lesson(catalog):
    from skillglue.learners import BktModel, LessonChooser

    learner = BktModel().trace([{"skill": "add", "correct": 0}] * 3, catalog=catalog).learner()
    return LessonChooser(seed=0).choose_next(learner, catalog)


def _whole_library(size):
    return {"order": [f"o{i}" for i in range(size)]}


def _rest_of_crosswalk(size):
    return "".join(["from,relation,to\n", *(f"a{i},same,b{i}\n" for i in range(10, size // 2, 10))]).encode()


def _wrong_answers(size):
    wrong = {"learner": "s", "skill": "add", "correct": False}
    return {"answers": [wrong | {"event_id": str(number)} for number in range(size // 5)]}


_SMALL_AND_LARGE = (200, 10_000)
_FIRST_30 = quote(json.dumps([f"o{i}" for i in range(30)]))
SECTIONS = {
    "degree": Section(
        write_degree,
        (40, 200),
        [
            _check("a degree plan", "/"),
            Feature("mend it", lambda catalog: catalog.fix(), "check --fix", ("POST", "fix"), "/?do=mend"),
        ],
    ),
    "lessons": Section(write_lessons, _SMALL_AND_LARGE, [_check("Markdown lessons")]),
    "library": Section(
        write_library,
        _SMALL_AND_LARGE,
        [
            Feature(
                "text search",
                lambda catalog: catalog.search(words=COMMON_WORD),
                f"search --words {COMMON_WORD}",
                ("POST", "search", {"words": COMMON_WORD}),
                f"/search?words={COMMON_WORD}",
            ),
            Feature(
                "curriculum map", lambda catalog: catalog.curriculum_map(), "map", ("GET", "map"), "/map"
            ),
            Feature("lint", lambda catalog: catalog.lint(), "lint", ("GET", "lint"), "/sources"),
            Feature(
                "cartridge",
                lambda catalog: serialise(catalog.assemble(allow_gaps=True), "imscc"),
                "assemble --allow-gaps -o out.imscc",
                ("POST", "assemble/download", {"allow_gaps": True, "format": "imscc"}),
                "/download?format=imscc&allow_gaps=true",
            ),
            Feature("a course of 30", page=f"/?order={_FIRST_30}"),
            Feature("an object", http=("GET", "objects/o20"), page="/object?id=o20"),
            Feature("a class", page="/class?id=a1"),
            Feature("a source", page="/source?name=objects.csv"),
            Feature("preview a removal", page="/sources/remove?name=map.csv"),
            Feature("history", http=("GET", "history"), page="/history"),
        ],
    ),
    "reports": Section(
        write_library,
        _SMALL_AND_LARGE,
        [
            Feature(
                "check in any order",
                lambda catalog: catalog.check(any_order=True),
                "check --any-order",
                ("POST", "check", {"any_order": True}),
            ),
            # Pairwise, most objects have a gap.
            Feature("SARIF of the gaps", command="check --pairwise --format sarif"),
            Feature("SARIF of lint", command="lint --format sarif"),
            Feature("write a baseline", command="check --pairwise --baseline known.json --update-baseline"),
            Feature("check against it", _compare_with_baseline, "check --pairwise --baseline known.json"),
            Feature("an rdflib graph", lambda catalog: catalog.graph()),
            Feature("the same, with all that is covered", lambda catalog: catalog.graph(covers=True)),
            Feature("a check in a notebook", lambda catalog: catalog.check()._repr_html_()),
            Feature("coverage in a notebook", lambda catalog: catalog.coverage()._repr_html_()),
            Feature("a map in a notebook", lambda catalog: catalog.curriculum_map()._repr_html_()),
        ],
    ),
    "changes": Section(
        write_library,
        _SMALL_AND_LARGE,
        [  # each makes the store's next revision
            Feature("save them as a course", http=("PUT", "courses/all", _whole_library)),
            Feature("undo that", http=("POST", "history/1/undo")),
            Feature("upload a crosswalk", http=("PUT", "sources/more.csv", _rest_of_crosswalk)),
            Feature("undo the upload", http=("POST", "history/3/undo")),
        ],
    ),
    "learner": Section(
        write_alternatives,
        (100, 5_000),
        [
            Feature("record a fifth as many answers", http=("POST", "answers", _wrong_answers)),
            Feature("choose among so many lessons", _choose_lesson, http=("POST", "learners/s/choices", {})),
            Feature("erase the learner", http=("DELETE", "learners/s")),
        ],
    ),
    "suggest": Section(
        write_library,
        (200, 2_000),
        [
            Feature(
                "suggest tags",
                lambda catalog: skillglue.suggest_tags(catalog, kind="teaches"),
                "suggest tags --kind teaches -o tags.csv",
                ("POST", "suggest/tags", {"kind": "teaches"}),
            ),
            Feature("open a review queue", page="/review/queue?kind=teaches"),
            Feature(
                "suggest mappings",
                lambda catalog: skillglue.suggest_mappings(catalog, "a.csv", "b.csv"),
                "suggest mappings --from a.csv --to b.csv -o mappings.csv",
                ("POST", "suggest/mappings", {"from": "a.csv", "to": "b.csv"}),
            ),
        ],
    ),
    "convert-frameworks": Section(
        write_library,
        _SMALL_AND_LARGE,
        [
            _conversion(form, extension, f"/convert?to={form}&id=a.csv", taxonomy="a.csv")
            for form, extension in (
                ("owl", ".owl"),
                ("skos", ".ttl"),
                ("case", ".json"),
                ("moodle", ".csv"),
                ("sssom", ".tsv"),
            )
        ]
        + [_conversion("table", ".xlsx", "/convert?to=table&id=a.csv", taxonomy="a.csv", only="framework")],
    ),
    "convert-objects": Section(
        write_library,
        _SMALL_AND_LARGE,
        [
            _conversion("table", ".csv", only="objects"),
            _conversion("lom", ".zip"),
            _conversion("jsonld", ".jsonld"),
        ],
    ),
}


def _in_python(name, sources):
    loaded = []
    times = time_each({"load": lambda: loaded.append(skillglue.load(*sources))})
    return times | time_each(
        {f.name: partial(f.python, *loaded) for f in SECTIONS[name].features if f.python}
    )


def _time_interfaces(name, setting, size):
    """The pages have a server of their own, so that they find nothing that the API has worked out."""
    section = SECTIONS[name]
    sources, features = section.write(setting.folder / name / str(size), size), section.features
    yield in_new_process(_in_python, name, sources)
    run = partial(command, setting, folder=sources[0].parent)
    yield time_each({f.name: run(*f.command.split(), *sources) for f in features if f.command})
    with served(*sources) as client:

        def request(method, path, body=None):
            return partial(client.ask, method, f"/api/v1/{path}", body(size) if callable(body) else body)

        yield time_each({f.name: request(*f.http) for f in features if f.http})
    if pages := {f.name: f.page for f in features if f.page}:
        store = sources[0].parent / "store.db"
        run("import", *sources, "--db", store)()
        with served("--db", store) as client:
            yield time_each({n: partial(client.ask, "GET", page) for n, page in pages.items()})


def _rows(sizes, columns, runs):
    """`runs` gives, for each size, each column's times by name."""
    cells = defaultdict(lambda: [[] for _ in columns])
    for run in runs:
        for column, times in enumerate(run):
            for name, seconds in times.items():
                cells[name][column].append(f"{seconds:.2f}")
    yield f"\n| Seconds for {' / '.join(f'{size:,}' for size in sizes)} | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for name, row in cells.items():
        yield f"| {name} | {' | '.join(map(' / '.join, row))} |"


def _report(name, setting):
    sizes = setting.size(SECTIONS[name].sizes, (40,))
    command(setting, "--help")()
    runs = (_time_interfaces(name, setting, size) for size in sizes)
    return _rows(sizes, ("Python", "Command", "HTTP", "Page"), runs)


def _load_each(paths):
    skillglue.load(*skillglue.demo_sources())  # so that the first reader does not pay for the imports
    return time_each({f"read {kind}": partial(skillglue.load, path) for kind, path in paths.items()})


def _time_readers(setting, size):
    folder = setting.folder / "readers" / str(size)
    paths = write_samples(folder, size, school_files.EXPORTS) | school_files.write_workbooks(folder, size)
    yield in_new_process(_load_each, paths)
    if not setting.tiny:
        yield time_each({f"read {kind}": command(setting, "info", path) for kind, path in paths.items()})


def _report_readers(setting):
    sizes = setting.size(_SMALL_AND_LARGE, (40,))
    command(setting, "--help")()
    return _rows(sizes, ("Python", "Command"), (_time_readers(setting, size) for size in sizes))


REPORTS = {"readers": _report_readers} | {name: partial(_report, name) for name in SECTIONS}
