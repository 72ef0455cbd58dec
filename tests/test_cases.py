"""The small cases in cases/cases.toml, each run as a command in a copy of its folder."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
CASES = tomllib.loads((FOLDER / "cases.toml").read_text(encoding="utf-8"))["case"]

NOT_YET = {
    "aligned-to-a-parent",
    "answers-against-prerequisites",
    "canvas-completion",
    "class-is-not-the-skill",
    "concept-in-two-schemes",
    "course-taken-for-prerequisites",
    "ctdl-broad-alignment",
    "ctdl-exact-alignment",
    "curriculum-matrix",
    "denied-through-a-chain",
    "direct-hit-first",
    "empty-requirements-column",
    "harmless-columns",
    "id-item-resp",
    "inference-from-a-bad-tag",
    "instructor-only-item",
    "iso-25964",
    "lecture-and-lab",
    "lom-relation-requires",
    "lom-taxon-source",
    "misread-time",
    "missing-metadata",
    "misspelt-json-key",
    "moodle-quiz-grades",
    "newest-first",
    "owl-class-under-a-union",
    "owl-union-under-a-class",
    "part-covers-whole",
    "rejected-mapping",
    "repeated-skill-columns",
    "retries",
    "schema-relative-id",
    "schema-syllabus",
    "schema-term-set",
    "scorm-hidden-from-choice",
    "several-skill-models",
    "split-loses-a-part",
    "sssom-json",
    "sssom-rdf-no-term",
    "sssom-rdf-set-confidence",
    "sssom-reviewer-disagrees",
    "sssom-side-file",
    "terms",
    "three-letter-language",
    "two-name-columns",
    "two-paths",
    "unpublished-item",
    "unread-course-in-folder",
    "unread-requirements",
    "untagged-objects",
    "verdict-column",
}


def _parameter(case):
    marks = [pytest.mark.xfail(strict=False)] if case["folder"] in NOT_YET else []
    return pytest.param(case, id=f"{case['folder']}: {case['run']}", marks=marks)


@pytest.mark.parametrize("case", [_parameter(case) for case in CASES])
def test_case(case, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER / case["folder"], tmp_path / "case"))
    done = run(*shlex.split(case["run"]))
    assert done.status in case["exit"], case["right"]
    if done.status == 2:  # a refusal names the place
        assert any(path.name in done.err for path in Path().rglob("*")), done.err
    else:
        assert re.search(case.get("has", ""), done.out, re.DOTALL), case["right"]
        assert not re.search(case.get("lacks", "(?!)"), done.out, re.DOTALL), case["right"]
