"""Algorithm K's kernel, and the `min_size` pass that follows K, P2 and P1.

Both work on a union-find forest: `parent` for each vertex, and `size` for each root.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..graph.model import ABSENT, Graph, degree, ends, link, weight
from ..jit import kernel, loop, prefetch

LOW = 0xFFFFFFFF  # a key is rank << 32 | id
AHEAD = 16  # how many edges early a vertex is asked for
BATCH = 2048  # the fewest edges that are worth a call to sort
SIZE, INNER = 0, 1


class Forest(NamedTuple):
    parent: np.ndarray
    roots: np.ndarray  # for each root, its region's SIZE and the rank of its Int, INNER

    @classmethod
    def singletons(cls, n: int) -> "Forest":
        roots = np.zeros((n, 2), np.uint32)
        roots[:, SIZE] = 1
        return cls(np.arange(n, dtype=np.uint32), roots)


def merge(graph: Graph, n: int, scale: float) -> Forest:
    """Algorithm K. Edges are dealt into bands of weight, and each band is sorted only when its turn comes.

    By then most of its edges lie inside a region, and those are dropped unsorted.
    """
    forest = Forest.singletons(n)
    if len(graph.rank) <= 4 * BATCH:  # too few to be worth dealing
        merge_sorted(graph, sorted_keys(graph, np.flatnonzero(graph.rank != ABSENT)), scale, forest)
        return forest
    edges = np.empty(len(graph.rank), np.uint32)
    stops = _deal(graph.rank, 20 if n < 2**20 else 18, edges)  # 8 or 32 bands for each doubling of the weight
    for start in range(0, stops[0], 16 * BATCH):  # weight 0 needs no sorting, and its keys are its ids
        merge_sorted(graph, edges[start : min(start + 16 * BATCH, stops[0])].astype(np.int64), scale, forest)
    stops = np.append(
        stops[0], stops[np.diff(stops // BATCH, append=len(edges)) > 0]
    )  # thin bands go together
    keys = np.empty(np.diff(stops).max(), np.int64)
    for start, stop in pairwise(stops.tolist()):
        between = keys[: _between_regions(graph, edges[start:stop], forest.parent, keys)]
        between.sort()
        merge_sorted(graph, between, scale, forest)
    return forest


def sorted_keys(graph: Graph, edges: np.ndarray) -> np.ndarray:
    """Edge ids as keys for `merge_sorted`, in order."""
    return np.sort(graph.rank[edges].astype(np.int64) << 32 | edges)


def absorb_small(graph: Graph, forest: Forest, min_size: int) -> None:
    """In edge order, merge across every edge that has a region under `min_size` at either end."""
    if min_size > 1:
        keys = np.empty(len(graph.rank) + 1, np.int64)  # only the part that is written costs memory
        keys = keys[: _around_small(graph, forest, min_size, keys)]
        keys.sort()
        _merge_small(graph, keys, min_size, forest)


def number(parent: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    """Label the forest's trees from 1 in order of first appearance, and 0 outside the mask."""
    labels = np.zeros(len(parent), np.int32)
    _number(parent, np.zeros(0, bool) if mask is None else mask.flatten(), labels)
    return labels


@loop
def find(parent: np.ndarray, v: int) -> int:
    """The root of v's tree. Nearly every path is at most two steps, which need no branch."""
    root = parent[parent[np.uint32(v)]]
    while parent[root] != root:
        parent[root] = parent[parent[root]]
        root = parent[root]
    parent[np.uint32(v)] = root
    return root


@loop
def _unite(forest: Forest, a: int, b: int, inner: int) -> None:
    size_a, size_b = forest.roots[a, SIZE], forest.roots[b, SIZE]
    big, small = (a, b) if size_a >= size_b else (b, a)
    forest.parent[small] = big
    forest.roots[big, SIZE], forest.roots[big, INNER] = size_a + size_b, inner


@kernel
def _deal(rank: np.ndarray, shift: int, edges: np.ndarray) -> np.ndarray:
    """Put the edge ids in order of band, and return where each band stops. Band 0 is weight 0 alone."""
    up = (1 << shift) - 1
    places = np.zeros((ABSENT >> shift) + 2, np.uint32)
    for r in rank:
        places[np.uint32(((r + up) >> shift) + 1)] += 1
    for band in range(1, len(places)):
        places[band] += places[band - 1]
    for e in range(len(rank)):
        home = np.uint32((rank[e] + up) >> shift)
        edges[places[home]] = e
        places[home] += 1
    return places[:-2].astype(np.int64)  # the last band holds the ABSENT edges


@loop
def _between_regions(graph: Graph, edges: np.ndarray, parent: np.ndarray, keys: np.ndarray) -> int:
    """Keep the edges whose ends are not plainly in one region. A branch here would be mispredicted."""
    count = 0
    for i in range(len(edges)):
        u, v = ends(graph, edges[min(i + 2 * AHEAD, len(edges) - 1)])
        prefetch(parent, u)
        prefetch(parent, v)
        u, v = ends(graph, edges[i])
        keys[count] = edges[i]
        count += parent[parent[parent[np.uint32(u)]]] != parent[parent[parent[np.uint32(v)]]]
    for i in range(count):
        prefetch(graph.rank, keys[min(i + 2 * AHEAD, count - 1)] & LOW)
        keys[i] |= np.int64(graph.rank[np.uint32(keys[i])]) << 32
    return count


@loop
def _look_ahead(graph: Graph, keys: np.ndarray, i: int, forest: Forest) -> None:
    for v in ends(graph, keys[min(i + 2 * AHEAD, len(keys) - 1)] & LOW):
        prefetch(forest.parent, v)
    for v in ends(graph, keys[min(i + AHEAD, len(keys) - 1)] & LOW):
        above = np.int64(forest.parent[np.uint32(v)])
        prefetch(forest.parent, above)
        prefetch(forest.roots, 2 * above)


@loop
def merge_sorted(graph: Graph, keys: np.ndarray, scale: float, forest: Forest) -> None:
    """Algorithm K on edges that are already in order."""
    parent, roots = forest
    for i in range(len(keys)):
        _look_ahead(graph, keys, i, forest)
        u, v = ends(graph, keys[i] & LOW)
        a, b = find(parent, u), find(parent, v)
        if a != b:
            limit_a = weight(graph, roots[a, INNER]) + scale / roots[a, SIZE]
            limit_b = weight(graph, roots[b, INNER]) + scale / roots[b, SIZE]
            if weight(graph, keys[i] >> 32) <= min(limit_a, limit_b):
                _unite(forest, a, b, keys[i] >> 32)


@loop
def _around_small(graph: Graph, forest: Forest, min_size: int, keys: np.ndarray) -> int:
    parent, roots = forest
    for v in range(len(parent)):
        find(parent, v)
    count = 0
    for v in range(len(parent)):
        if roots[parent[v], SIZE] < min_size:
            for i in range(degree(graph, v)):
                u, e = link(graph, v, i)
                if graph.rank[e] != ABSENT:
                    keys[count] = np.int64(graph.rank[e]) << 32 | e
                    # An edge between two small regions is taken once, from its lower end.
                    count += (parent[u] != parent[v]) & ((u > v) | (roots[parent[u], SIZE] >= min_size))
    return count


@loop
def _merge_small(graph: Graph, keys: np.ndarray, min_size: int, forest: Forest) -> None:
    parent, roots = forest
    for i in range(len(keys)):
        _look_ahead(graph, keys, i, forest)
        u, v = ends(graph, keys[i] & LOW)
        a, b = find(parent, u), find(parent, v)
        if (a != b) & (min(roots[a, SIZE], roots[b, SIZE]) < min_size):
            _unite(forest, a, b, 0)


@loop
def _number(parent: np.ndarray, mask: np.ndarray, labels: np.ndarray) -> None:
    count = 0
    for v in range(len(parent)):
        if len(mask) == 0 or mask[v]:
            root = find(parent, v)
            if labels[root] == 0:
                count += 1
                labels[root] = count
            labels[v] = labels[root]
