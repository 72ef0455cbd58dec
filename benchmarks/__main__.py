import argparse
import tempfile
from pathlib import Path

from benchmarks import interfaces, problem_functions, reasoning, searching
from benchmarks.harness import Setting, compare

COMPARISONS = {
    c.name: c for module in (reasoning, searching, problem_functions, interfaces) for c in module.COMPARISONS
}


def main():
    parser = argparse.ArgumentParser(description="Time skillglue beside its peers.")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(COMPARISONS)}; default: all"
    )
    parser.add_argument("--tiny", action="store_true", help="only show that everything runs and agrees")
    arguments = parser.parse_args()
    print("| Work | skillglue | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names or COMPARISONS:
            for row in compare(COMPARISONS[name], Setting(Path(folder), arguments.tiny)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
