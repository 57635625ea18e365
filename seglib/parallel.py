"""Batches and sweeps: one call for each item, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

T = TypeVar("T")


def each(
    function: Callable[[Any], T],
    items: Sequence[Any],
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: str | None = None,
) -> Iterator[T]:
    """Map in order, on `jobs` cores (-1 is all). `progress` is the label of a progress bar."""
    with ExitStack() as stack:
        if scheduler:
            try:
                from distributed import Client
            except ImportError:
                raise ValueError('a scheduler needs the dask extra: pip install ".[dask]"') from None
            stack.enter_context(Client(scheduler, timeout=10))
            stack.enter_context(joblib.parallel_config("dask"))
        else:
            jobs = min(joblib.effective_n_jobs(jobs), max(len(items), 1))
        results = joblib.Parallel(jobs, return_as="generator")(map(joblib.delayed(function), items))
        yield from tqdm(results, progress, len(items), disable=not progress, unit="image")
