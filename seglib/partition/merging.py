"""Algorithm K's kernel, and the `min_size` pass that follows K, P2 and P1.

Both work on a union-find forest: `parent` for each vertex, and `size` for each root.
"""

from typing import NamedTuple

import numpy as np

from ..graph.model import ABSENT, Graph, degree, ends, link, weight
from ..jit import in_threads, loop, prefetch

LOW = 0xFFFFFFFF  # a key is rank << 32 | id
AHEAD = 16  # how many edges early a vertex is asked for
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
    shift = 20 if n < 2**20 else 18  # 8 or 32 bands for each doubling of the weight
    cuts = np.linspace(0, len(graph.rank), 3 if n > 2**16 else 2).astype(int)
    counts = np.zeros((len(cuts) - 1, (ABSENT >> shift) + 1), np.int64)
    in_threads(lambda i: _count(graph.rank[cuts[i] : cuts[i + 1]], shift, counts[i]), range(len(counts)))
    stops = counts.T.cumsum().reshape(-1, len(counts)).T
    places, edges = np.ascontiguousarray(stops - counts), np.empty(len(graph.rank), np.uint32)
    in_threads(
        lambda i: _deal(graph.rank[cuts[i] : cuts[i + 1]], cuts[i], shift, places[i], edges),
        range(len(counts)),
    )
    stops = stops[-1, :-1]  # the last band holds the ABSENT edges
    stops = stops[np.diff(stops // 2048, append=len(edges) + 1) > 0]  # thin bands go together
    keys = np.empty(np.diff(stops, prepend=0).max(), np.int64)
    forest = Forest.singletons(n)
    for start, stop in zip([0, *stops.tolist()], stops.tolist()):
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


@loop
def _count(rank: np.ndarray, shift: int, counts: np.ndarray) -> None:
    for r in rank:
        counts[np.uint32(r >> shift)] += 1


@loop
def _deal(rank: np.ndarray, first: int, shift: int, places: np.ndarray, edges: np.ndarray) -> None:
    for e in range(len(rank)):
        band = np.uint32(rank[e] >> shift)
        edges[np.uint64(places[band])] = first + e
        places[band] += 1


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
