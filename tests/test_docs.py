"""The README and the docs are run, and must agree with the program.

A page's `python` and `console` blocks run in order, in one folder that holds copies of examples/ and
ontologies/. In a `console` block each `$ command` is followed by its output, where `...` stands for any text.
`skillglue serve` stays up until the page ends, on a free port that takes the place of 8000.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import click
import pytest

from skillglue.cli import app
from skillglue.cli.output import LoadingOption

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
PATIENCE = 120  # seconds, so that a hang fails

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(path):
    return path.read_text(encoding="utf-8")


def matches(expected, output):
    """`...` on a line of its own may also stand for no line at all."""

    def tidy(text):
        return "".join(f"{line.rstrip()}\n" for line in text.rstrip().splitlines())

    pattern = "".join(
        r"(?:[^\n]*\n)*?" if line == "...\n" else ".*?".join(map(re.escape, line.split("...")))
        for line in tidy(expected).splitlines(keepends=True)
    )
    return re.fullmatch(pattern, tidy(output), re.DOTALL) is not None


class Terminal(ExitStack):
    """Each command has a shell of its own, which takes over the last one's folder, exports and status."""

    def __init__(self, folder, scratch):
        super().__init__()
        self.scratch, self.status = scratch, 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (scratch / "exports").touch()
        (scratch / "folder").write_text(str(folder))
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {
            "PATH": path,
            "PYTHONUTF8": "1",
            "no_proxy": "*",
            "KEPT": str(scratch),
        }

    def start(self, script, output):
        before = f'. "$KEPT/exports"; cd "$(cat "$KEPT/folder")"; (exit {self.status})'
        return subprocess.Popen(
            ["bash", "-c", f"{before}\n{script}"],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def enter(self, command, expected):
        command, expected = (
            re.sub(r"(:|--port )8000\b", rf"\g<1>{self.port}", t) for t in (command, expected)
        )
        is_server = command.startswith("skillglue serve") and "--help" not in command
        output = self.serve(command) if is_server else self.run(command)
        assert matches(expected, output), f"$ {command}\n{output}\nbut the page has:\n{expected}"
        assert self.status < 2 or "error" in expected.lower(), f"$ {command}\n{output}"

    def run(self, command):
        after = 'status=$?; export -p > "$KEPT/exports"; pwd > "$KEPT/folder"; exit $status'
        with self.start(f"{command}\n{after}", subprocess.PIPE) as shell:
            try:
                output = shell.communicate(timeout=PATIENCE)[0]
            finally:
                shell.kill()
        self.status = shell.returncode
        return output.decode()

    def serve(self, command):
        log = self.scratch / "server.log"
        with log.open("wb") as output:
            server = self.enter_context(self.start(f"exec {command} --port {self.port}", output))
        self.callback(server.send_signal, signal.SIGTERM)
        deadline = time.monotonic() + PATIENCE
        while server.poll() is None and time.monotonic() < deadline and str(self.port) not in read(log):
            time.sleep(0.05)
        self.status = server.poll() or 0
        return read(log)


def run_page(page, tmp_path, monkeypatch):
    text, folder, namespace = read(page), tmp_path / "checkout", {"__name__": "__main__"}
    for name in ("examples", "ontologies"):
        shutil.copytree(ROOT / name, folder / name)
    monkeypatch.chdir(folder)
    with Terminal(folder, tmp_path) as terminal:
        for block in BLOCK.finditer(text):
            indent, language, code = block.groups()
            code = re.sub(f"(?m)^{indent}", "", code)
            if language == "python":
                blank_lines = "\n" * text.count(
                    "\n", 0, block.start(3)
                )  # so a traceback names the page's line
                exec(compile(blank_lines + code, page, "exec"), namespace)
            elif language == "console":
                stray, *steps = COMMAND.split(code)
                assert not stray, f"a console block begins with `$ `, not with: {stray}"
                for command, expected in zip(steps[::2], steps[1::2], strict=True):
                    terminal.enter(command, expected)


@each_page
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    run_page(page, tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "block",
    [
        "python\nassert 1 == 2",
        "console\n$ echo one\ntwo",
        "console\n$ echo one",
        "console\n$ echo one; echo two\n...\none",
        "console\n$ no-such-program\n...",
        "console\n$ false\n$ echo $?\n0",
    ],
)
def test_a_wrong_example_fails(block, file, tmp_path, monkeypatch):
    with pytest.raises(AssertionError):
        run_page(file("page.md", f"```{block}\n```\n"), tmp_path, monkeypatch)


def commands_of(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{name} ")
        else:
            yield prefix + name, command


def options_of(command, loading):
    return {
        name
        for parameter in command.params
        if isinstance(parameter, click.Option) and isinstance(parameter, LoadingOption) == loading
        for name in (*parameter.opts, *parameter.secondary_opts)
    }


COMMANDS = dict(commands_of(app))


def test_the_reference_has_every_command_and_option_and_no_other():
    _, *parts = re.split(r"(?m)^## (.*)\n", read(ROOT / "docs" / "commands.md"))
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    documented = {
        heading: set(OPTION.findall(" ".join(re.findall(r"(?m)^\| (`-[^|]*)\|", text))))
        for heading, text in sections.items()
    }
    assert {heading for heading in sections if heading.islower()} == COMMANDS.keys()
    for name, command in COMMANDS.items():
        own = options_of(command, loading=False) | {"--help", "-h"}
        assert documented[name] | documented["Every command"] == own, name
        takes_sources = re.search(rf"`skillglue {name} \[?SOURCE", sections[name])
        assert options_of(command, loading=True) == (documented["Loading"] if takes_sources else set()), name


@each_page
def test_a_page_names_only_real_commands_and_options(page):
    """This reaches what is not run: `sh` and `yaml` blocks, and commands within a sentence."""
    text = read(page).replace("\\\n", " ")
    for line in re.findall(r"(?m)(?:^|`|\$ |run: )skillglue ([a-z][^`|#\n]*)(?:`|\||#|$)", code_of(text)):
        name = next((name for name in COMMANDS if f"{line} ".startswith(f"{name} ")), None)
        assert name or line.strip() in app.commands, line
        if name:
            real = options_of(COMMANDS[name], True) | options_of(COMMANDS[name], False) | {"--help"}
            assert set(OPTION.findall(line)) <= real, line


def code_of(text):
    spans = re.findall(r"`[^`]+`", BLOCK.sub("", text))
    blocks = [code for _, language, code in BLOCK.findall(text) if language in ("sh", "yaml")]
    return "\n".join([*blocks, *(span.replace("\n", " ") for span in spans)])


def links_of(page):
    """Each relative link's file and anchor."""
    prose = re.sub(r"`[^`\n]*`", "code", BLOCK.sub("", read(page)))
    for target in re.findall(r"\]\(([^)\s]+)\)", prose):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors_of(path), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {README} - {path for path, _ in links_of(README)} == set()


def test_the_ci_job_runs_what_its_guide_shows():
    job = read(ROOT / "examples" / "spreadsheet" / "check-course.yml")
    _, _, step = BLOCK.findall(read(ROOT / "docs" / "guides" / "spreadsheet.md"))[-1]
    assert " ".join(step.split()) in " ".join(job.split())
