"""The pixel grid: an edge weighs the Euclidean distance between two smoothed pixels."""

import itertools
import math

import numpy as np

from ..checks import non_negative
from ..image.pixels import Pixels, Window
from ..image.smoothing import radius, smoothed
from ..jit import in_threads, loop
from .model import Grid

STRIP = 80_000  # pixels weighed at a time, so that the work stays in cache
MAX_SIGMA = 1000


def directions(ndim: int, connectivity: int | None) -> list[tuple[int, ...]]:
    """The steps from a pixel to its later neighbours, in raster order."""
    steps = [step for step in itertools.product((-1, 0, 1), repeat=ndim) if step > (0,) * ndim]
    if connectivity in (None, 2 * len(steps)):
        return steps
    if connectivity == 2 * ndim:
        return [step for step in steps if sum(map(abs, step)) == 1]
    raise ValueError(f"connectivity must be {2 * ndim} or {2 * len(steps)} in {ndim}-D, not {connectivity!r}")


def grid_graph(pixels: Pixels, sigma: float, connectivity: int | None, window: Window | None = None) -> Grid:
    """The graph of the image, or of one window of it, with the weights that the whole image has there."""
    if non_negative("sigma", sigma) > MAX_SIGMA:
        raise ValueError(f"sigma must be at most {MAX_SIGMA} pixels, not {sigma}")
    window = window or tuple(slice(0, n) for n in pixels.shape)
    shape = tuple(w.stop - w.start for w in window)
    steps = directions(len(shape), connectivity)
    if math.prod(shape) * len(steps) >= 2**32:
        raise ValueError(f"a volume of shape {shape} has over 2^32 edges; crop it or pass connectivity=6")
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    # A step along an axis of length 1 leads nowhere. Offset 0 keeps its edge ids in range.
    offsets = tuple(
        sum(s * stride for s, stride in zip(step, strides)) * all(abs(s) < n for s, n in zip(step, shape))
        for step in steps
    )
    weights = np.empty((*shape, len(steps)), np.float32)
    height = max(STRIP // strides[0], 8 * radius(sigma), 8)
    height = -(-shape[0] // -(-shape[0] // height))  # equal strips share the threads evenly

    def weigh(top: int) -> None:
        out = weights[top : top + height]
        first = window[0].start + top
        strip = (slice(first, min(first + height + 1, window[0].stop)), *window[1:])
        planes = np.stack([plane.ravel() for plane in smoothed(pixels, sigma, strip)])
        _distances(planes, offsets, np.empty((len(steps), 512), np.float32), out.reshape(-1))
        rows = strip[0].stop - first
        for j, step in enumerate(steps):
            for axis, (s, n) in enumerate(zip(step, (rows, *shape[1:]))):
                if s:  # this edge would leave the window
                    out[(*[slice(None)] * axis, slice(n - 1, None) if s > 0 else 0, ..., j)] = np.inf
        if pixels.mask is not None:
            _cut_hidden(pixels.mask[strip].flatten(), offsets, out.reshape(-1))

    in_threads(weigh, range(0, shape[0], height))
    return Grid(weights.reshape(-1).view(np.uint32), offsets, np.array(offsets))


@loop
def _distances(planes: np.ndarray, offsets: tuple[int, ...], block: np.ndarray, out: np.ndarray) -> None:
    d, size = len(offsets), block.shape[1]
    for start in range(0, len(out) // d, size):
        for j in range(d):
            total = block[j]
            total[:] = 0
            for c in range(len(planes)):
                here, there = planes[c, start:], planes[c, start + offsets[j] :]
                for i in range(min(size, len(there))):
                    total[i] += (here[i] - there[i]) * (here[i] - there[i])
            for i in range(size):
                total[i] = np.sqrt(total[i])
        target = out[start * d :]
        for i in range(min(size, len(target) // d)):
            for j in range(d):
                target[i * d + j] = block[j, i]


@loop
def _cut_hidden(mask: np.ndarray, offsets: tuple[int, ...], out: np.ndarray) -> None:
    d = len(offsets)
    for v in range(len(out) // d):
        for j in range(d):
            if not (mask[v] and mask[min(v + offsets[j], len(mask) - 1)]):
                out[v * d + j] = np.inf
