"""Work grows as its input does. Calls are counted, since times vary."""

import cProfile

import pytest

from benchmarks.growth import prepare, shapes

SMALL, LARGE = shapes(200), shapes(800)


def count_calls(work):
    profile = cProfile.Profile()
    assert profile.runcall(work) in (0, 1)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", SMALL)
def test_four_times_the_input_takes_about_four_times_the_calls(name, tmp_path, monkeypatch):
    monkeypatch.setattr("skillglue.catalog.surroundings._SPLITS_SEARCHED", 16)  # so that both sizes pass it
    small, large = (
        prepare(tmp_path / str(n), s[name], s[name].commands[0]) for n, s in enumerate((SMALL, LARGE))
    )
    small()  # so that late imports are not counted
    assert count_calls(large) < 5.5 * count_calls(small)
