"""The cut makes thousands of small matrix products. BLAS's threads cost those more than they gain."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Unlike `threadpool_limits`, this leaves the old counts behind even if two threads overlap in it."""
    lowered = [(library, count) for library in _libraries() if (count := library.num_threads or 1) > 1]
    for library, _ in lowered:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in lowered:
            library.set_num_threads(count)


@cache
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
