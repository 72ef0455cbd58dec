from pathlib import Path

import pytest
from playwright.sync_api import expect
from tabs import go_back

REMEDIAL = Path(__file__).parents[3] / "examples" / "remedial"
SOURCES = REMEDIAL / "lessons.csv", REMEDIAL / "prerequisites.csv"


def press(tab, name):
    tab.get_by_role("button", name=name).first.press("Enter")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_class_is_uploaded_read_corrected_and_erased(browse, scripts):
    tab = browse(*SOURCES, java_script_enabled=scripts, viewport={"width": 360, "height": 740})

    def arrive_at(heading):
        expect(tab.locator("h1")).to_have_text(heading)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360 and "S04" not in tab.url

    tab.goto("/learners")
    tab.get_by_label("A class’s answers").set_input_files(REMEDIAL / "answers.csv")
    press(tab, "Add the answers")
    arrive_at("What each question tests")
    tab.get_by_label("Add a skill to Q1", exact=True).fill("equivalent fractions; adding fractions")
    press(tab, "Save")
    expect(tab.locator("main")).to_contain_text("1 of 16 questions have a skill")
    tab.get_by_label("From a file").set_input_files(REMEDIAL / "questions.csv")
    press(tab, "Read the file")
    arrive_at("answers")
    expect(tab.locator(".groups > li", has_text="Common multiples").locator(".people a")).to_have_text(
        ["S03", "S04"]
    )

    tab.get_by_role("table").get_by_role("link", name="S04").click()
    arrive_at("S04")
    press(tab, "Mark right")
    expect(tab.locator("#skills > li", has_text="dividing fractions")).to_contain_text("2 of 4 right")
    tab.get_by_text("Erase this learner").click()
    press(tab, "Erase S04 for good")
    arrive_at("Learners")
    expect(tab.locator(".roll a")).to_have_text(["S01", "S02", "S03", "S05", "S06"])
    go_back(tab)
    expect(tab.locator("main")).not_to_contain_text("S04")


def test_a_doubtful_column_is_asked_about_without_choosing_the_file_again(browse, file):
    tab = browse(*SOURCES)
    tab.goto("/learners")
    log = file("log.csv", "student,skill,correct,void\nAnn,adding fractions,1,yes\n")
    tab.get_by_label("A class’s answers").set_input_files(log)
    press(tab, "Add the answers")
    tab.get_by_label("void").select_option(label="Nothing that matters")
    press(tab, "Try again")
    expect(tab.get_by_role("row").last).to_contain_text("1/1")


def test_a_printed_report_has_each_learners_lessons_and_marks_the_absent(browser, run, file, tmp_path):
    sheet = file("answers.csv", (REMEDIAL / "answers.csv").read_text("utf-8-sig") + "S07" + "," * 17 + "\n")
    report = tmp_path / "class.html"
    run("diagnose", *SOURCES, "--answers", sheet, "--q-matrix", REMEDIAL / "questions.csv", "--html", report)
    with browser.new_page() as tab:
        tab.set_content(report.read_text())
        lesson = tab.get_by_role("row", name="S03").get_by_text("Common multiples")
        assert not lesson.evaluate("name => name.checkVisibility()")
        tab.emulate_media(media="print")
        assert lesson.evaluate("name => name.checkVisibility()")
        expect(tab.get_by_role("row", name="S07").locator(".cell")).to_have_text("Absent")


def test_a_log_that_overlaps_another_is_asked_about(browse, file):
    tab = browse(*SOURCES)
    for name, days in (("early.csv", "12"), ("late.csv", "23")):
        rows = "".join(f"Ann,adding fractions,1,2024-01-0{day} 10:00\n" for day in days)
        tab.goto("/learners")
        tab.get_by_label("A class’s answers").set_input_files(
            file(name, f"student,skill,correct,time\n{rows}")
        )
        press(tab, "Add the answers")
        expect(tab.locator("h1")).not_to_have_text("Learners")
    press(tab, "Add only the new answers")
    expect(tab.get_by_role("row").last).to_contain_text("3/3")
