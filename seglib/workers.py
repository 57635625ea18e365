"""Processes for a batch. Each has a pipe to itself, so the death of one costs just the file that it held."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from .parallel import cluster

Item = TypeVar("Item")
Result = TypeVar("Result")
Elsewhere = Callable[[Callable[[], Result]], Result]  # runs a call in a worker, and waits for it

KILLED = "its worker was killed, most likely for lack of memory; lower --jobs and run again"
THREAD_LIMITS = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def supervise(
    function: Callable[[Item, Elsewhere], Result], items: Sequence[Item], jobs: int, scheduler: str | None
) -> Iterator[Result]:
    """Map in order. `function` runs in a thread of this process, and hands its heavy part to a worker."""
    if len(items) == 1 and not scheduler:  # one photo should not wait for a second process
        yield function(items[0], lambda call: call())
        return
    from tqdm import tqdm

    with ExitStack() as stack:
        workers = _Cluster(scheduler, stack) if scheduler else _Cores(jobs, len(items))
        threads = ThreadPoolExecutor(workers.count)
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(workers.stop)
        results = threads.map(lambda item: function(item, workers.run), items)
        yield from tqdm(results, "segmenting", len(items), unit="image")


class _Cores:
    def __init__(self, jobs: int, most: int) -> None:
        import joblib

        self.count = min(joblib.effective_n_jobs(jobs), most)
        self.threads_each = max(joblib.cpu_count() // self.count, 1)
        self.workers: dict[int, _Worker] = {}  # one for each thread that calls `run`
        self.stopped = False

    def run(self, call: Callable[[], Result]) -> Result:
        thread = threading.get_ident()
        if thread not in self.workers:
            self.workers[thread] = _Worker(self.threads_each)
        if self.stopped:  # asked only now, so that `stop` cannot miss a new worker that then gets a call
            raise InterruptedError("the batch was stopped")
        try:
            self.workers[thread].pipe.send(call)
            result, error = self.workers[thread].pipe.recv()
        except (EOFError, OSError):
            del self.workers[thread]
            raise MemoryError(KILLED) from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        self.stopped = True
        for worker in list(self.workers.values()):
            worker.process.kill()


class _Worker:
    """Python's process pools wait for ever if a worker dies halfway through its reply. A lone pipe closes."""

    def __init__(self, threads: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, its_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(its_end, threads), daemon=True)
        with its_end:
            self.process.start()


def _serve(pipe: Connection, threads: int) -> None:
    for name in THREAD_LIMITS:
        os.environ.setdefault(name, str(threads))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command decides when to stop
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the command has gone
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(call: Callable[[], Result]) -> tuple[Result | None, Exception | None]:
    try:
        return call(), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops the traceback
        return None, error


def _die_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


class _Cluster:
    def __init__(self, scheduler: str, stack: ExitStack) -> None:
        self.client = stack.enter_context(cluster(scheduler))
        self.count = 2 * max(sum(self.client.nthreads().values()), 1)  # so that no worker waits for the next
        self.stop = self.client.close

    def run(self, call: Callable[[], Result]) -> Result:
        from distributed import KilledWorker

        try:
            return self.client.submit(call, pure=False).result()
        except KilledWorker:
            raise MemoryError(KILLED) from None
