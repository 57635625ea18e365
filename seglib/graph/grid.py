"""The pixel grid: an edge weighs the Euclidean distance between two smoothed pixels."""

import itertools
import math
from functools import lru_cache

import numpy as np

from ..image.pixels import Pixels, Window
from ..image.smoothing import Sigma, radius, smoothed
from ..jit import STRIP, in_threads, loop
from .edges import MANY_EDGES, Grid

BLOCK = 512  # pixels whose distances are summed over the channels at a time, to stay in cache
NO_MASK = np.zeros(0, bool)


def grid_graph(pixels: Pixels, sigma: Sigma, connectivity: int | None, window: Window | None = None) -> Grid:
    """The graph of the image, or of one window of it, with the weights that the whole image has there."""
    window = window or pixels.whole
    shape = tuple([w.stop - w.start for w in window])
    steps, offsets = layout(shape, connectivity)
    weights = np.empty((*shape, len(steps)), np.float32)
    # A strip is smoothed with a margin, so it must be much taller than the filter reaches.
    tallest = max(STRIP // math.prod(shape[1:]), 8 * radius(sigma), 8)
    height = math.ceil(shape[0] / math.ceil(shape[0] / tallest))

    def weigh(top: int) -> None:
        first = window[0].start + top
        strip = (slice(first, min(first + height + 1, window[0].stop)), *window[1:])  # and the row below
        planes = smoothed(pixels, sigma, strip)
        out = weights[top : top + height].reshape(-1)
        block = np.empty((len(steps), BLOCK), np.float32)
        _distances(planes.reshape(len(planes), -1), offsets, block, out)
        mask = NO_MASK if pixels.mask is None else pixels.mask[strip].flatten()
        as_volume = (1, *planes.shape[1:])[-3:]
        _remove_absent(as_volume, steps, offsets, mask, out)

    tops = range(0, shape[0], height)
    if weights.size >= MANY_EDGES:
        in_threads(weigh, tops)
    else:
        for top in tops:
            weigh(top)
    return Grid.of(weights, offsets)


@lru_cache(16)
def layout(shape: tuple[int, ...], connectivity: int | None) -> tuple[np.ndarray, tuple[int, ...]]:
    """The steps from a pixel to its later neighbours, as (plane, row, col) and as raster offsets."""
    ndim = len(shape)
    steps = np.array([step for step in itertools.product((-1, 0, 1), repeat=ndim) if step > (0,) * ndim])
    if connectivity == 2 * ndim:
        steps = steps[np.abs(steps).sum(axis=1) == 1]
    elif connectivity not in (None, 2 * len(steps)):
        raise ValueError(
            f"connectivity must be {2 * ndim} or {2 * len(steps)} in {ndim}-D, not {connectivity!r}"
        )
    if math.prod(shape) * len(steps) >= 2**32:
        raise ValueError(f"a volume of shape {shape} has over 2^32 edges; crop it or pass connectivity=6")
    strides = [math.prod(shape[axis + 1 :]) for axis in range(ndim)]
    # A step along an axis of length 1 leads nowhere. Offset 0 keeps its edge ids in range.
    offsets = np.where((np.abs(steps) < shape).all(axis=1), steps @ strides, 0)
    return np.pad(steps, [(0, 0), (3 - ndim, 0)]), tuple(offsets.tolist())


@loop
def _distances(planes: np.ndarray, offsets: tuple[int, ...], block: np.ndarray, out: np.ndarray) -> None:
    """Write the distance from each pixel i to pixel i + offsets[j] into out[i * d + j]."""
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
def _remove_absent(
    shape: tuple[int, ...], steps: np.ndarray, offsets: tuple[int, ...], mask: np.ndarray, out: np.ndarray
) -> None:
    """Give infinite weight to the edges that leave the grid or touch a hidden pixel."""
    d = len(offsets)
    depth, height, width = shape
    for line in range(len(out) // (d * width)):
        z, y = divmod(line, height)
        for j in range(d):
            edges = out[line * width * d + j : (line + 1) * width * d : d]
            dz, dy, dx = steps[j, 0], steps[j, 1], steps[j, 2]
            if not (0 <= z + dz < depth and 0 <= y + dy < height):
                edges[:] = np.inf
            elif dx:
                edges[-1 if dx > 0 else 0] = np.inf
            here, there = mask[line * width :], mask[line * width + offsets[j] :]
            for x in range(min(width, len(there))):
                if not (here[x] and there[x]):
                    edges[x] = np.inf
