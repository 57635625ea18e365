"""The two kinds of graph that the kernels walk, behind five functions, and the keys that order edges.

Kernels compare edges by `rank`, a uint32 that rises with the weight, and break ties by edge id.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numba.extending import overload

from ..jit import helper, prefetch

ABSENT = 0x7F800000  # the rank of an edge that does not exist: the bits of float32 infinity
MANY_EDGES = 1_000_000  # with fewer, a second thread costs more than it gains
LONG = 2**22  # keys that take about a twentieth of a second to sort

Whole = TypeVar("Whole", int, np.ndarray)
Result = TypeVar("Result")


@helper
def pack(high: Whole, low: Whole) -> Whole:
    """Two numbers of 32 bits as one key. Keys sort as the pairs do, and far faster."""
    return np.int64(high) << 32 | low  # type: ignore[return-value]


@helper
def unpack(key: Whole) -> tuple[Whole, Whole]:
    return key >> 32, key & 0xFFFFFFFF


@helper
def id_of(key: Whole) -> Whole:
    """The edge or vertex in `pack(rank, id)`."""
    return unpack(key)[1]


class Grid(NamedTuple):
    """Pixels in raster order. With d offsets, edge v*d + j joins v to v + offsets[j]."""

    rank: np.ndarray  # the bits of the float32 weight
    offsets: tuple[int, ...]  # a tuple's length is known when compiling, so loops over it unroll
    table: np.ndarray  # the offsets again: picking from a tuple at run time would branch

    @classmethod
    def of(cls, weights: np.ndarray, offsets: tuple[int, ...]) -> "Grid":
        """From float32 weights, with a last axis for the offsets."""
        return cls(weights.reshape(-1).view(np.uint32), offsets, np.array(offsets))


class EdgeList(NamedTuple):
    """Any graph. The edges at vertex v are incident[start[v] : start[v + 1]]."""

    rank: np.ndarray
    weights: np.ndarray  # float64, distinct and rising: weights[rank]. Empty if a rank is as a Grid's
    pairs: np.ndarray
    start: np.ndarray
    incident: np.ndarray


Graph = Grid | EdgeList


def _either(on_grid: Callable[..., Result], on_list: Callable[..., Result]) -> Callable[..., Result]:
    """A function of a graph whose body numba picks, by the kind of graph, when it compiles a kernel."""

    def function(graph: Graph, *args: int) -> Result:
        return (on_grid if isinstance(graph, Grid) else on_list)(graph, *args)

    overload(function, strict=False, jit_options={"_nrt": False, "forceinline": True})(
        lambda graph, *args: on_grid if graph.instance_class is Grid else on_list
    )
    return function


def _grid_link(g: Grid, v: int, i: int) -> tuple[int, int]:
    d = len(g.offsets)
    if i < d:
        return v + g.offsets[i], v * d + i
    # Before pixel 0 the id is negative, and so names an edge that leaves the far end: ABSENT too.
    u = v - g.offsets[i - d]
    return u, u * d + i - d


def _list_link(g: EdgeList, v: int, i: int) -> tuple[int, int]:
    e = g.incident[g.start[v] + i]
    return g.pairs[e, 0] + g.pairs[e, 1] - v, e


def _grid_ends(g: Grid, e: int) -> tuple[int, int]:
    v = np.uint32(e) // np.uint32(len(g.offsets))
    return np.int64(v), np.int64(v) + g.table[np.uint32(e - v * len(g.offsets))]  # type: ignore[return-value]


@helper
def _grid_weight(g: Graph, rank: int) -> float:
    return np.float64(np.uint32(rank).view(np.float32))


def _list_weight(g: EdgeList, rank: int) -> float:
    return g.weights[rank] if len(g.weights) else _grid_weight(g, rank)


# ends(graph, e): the two vertices of edge e.
ends = _either(_grid_ends, lambda g, e: (g.pairs[e, 0], g.pairs[e, 1]))
# expect(graph, e): start loading what `ends` will read. A grid computes its ends.
expect = _either(lambda g, e: None, lambda g, e: prefetch(g.pairs, 2 * e))
# link(graph, v, i), for i < degree(graph, v): a neighbour of v and the edge to it, which may be ABSENT.
link = _either(_grid_link, _list_link)
degree = _either(lambda g, v: 2 * len(g.offsets), lambda g, v: g.start[v + 1] - g.start[v])
# weight(graph, rank): the weight that a rank stands for. Rank 0 is weight 0.
weight = _either(_grid_weight, _list_weight)


def sorted_keys(graph: Graph, edges: np.ndarray | None = None) -> np.ndarray:
    """`pack(rank, id)` of those edges, or of all, lightest first."""
    if edges is None:
        edges = np.flatnonzero(graph.rank != ABSENT)
    return sort(pack(graph.rank[edges], edges))


def sort(keys: np.ndarray) -> np.ndarray:
    """In place. A long array is sorted by halves, since Python notices Ctrl-C only between calls."""
    if len(keys) <= LONG:
        keys.sort()
    else:
        keys.partition(half := len(keys) // 2)
        sort(keys[:half])
        sort(keys[half:])
    return keys
