"""The small cases in cases/cases.toml, each run as a command in a copy of its folder."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
CASES = tomllib.loads((FOLDER / "cases.toml").read_text(encoding="utf-8"))["case"]
ACCEPTING = re.compile(r'--column "(?!HEADING|KEY)[^"]*=other"|--ignore [a-z-]+')


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['folder']}: {case['run']}")
def test_case(case, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER / case["folder"], tmp_path / "case"))
    done = run(*shlex.split(case["run"]))
    assert done.status in case["exit"], case["right"]
    if done.status == 2:  # a refusal names the place
        assert any(path.name in done.err for path in Path().rglob("*")), done.err
        # Following its advice, again if need be, leads to an answer.
        arguments = shlex.split(case["run"])
        while done.status == 2 and (advice := ACCEPTING.search(done.err.rpartition("error: ")[2])):
            assert shlex.split(advice[0])[1] not in arguments, done.err
            arguments += shlex.split(advice[0])
            done = run(*arguments)
        assert done.status < 2 or arguments == shlex.split(case["run"]), done.err
    else:
        assert re.search(case.get("has", ""), done.out, re.DOTALL), case["right"]
        assert not re.search(case.get("lacks", "(?!)"), done.out, re.DOTALL), case["right"]
