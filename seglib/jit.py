"""How kernels are compiled and spread over threads."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable

from .fingerprint import fingerprint

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

SOURCE = fingerprint()[:12]
STRIP = 40_000  # pixels worked on at a time, so that the work stays in cache

# glibc hands freed memory back to the system, and faults it in again for the next photo, until it has seen
# one large block freed. This is that block; it is never touched.
np.empty(30 << 20, np.uint8)


def _compiled(function: Function, **options: bool) -> Function:
    # numba's cache notices an edit only in a kernel's own file, and would miss a constant or a callee from
    # another. It files the code under this name, so the name carries a hash of every file that might matter.
    function.__qualname__ += f"_{SOURCE}"
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    with suppress(RuntimeError):  # with nowhere to keep the code, each process compiles it anew
        compiled.enable_caching()
    return compiled


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk."""
    return _compiled(function)


def loop(function: Function) -> Function:
    """A kernel that allocates nothing. It does without reference counts, which cost more than its work."""
    return _compiled(function, _nrt=False)


def helper(function: Function) -> Function:
    """A plain function that is also compiled into any kernel that calls it. It must not return an array."""
    return register_jitable(_nrt=False, forceinline=True)(function)


class _CompileNotice(event.Listener):
    """Explain, once, the wait that the first call on a machine brings."""

    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith("seglib."):
            self.said = True
            logging.getLogger("seglib").warning("seglib is compiling its kernels. Later runs reuse them.")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over at most NUMBA_NUM_THREADS threads.

    numba's own parallel loops are unsafe either after a fork or when entered from two threads.
    """
    items = list(items)
    count = min(numba.config.NUMBA_NUM_THREADS, len(items))
    if count <= 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(count)  # a `with` would make Ctrl-C wait for the calls under way
    results = list(pool.map(function, items))
    pool.shutdown()
    return results


def in_strips(function: Callable[..., np.ndarray], *arrays: np.ndarray) -> np.ndarray:
    """Apply a function of single pixels to (..., rows, cols) arrays, in strips that fit the cache."""
    rows, cols = arrays[0].shape[-2:]
    height = max(STRIP // cols, 1)
    strips = (np.s_[..., top : top + height, :] for top in range(0, rows, height))
    return np.concatenate(
        in_threads(lambda strip: function(*(one[strip] for one in arrays)), strips), axis=-2
    )


def one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items. While one is in use, another thread makes the next."""
    if numba.config.NUMBA_NUM_THREADS <= 1:
        yield from items
        return
    pool = ThreadPoolExecutor(1)
    item = next(items, None)
    while item is not None:
        coming = pool.submit(next, items, None)
        yield item
        item = coming.result()
    pool.shutdown()


@intrinsic
def prefetch(typing_context: object, array: numba.types.Array, index: numba.types.Integer) -> tuple:
    """Ask the processor to start loading `array.flat[index]`. An index out of range is harmless."""

    def generate(
        context: numba.core.base.BaseContext, builder: ir.IRBuilder, signature: object, args: tuple
    ) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, numba.from_dtype(np.dtype(np.intp))), generate
