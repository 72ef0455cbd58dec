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
    monkeypatch.setattr(
        "skillglue.catalog.gaps.surroundings._SPLITS_SEARCHED", 16
    )  # so that both sizes pass it
    small, large = (
        prepare(tmp_path / str(n), s[name], s[name].commands[0]) for n, s in enumerate((SMALL, LARGE))
    )
    small()  # so that late imports are not counted
    assert count_calls(large) < 5.5 * count_calls(small)


@pytest.mark.parametrize(("most_sets", "growth"), [(1_000, 16), (20, 4)])
def test_explaining_nested_splits_takes_as_long_as_listing_their_sets(most_sets, growth, tmp_path):
    """Four times the splits give four times the sets, each four times as large, up to the limit."""
    small, large = (
        prepare(
            tmp_path / str(n), shapes(n)["nested splits"], f"explain -c s{n - 1} --max-states {most_sets}"
        )
        for n in (100, 400)
    )
    small()
    assert count_calls(large) < 1.2 * growth * count_calls(small)
