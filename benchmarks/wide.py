"""Every feature, through every interface, on a small input, a large one and one ten times larger."""

from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from itertools import product

import skillglue
from benchmarks.harness import duration, in_new_process, time_each
from benchmarks.interfaces import COMMON_CORE
from benchmarks.sample_files import LEARNING, READERS, write_samples, write_workbook
from benchmarks.serving import command, served
from benchmarks.shapes import SHAPES, write_shape

_REAL = (
    "owl/go-large.owl.gz",
    "owl/go-large.owx.gz",
    "owl/OntoMathPro_v2.owl.gz",
    "skos/physh.ttl.gz",
    "skos/oeh-escoKnowledge.ttl.gz",
    "alignment/anatomy",
    "case/ccss-math-asn-ids-2017.json.gz",
)


def _in_python(files):
    from skillglue.render import html

    for module in ("highspy", "numpy"):
        import_module(module)
    loaded = []
    times = time_each({"load": lambda: loaded.append(skillglue.load(*files.sources))})
    catalog, without_mappings = loaded[0], skillglue.load(*files.sources[:2], files.sources[3])
    states = [[files.broad], [files.goal], []]
    return times | time_each(
        {
            "check": catalog.check,
            "check, pairwise": lambda: catalog.check(pairwise=True),
            "check, as a page": lambda: html.check_page(catalog, catalog.check()),
            "explain": lambda: catalog.explain(files.goal).covers,
            "search": lambda: catalog.search([files.broad], [files.broad]),
            "classes": lambda: catalog.find_classes("topic 12"),
            "readiness": lambda: (
                catalog.problem_function(states).inverse([files.order[:2]], exact=False).rows
            ),
            "coverage": catalog.coverage,
            "lint": catalog.lint,
            "plan": lambda: catalog.plan([files.goal]),
            "fix": catalog.fix,
            "assemble": lambda: catalog.assemble(allow_gaps=True),
            "diff": lambda: catalog.diff(without_mappings),
        }
    )


def _by_command(setting, files):
    folder, sources, run = files.sources[0].parent, files.sources, partial(command, setting)
    (folder / "learners.txt").write_text(f"learner,knows\nL1,{files.broad}\nL2,{files.goal}\n")
    return time_each(
        {
            "load": run("info", *sources),
            "check": run("check", *sources, "--json"),
            "check, as a page": run("check", *sources, "--html", folder / "check.html"),
            "explain": run("explain", *sources, "--class", files.goal),
            "search": run("search", *sources, "--teaches", files.broad, "--ready-for", files.broad),
            "classes": run("classes", *sources, "--words", "topic 12"),
            "readiness": run("readiness", *sources, "--learners", folder / "learners.txt"),
            "coverage": run("coverage", *sources),
            "lint": run("lint", *sources),
            "plan": run("plan", *sources, "--goal", files.goal),
            "fix": run("check", *sources, "--fix"),
            "assemble": run("assemble", *sources, "--allow-gaps"),
            "diff": run("diff", *sources[:2], sources[3], "--old", sources[2], "--new", sources[0]),
            "import": run("import", *sources, "--db", folder / "store.db"),
            "export": run("export", folder / "exported", "--db", folder / "store.db"),
        }
    )


def _over_http(files):
    with ExitStack() as stack:
        clients = []
        times = time_each({"load": lambda: clients.append(stack.enter_context(served(*files.sources)))})

        def ask(method, path, body=None):
            return partial(clients[0].ask, method, path, body)

        def post(verb, **body):
            return ask("POST", f"/api/v1/{verb}", body)

        return times | time_each(
            {
                "check": post("check"),
                "explain": post("explain", id=files.goal),
                "search": post("search", teaches=[files.broad], ready_for=[files.broad]),
                "classes": ask("GET", "/api/v1/classes?words=topic+12"),
                "readiness": post("readiness", learners={"L1": [files.broad], "L2": [files.goal]}),
                "coverage": ask("GET", "/api/v1/coverage"),
                "lint": ask("GET", "/api/v1/lint"),
                "plan": post("plan", goals=[files.goal]),
                "fix": post("fix"),
                "assemble": post("assemble", allow_gaps=True),
                "change one object": ask("PUT", "/api/v1/objects/new", {"teaches": [files.goal]}),
                "the four main pages": lambda: [
                    ask("GET", p)() for p in ("/", "/search", "/taxonomies", "/sources")
                ],
            }
        )


def _files_in_python(folder, size):
    from skillglue import learners

    paths = write_samples(folder, size, READERS) | {"xlsx": write_workbook(folder, size)}
    whole, data = (
        skillglue.load(paths["CSV"]).assemble(allow_gaps=True),
        write_samples(folder, size, LEARNING),
    )
    works = {f"read {kind}": partial(skillglue.load, path) for kind, path in paths.items()}
    works |= {
        f"write {s}": partial(skillglue.write, whole, folder / f"whole{s}")
        for s in (".xml", ".jsonld", ".ttl")
    }
    works |= {
        "fit BKT": partial(learners.fit_bkt, data["log"]),
        "trace": partial(learners.BktModel().trace, data["log"]),
        "fit 2PL": partial(learners.fit_irt, data["sheet"]),
        "fit DINA": partial(learners.fit_dina, data["sheet"], data["q_matrix"]),
        "diagnose": partial(learners.diagnose, data["sheet"], data["q_matrix"]),
    }
    return time_each(works)


def _learning_by_command(setting, folder):
    run, log, sheet, q_matrix = partial(command, setting), *(folder / name for name, _ in LEARNING.values())
    return time_each(
        {
            "fit BKT": run("fit", log),
            "trace": run("trace", "--answers", log),
            "fit 2PL": run("fit", sheet, "--model", "2pl"),
            "fit DINA": run("fit", sheet, "--model", "dina", "--q-matrix", q_matrix),
            "diagnose": run("diagnose", "--answers", sheet, "--q-matrix", q_matrix),
        }
    )


def _real_file(path):
    loaded = []
    return time_each({"load": lambda: loaded.append(skillglue.load(path)), "lint": lambda: loaded[0].lint()})


def report(setting):
    """Markdown tables. A cell gives the three sizes' times, each in its slowest shape."""
    sizes, shapes = setting.size((500, 5_000, 50_000), (200,)), setting.size(SHAPES, SHAPES[3:4])
    slowest = defaultdict(lambda: defaultdict(dict))

    def note(interface, size, times, shape=""):
        for feature, seconds in times.items():
            cell = slowest[feature][interface]
            cell[size] = max(cell.get(size, (0, "")), (seconds, shape))

    command(setting, "--help")()
    for size, shape in product(sizes, shapes):
        files = write_shape(setting.folder / f"{shape}-{size}", shape, size)
        note("Python", size, in_new_process(_in_python, files), shape)
        note("Command", size, _by_command(setting, files), shape)
        note("HTTP", size, _over_http(files), shape)
    for size in sizes:
        note("Python", size, in_new_process(_files_in_python, setting.folder / f"files-{size}", size))
        note("Command", size, _learning_by_command(setting, setting.folder / f"files-{size}"))

    interfaces, heading = ("Python", "Command", "HTTP"), " / ".join(f"{size:,}" for size in sizes)
    yield f"\n| Seconds for {heading} | {' | '.join(interfaces)} |\n|---|---|---|---|"
    for feature, cells in slowest.items():
        yield f"| {feature} | {' | '.join(_cell(cells[interface]) for interface in interfaces)} |"
    if COMMON_CORE.exists():
        yield "\n| Real file | Load | Lint |\n|---|---|---|"
        for name in setting.size(_REAL, _REAL[-1:]):
            times = in_new_process(_real_file, COMMON_CORE.parents[1] / name)
            yield f"| `{name}` | {' | '.join(map(duration, times.values()))} |"


def _cell(by_size):
    if not by_size:
        return ""
    shape = by_size[max(by_size)][1]
    return " / ".join(f"{seconds:.2f}" for seconds, _ in by_size.values()) + (f" ({shape})" if shape else "")
