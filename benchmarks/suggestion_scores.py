"""What the accuracy tables of tags and of mappings share."""

from itertools import pairwise

import numpy as np

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001)


def both(score, items, tuning):
    return f"{score(items - tuning):.3f} ({score(items):.3f})"


def hit_rate(hits):
    return lambda items: len(hits & items) / len(items)


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def calibration(judged):
    confidence, right = np.array(judged).T
    bands = np.digitize(confidence, BANDS)
    within = (right[bands == band] for band in range(1, len(BANDS)))
    return [f"{some.mean():.0%} of {len(some):,}" if len(some) else "" for some in within]


def print_calibration(judged):
    """`judged` has, for each mode, every row's confidence and whether it was right."""
    bands = [f"{low} to {min(1, high)}" for low, high in pairwise(BANDS)]
    rows = [[mode, *calibration(some)] for mode, some in judged.items()]
    print_table(["Right, at a confidence of", *bands], rows)
