import pytest

import skillglue

DEMO = skillglue.demo_sources()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check"], "at least one SOURCE"),
        (["check", "absent.csv"], "absent.csv: cannot read it"),
        (["check", *DEMO[1:]], "no learning objects"),
        (["check", *DEMO, "--order", "numbrs"], "Did you mean “numbers”"),
        (["check", *DEMO, "--order", ""], "is empty"),
        (["check", *DEMO, "--knows", "Fractoins"], "Did you mean “Fractions”"),
        (["check", *DEMO, "--knows", "R1 or R2"], "offers a choice"),
        (["check", *DEMO, "--roll-up", "other"], "no taxonomy is named"),
        (["check", *DEMO, "--html", "/absent/report.html"], "cannot write it"),
        (["check", *DEMO, "--order", "absent.csv"], "absent.csv: there is no such file"),
        (["check", *DEMO, "--html", "report.csv"], "End the name in .html"),
        (["coverage", *DEMO, "--csv", "report.xlsx"], "End the name in .csv"),
        (["plan", *DEMO, "--goal", "Ratios", "-o", "unit.xml"], "--output writes CSV"),
        (["plan", *DEMO, "--goal", ""], "needs a goal"),
        (["plan", *DEMO, "--goal", "Ratios", "--time-limit", "nan"], "--time-limit is a number"),
        (["search", *DEMO, "--short", "1"], "Add --ready-for"),
        (["spaces", "skills.csv", "--exact"], "Add --solve"),
        (["spaces", "skills.csv", "--solve", "a", "--state", "x"], "Leave one out"),
        (["assemble", *DEMO, "-o", "unit.pdf"], "unit.pdf"),
        (["lint", *DEMO, "--ignore", "unknown-tags"], "unknown-tag"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2(run, arguments, said):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert said in err


def test_help_lists_a_commands_own_options_first(run):
    out = run("check", "--help").out
    assert (
        out.index("--order") < out.index("--json") < out.index("Loading the sources") < out.index("--trust")
    )
    assert "Loading" not in run("spaces", "--help").out


@pytest.mark.parametrize("failure", [KeyError, MemoryError, BaseException, SystemExit(1)])
def test_a_failure_never_exits_as_a_no(run, monkeypatch, failure):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr(skillglue.Catalog, "check", fail)
    assert run("check", *DEMO).status == 3
