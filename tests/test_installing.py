"""The package as users get it, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_runs_a_check(origin, tmp_path, need):
    def python(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    if origin == "wheel":
        python("-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT, check=True)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        need((ROOT / ".git").exists(), "a git checkout")
        requirement = f"git+{ROOT.as_uri()}"
    site = tmp_path / "site"
    python(
        "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, requirement, check=True
    )

    environment = os.environ | {"PYTHONPATH": str(site)}
    assert python("-c", "import skillglue; print(skillglue.__file__)", env=environment).stdout.startswith(
        str(site)
    )
    assert (site / "skillglue/py.typed").exists()
    done = python(
        site / "bin/skillglue", "check", site / "skillglue_demo", "--html", "report.html", env=environment
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "1 gap in 8 objects" in done.stdout
    assert "Planning your savings" in (tmp_path / "report.html").read_text()
