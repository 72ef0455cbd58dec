import random

import pytest

from skillglue.formats.durations import iso_duration, minutes
from skillglue.model import InputError


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "PT90M": 90,
        " pt1h30m\n": 90,
        "P0DT1H": 60,
        "P0Y0M0DT0H2M30S": 2.5,
        "PT1,5H": 90,
        "PT36H": 2160,
        "PT0S": 0,
        "01:30:00": 90,
        "0100:00:30.00": 6000.5,
        "0000-00-00T01:20:00": 80,
    }.items(),
)
def test_study_time(text, expected):
    assert minutes(text) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    {
        "P90M": "months.*PT90M",
        "P40M0S": "months.*PT40M0S",
        "P2H": "PT2H",
        "P3D": "days, so it is a span",
        "P1W2DT5H": "weeks and days",
        "P1Y": "years",
        "2020-01-01T01:00:00": "span",
        "1:30": "not a duration",
        "-PT5M": "not a duration",
        "PT": "not a duration",
        "": "not a duration",
        "PT" + "9" * 400 + "H": "not a duration",
    }.items(),
)
def test_what_is_not_study_time_says_why(text, reason):
    with pytest.raises(InputError, match=reason):
        minutes(text)


def test_written_durations_read_back_exactly():
    assert [iso_duration(m) for m in (0, 90.0, 600, 0.5)] == ["PT0M", "PT1H30M", "PT10H", "PT30S"]
    chance = random.Random(1)
    for _ in range(2000):
        total = chance.random() * 10 ** chance.randint(-20, 20)
        assert minutes(iso_duration(total)) == total
