"""Keeping matrix products on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]


@cache
def _libraries() -> ThreadpoolController:
    import_module("scipy.linalg")  # it brings a BLAS of its own, which must be loaded to be found
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS threads slow many small products, and tenfold when other work shares the cores.

    Also a decorator. It keeps results the same whatever the number of cores, too.
    """
    with _libraries().limit(limits=1, user_api="blas"):
        yield
