import argparse
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import (
    classroom,
    features,
    growth,
    interfaces,
    learning,
    planning,
    problem_functions,
    reasoning,
    searching,
    text_search,
    waiting,
    wide,
)
from benchmarks.harness import Setting, compare

_MODULES = (waiting, reasoning, searching, problem_functions, learning, interfaces)
REPORTS = {c.name: partial(compare, c) for module in _MODULES for c in module.COMPARISONS}
REPORTS |= {
    "plan": planning.report,
    "words": text_search.report,
    "wide": wide.report,
    **features.REPORTS,
    "class": classroom.report,
    "growth": growth.report,
}


def main():
    parser = argparse.ArgumentParser(description="Time skillglue beside its peers.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(REPORTS)}; default: all")
    parser.add_argument("--tiny", action="store_true", help="only show that everything runs and agrees")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - REPORTS.keys():
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    print("| Work | skillglue | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names or REPORTS:
            for row in REPORTS[name](Setting(Path(folder), arguments.tiny)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
