"""The action, the pre-commit hooks and the example workflows, each run by its own tool as far as can be."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
WORKFLOWS = sorted(ROOT.glob("examples/*/check-*.yml"))


@pytest.fixture
def repository(tmp_path):
    folder = shutil.copytree(ROOT / "examples/lessons", tmp_path / "repository")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


def run_action(folder, **inputs):
    """Its last step, with this environment standing in for the one that the step before installs."""
    step, temp = ACTION["runs"]["steps"][-1], folder.parent
    if not (temp / "skillglue").exists():
        (temp / "skillglue").symlink_to(Path(sys.executable).parents[1])
    values = {name: stated["default"] for name, stated in ACTION["inputs"].items()} | inputs
    variables = {name: values[text.split()[1].removeprefix("inputs.")] for name, text in step["env"].items()}
    variables |= {"RUNNER_TEMP": str(temp), "GITHUB_WORKSPACE": str(folder)}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def test_the_action_annotates_and_fails_on_a_gap(repository):
    done = run_action(repository, lint="true", sarif="my log.sarif")
    assert done.returncode == 1
    assert "::error file=lessons/git/reviews.md,line=6," in done.stdout
    assert "title=skillglue untaught-requirement" in done.stdout
    assert len(json.loads((repository / "my log.sarif").read_text())["runs"][0]["results"]) == 1


def test_the_actions_inputs_stay_text(repository):
    name = "my $(echo x) lessons"
    (repository / "lessons").rename(repository / name)
    done = run_action(repository, sources=f"{name}\n", arguments="--path\npaths/full-day.txt\n")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda path: path.name)
def test_actionlint_accepts_a_workflow_and_its_use_of_the_action(workflow, repository, need):
    actionlint = need(shutil.which("actionlint"), "actionlint")
    shutil.copy(ROOT / "action.yml", repository)
    target = repository / ".github/workflows/check.yml"
    target.parent.mkdir(parents=True)
    local = workflow.read_text(encoding="utf-8").replace("OWNER/skillglue@REF", "./")
    for text, status in ((local, 0), (local.replace("with:\n", "with:\n          no-such-input: 1\n", 1), 1)):
        target.write_text(text)
        done = subprocess.run([actionlint], cwd=repository, capture_output=True, text=True)
        assert done.returncode == status, done.stdout


def test_the_hook_stops_a_commit_until_the_gap_is_closed(repository, tmp_path):
    def pre_commit(*arguments):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(command, cwd=repository, env=variables, capture_output=True, text=True)

    manifest = ROOT / ".pre-commit-hooks.yaml"
    assert pre_commit("validate-manifest", manifest).returncode == 0
    installed = [hook | {"language": "system"} for hook in yaml.safe_load(manifest.read_text())]
    config = {"repos": [{"repo": "local", "hooks": installed}]}
    (repository / ".pre-commit-config.yaml").write_text(json.dumps(config))
    failed = pre_commit("run", "--all-files")
    assert failed.returncode == 1 and "reviews.md, line 6" in failed.stdout
    draft = repository / "lessons/git/branches.md"
    draft.write_text(draft.read_text().replace("draft: true\n", ""))
    assert pre_commit("run", "--all-files").returncode == 0
