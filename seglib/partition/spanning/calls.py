"""Paper 1's methods, from an image or a sparse graph to labels."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Unpack

import numpy as np

from ..checks import non_negative, whole
from ..graph.grid import grid_graph
from ..graph.model import Graph
from ..image.pixels import Pixels, Reading, read
from .growing import grow_all, grow_each, grow_one
from .merging import Forest, absorb_small, merge, number


def kruskal(
    image: Any,
    *,
    scale: float = 300,
    sigma: float = 0.8,
    min_size: int = 20,
    connectivity: int | None = None,
    **reading: Unpack[Reading],
) -> np.ndarray:
    """Segment with Felzenszwalb and Huttenlocher's Algorithm K, in O(E log E) time.

    Edges are taken lightest first. One joins regions A and B when its weight is at most
    min(Int(A) + scale/|A|, Int(B) + scale/|B|), where Int is the heaviest edge a region has accepted.

    Parameters
    ----------
    image : array or scipy sparse matrix
        An image, a volume, or a graph whose stored entries, zeros too, are edges.
    scale : float
        The paper's k, in 8-bit grey levels. Larger values give larger regions.
    sigma : float
        Width of the Gaussian that smooths an image first. A graph is taken as it is.
    min_size : int
        Afterwards, smaller regions are merged across their lightest edges.
    connectivity : int, optional
        4 or 8 neighbours in an image, 6 or 26 in a volume. The default is the larger.
    mask, channel_axis, value_range
        See `seglib.image.pixels.Reading`.

    Returns
    -------
    labels : array of int32
        One for each pixel or vertex, from 1 in order of first appearance. 0 is outside the mask.

    Examples
    --------
    >>> kruskal(np.uint8([[10, 12, 90, 95, 11]]), scale=20, sigma=0, min_size=1).tolist()
    [[1, 1, 2, 2, 3]]
    """
    return _segment(merge, image, scale, sigma, min_size, connectivity, reading)


def prim2(
    image: Any,
    *,
    scale: float = 300,
    sigma: float = 0.8,
    min_size: int = 20,
    connectivity: int | None = None,
    **reading: Unpack[Reading],
) -> np.ndarray:
    """Segment with Algorithm P2, in O(E log n) time. Parameters and result are as for `kruskal`.

    Regions grow one after another, as in `grow`, each from the free pixel with the lightest edge.
    """
    return _segment(partial(grow_all, p1=False), image, scale, sigma, min_size, connectivity, reading)


def prim1(
    image: Any,
    *,
    scale: float = 300,
    sigma: float = 0.8,
    min_size: int = 20,
    connectivity: int | None = None,
    **reading: Unpack[Reading],
) -> np.ndarray:
    """Segment with Algorithm P1, in O(E log n) time. Parameters and result are as for `kruskal`.

    Like `prim2`, but the next seed is the free pixel with the lightest edge to a finished region.
    """
    return _segment(partial(grow_all, p1=True), image, scale, sigma, min_size, connectivity, reading)


def regions(
    image: Any,
    *,
    method: str = "prim2",
    scale: float = 300,
    sigma: float = 0.8,
    connectivity: int | None = None,
    **reading: Unpack[Reading],
) -> Iterator[tuple[np.ndarray, ...]]:
    """Hand out the regions of "prim2" or "prim1" as they are grown, so that a run can be abandoned.

    Each is an index, as from `np.nonzero`, with the seed first. There is no `min_size` pass.

    >>> [cols.tolist() for rows, cols in regions(np.uint8([[10, 15, 90, 91]]), scale=20, sigma=0)]
    [[2, 3], [0, 1]]
    """
    if method not in ("prim2", "prim1"):
        raise ValueError(f"method must be 'prim2' or 'prim1', not {method!r}")
    scale = non_negative("scale", scale)
    graph, shape, mask = _graph(image, sigma, connectivity, reading)
    grown = grow_each(graph, math.prod(shape), scale, method == "prim1")
    return (np.unravel_index(part, shape) for part in grown if mask is None or mask.flat[part[0]])


def grow(
    image: Any,
    seed: int | tuple[int, ...],
    *,
    scale: float = 300,
    sigma: float = 0.8,
    connectivity: int | None = None,
    **reading: Unpack[Reading],
) -> np.ndarray:
    """The boolean mask of the one region that grows from `seed`: (row, col), or a vertex of a graph.

    The region C takes its lightest outgoing edge for as long as that weighs at most Int(C) + scale/|C|.
    Only a box around the region is smoothed and weighed. Other parameters are as for `kruskal`.

    >>> grow(np.uint8([[10, 12, 90, 95, 11]]), (0, 3), scale=20, sigma=0).tolist()
    [[False, False, True, True, False]]
    """
    scale = non_negative("scale", scale)
    if not _is_graph(image):
        pixels = read(image, **reading)
        return _grow_in_box(
            pixels, _checked_seed(seed, pixels.shape, pixels.mask), scale, sigma, connectivity
        )
    graph, shape, _ = _graph(image, sigma, connectivity, reading)
    region = np.zeros(shape, bool)
    region[grow_one(graph, shape[0], int(_checked_seed(seed, shape, None)[0]), scale)] = True
    return region


def _grow_in_box(
    pixels: Pixels, seed: np.ndarray, scale: float, sigma: float, connectivity: int | None
) -> np.ndarray:
    """Grow inside a box, and start again in a larger one whenever the region reaches a side."""
    low = high = seed
    before = after = np.full(len(seed), 64 if len(seed) == 2 else 12)
    while True:
        low, high = np.maximum(low - before, 0), np.minimum(high + after, pixels.shape)
        box, extent = tuple(map(slice, low.tolist(), high.tolist())), high - low
        graph = grid_graph(pixels, sigma, connectivity, box)
        inside = np.zeros(extent, bool)
        inside.ravel()[grow_one(graph, inside.size, int(np.ravel_multi_index(seed - low, extent)), scale)] = 1
        before = extent * (low > 0) * [inside.take(0, axis).any() for axis in range(inside.ndim)]
        after = extent * (high < pixels.shape) * [inside.take(-1, axis).any() for axis in range(inside.ndim)]
        if not (before.any() or after.any()):
            region = np.zeros(pixels.shape, bool)
            region[box] = inside
            return region


def _checked_seed(seed: Any, shape: tuple[int, ...], mask: np.ndarray | None) -> np.ndarray:
    point = np.atleast_1d(seed)
    if point.dtype.kind not in "iu" or point.shape != (len(shape),):
        raise TypeError(f"the seed must be {len(shape)} whole number(s), an index into {shape}, not {seed!r}")
    if not ((point >= 0) & (point < shape)).all():
        raise ValueError(f"the seed {seed} is outside the image, whose shape is {shape}")
    if mask is not None and not mask[tuple(point)]:
        raise ValueError(f"the seed {seed} is outside the mask")
    return point.astype(np.int64)


def _is_graph(image: Any) -> bool:
    return hasattr(image, "tocsr")  # scipy.sparse.issparse would cost every image scipy's import


def _graph(
    image: Any, sigma: float, connectivity: int | None, reading: Reading
) -> tuple[Graph, tuple[int, ...], np.ndarray | None]:
    if not _is_graph(image):
        pixels = read(image, **reading)
        return grid_graph(pixels, sigma, connectivity), pixels.shape, pixels.mask
    from ..graph.sparse import edge_list

    if given := [
        name for name, value in {"connectivity": connectivity, **reading}.items() if value is not None
    ]:
        raise TypeError(f"{given[0]} is an option for images, not for a sparse graph")
    return edge_list(image), image.shape[:1], None


def _segment(
    algorithm: Callable[[Graph, int, float], Forest],
    image: Any,
    scale: float,
    sigma: float,
    min_size: int,
    connectivity: int | None,
    reading: Reading,
) -> np.ndarray:
    scale, min_size = non_negative("scale", scale), whole("min_size", min_size)
    graph, shape, mask = _graph(image, sigma, connectivity, reading)
    forest = algorithm(graph, math.prod(shape), scale)
    absorb_small(graph, forest, min(min_size, math.prod(shape)))
    return number(forest.parent, mask).reshape(shape)
