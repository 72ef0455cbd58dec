from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from skillglue import InputError
from skillglue.formats.answers.answer_log import read_answer_log

ROWS = [(7, 1, 30, 1, 1_700_000_000), (7, 2, 31, 0, 1_700_000_060), (12, 1, 30, None, 1_700_000_120)]
HEADER = ["user_id", "skill_id", "item_id", "correct", "timestamp"]
FRAME = pd.DataFrame(ROWS, columns=HEADER)
NOON = datetime(2024, 3, 31, 12, 5, tzinfo=UTC).timestamp()


def cells(column):
    return [column.names[code] for code in column.codes]


def times(*values, heading="timestamp"):
    rows = [{"user": "a", "skill": "s", "correct": 1, heading: value} for value in values]
    return read_answer_log(rows).seconds.tolist()


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.astype("category"),
        FRAME.astype(object),
        FRAME.set_index(["user_id", "timestamp"]),
        FRAME.assign(timestamp=pd.to_datetime(FRAME.timestamp, unit="s")),
        FRAME.assign(
            timestamp=pd.to_datetime(FRAME.timestamp, unit="s", utc=True).dt.tz_convert("Asia/Tokyo")
        ),
        FRAME.assign(timestamp=FRAME.timestamp * 1000, correct=pd.array([True, False, None], "boolean")),
        FRAME.assign(correct=["Correct", "INCORRECT", "NA"], notes=[[1], [2], []]),
        FRAME.assign(correct=["1E+00", "0,000", "-1.0"]),
        FRAME.to_numpy(),
        FRAME.to_records(index=False),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        ROWS,
        FRAME.to_csv(),
        FRAME.to_csv(sep=";", decimal=",", index=False),
        FRAME.to_csv(header=["Student", "KC", "Question ID", "Is correct?", "Time"], index=False),
    ],
)
def test_every_form_of_a_log_reads_alike(source, file):
    log = read_answer_log(file("log.csv", source) if isinstance(source, str) else source)
    assert (cells(log.learners), cells(log.skills)) == (["7", "7", "12"], ["1", "2", "1"])
    assert cells(log.items) == ["30", "31", "30"]
    assert log.correct.tolist() == [1, 0, -1]
    assert log.seconds.tolist() == [row[4] for row in ROWS]


def test_arrays_without_items_or_times():
    for columns, has_items, has_times in ([0, 1, 3], 0, 0), ([0, 1, 2, 3], 1, 0), ([0, 1, 3, 4], 0, 1):
        log = read_answer_log(FRAME.to_numpy()[:, columns])
        assert (log.items is not None, log.seconds is not None) == (has_items, has_times)
        assert log.correct.tolist() == [1, 0, -1]


def test_a_datashop_export(file):
    text = (
        "Anon Student Id\tProblem Name\tStep Name\tTime\tOutcome\tKC (Single-KC)\tKC (Default)\n"
        "s1\tP1\tx\t2024-03-31 12:05:00\tCORRECT\tall\tarea\n"
        "s1\tP1\ty\t2024-03-31 12:06:00\tSTUDY\tall\t\n"
    )
    log = read_answer_log(file("export.txt", text))
    assert (cells(log.skills), cells(log.items)) == (["area", ""], ["P1: x", "P1: y"])
    assert (log.correct.tolist(), log.seconds.tolist()) == ([1, -1], [NOON, NOON + 60])


def test_assistments_rows_go_by_their_order_column(file):
    text = "order_id,user_id,problem_id,correct,skill_id,skill_name\n9,1,5,1,2,Area\n3,1,6,0,2,Area\n"
    log = read_answer_log(file("skill_builder.csv", text))
    assert log.sorted_by(log.learners.codes).tolist() == [1, 0]
    assert cells(log.column("Skill name")) == ["Area", "Area"]


@pytest.mark.parametrize(
    "value",
    [
        *(NOON, NOON * 1e3, NOON * 1e6, int(NOON) * 10**9, f"{NOON:.0f}", datetime(2024, 3, 31, 12, 5)),
        *("2024-03-31T12:05:00Z", "2024-03-31T14:05+02:00", "2024/3/31 12:05", "2024-03-31 12:05:00 UTC"),
        *("31/03/2024 12:05", "3/31/24 12:05 PM", "31.03.2024, 12:05:00", "31-Mar-2024 12:05"),
        *("Sunday, 31 March 2024, 12:05 PM", "March 31st, 2024 at 7:05 am -0500"),
    ],
)
def test_spellings_of_one_time(value):
    assert times(value) == [NOON]


def test_units_from_headings_and_whole_days():
    midnight = NOON - 725 * 60
    assert times(1500, heading="timestamp (ms)") == times(1500, heading="time_ms") == [1.5]
    assert times(45382 + 725 / 1440) == [NOON] and times(45382.5) == [45382.5]
    assert times(2, heading="day") == [172_800]
    assert times(45382, heading="date") == times(20240331) == times("20240331") == [midnight]
    rows = [{"user": "a", "skill": "s", "correct": 1, "date": "2024-03-31", "time": "12:05"}]
    assert read_answer_log(rows).seconds.tolist() == [NOON]


def test_other_dates_settle_an_ambiguous_one():
    assert times("01/02/2024", "13/02/2024") == times("2024-02-01", "2024-02-13")
    assert times("01/02/2024", "02/13/2024") == times("2024-01-02", "2024-02-13")


def test_a_missing_time_is_that_of_the_learners_row_above():
    log = read_answer_log([("a", 1, 1, 1, 50), ("b", 1, 1, 1, None), ("a", 1, 1, 1, None), ("b", 1, 1, 1, 9)])
    np.testing.assert_array_equal(log.seconds, [50, np.nan, 50, 9])
    assert log.sorted_by(log.learners.codes).tolist() == [0, 2, 1, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,skill,correct,date\na,s,1,01/02/2024\n", "row 2.*ambiguous.*2024-02-01 or 2024-01-02"),
        ("user,skill,correct,date\na,s,1,2024-01-01\na,s,1,31/02/2024\n", "row 3.*not a time"),
        ("user,skill,correct,timestamp\na,s,1,20240331120500\n", "row 2.*not a time"),
        ("user,skill,correct,time\na,s,1,12\na,s,1,3\na,s,1,9\n", "how long answers took"),
        ("user,skill,correct\na,s,1\na,s,0.5\n", 'row 3.*"0.5" is neither right nor wrong'),
        ("user,skill,correct\na,s,1\na,s,-1\n", "row 3.*wrong or unscored"),
        ("user,skill,correct\na,s,1\n,s,0\n", "row 3.*learner is missing"),
        ("user,item,correct\na,s,1\n", 'no "skill_id" column'),
        ("skill,correct\ns,1\n", 'no "user_id" column'),
    ],
)
def test_doubtful_files_are_refused_with_their_place(text, message, file):
    with pytest.raises(InputError, match=message):
        read_answer_log(file("log.csv", text))


@pytest.mark.parametrize(
    "source", [None, 3, [1, 2, 3], np.zeros((2, 9)), np.zeros((2, 3, 3)), {"user": [1], "skill": [1, 2]}]
)
def test_what_is_no_table_is_refused(source):
    with pytest.raises(InputError):
        read_answer_log(source)


def test_anonymous_answers_may_not_hide_a_learner_column():
    assert read_answer_log([{"skill": "s", "correct": 1}], anonymous=True).learners.names == ("",)
    with pytest.raises(InputError, match="user_id"):
        read_answer_log([{"élève": "a", "skill": "s", "correct": 1}], anonymous=True)


def test_an_accent_is_the_same_however_it_is_encoded():
    assert read_answer_log([("Jos\u00e9", "s", 1), ("Jose\u0301", "s", 0)]).learners.names == ("Jos\u00e9",)
