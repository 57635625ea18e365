"""How kernels are compiled and spread over threads."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

T = TypeVar("T")

kernel: Callable[[Callable[..., Any]], Any] = numba.njit(cache=True, nogil=True, error_model="numpy")
# A loop that allocates nothing can do without reference counts, which cost more than its own work.
loop: Callable[[Callable[..., Any]], Any] = numba.njit(
    cache=True, nogil=True, error_model="numpy", _nrt=False
)


class _CompileNotice(event.Listener):
    """Explain, once, the wait that the first call on a machine brings."""

    said = False

    def on_start(self, compiling: Any) -> None:
        if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith("seglib."):
            self.said = True
            logging.getLogger("seglib").warning("seglib is compiling its kernels. Later runs reuse them.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def in_threads(function: Callable[..., T], items: Iterable[Any]) -> list[T]:
    """Map over at most NUMBA_NUM_THREADS threads.

    numba's own parallel loops are unsafe either after a fork or when entered from two threads.
    """
    items = list(items)
    count = min(numba.config.NUMBA_NUM_THREADS, len(items))
    if count <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(function, items))


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading `array.flat[index]`. An index out of range is harmless."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, numba.from_dtype(np.dtype(np.intp))), generate
