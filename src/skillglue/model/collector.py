"""Building large acyclic structures without the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 100_000  # new containers


@contextmanager
def collector_paused() -> Iterator[None]:
    """Left on, the collector rescans every record made so far, which can double the time of a load."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # The second test comes last, since it walks all that is frozen.
            if gc.get_count()[0] > _MANY and not gc.get_freeze_count():
                gc.freeze()  # these two move all that was made to the oldest generation, unscanned
                gc.unfreeze()
            gc.enable()
