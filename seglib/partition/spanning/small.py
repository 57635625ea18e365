"""The `min_size` pass, which follows K, P2 and P1 alike."""

import numpy as np

from ...graph.edges import ABSENT, Graph, degree, ends, id_of, link, pack, sort
from ...jit import loop
from .batches import batches
from .forest import SIZE, Forest, find, look_ahead, unite


def absorb_small(graph: Graph, forest: Forest, min_size: int) -> None:
    """In edge order, merge across every edge that has a region under `min_size` at either end."""
    if min_size <= 1:
        return
    room = np.empty(len(forest.parent) // 2, np.int64)
    count = _around_small(graph, forest, min_size, room)  # there are usually few, and no sweep is needed
    for keys in [sort(room[:count])] if count >= 0 else batches(graph, forest, min_size):
        _merge_small(graph, keys, min_size, forest)


def join_marked(graph: Graph, forest: Forest, marked: np.ndarray) -> None:
    """In edge order, merge every two regions unless both hold one of the marked vertices."""
    forest.roots[:, SIZE] = 0  # so "small" comes to mean "not marked"
    _mark(forest, marked, 2)
    absorb_small(graph, forest, 2)


@loop
def _mark(forest: Forest, marked: np.ndarray, size: int) -> None:
    for v in marked:
        forest.roots[find(forest.parent, v), SIZE] = size


@loop
def _around_small(graph: Graph, forest: Forest, min_size: int, keys: np.ndarray) -> int:
    """Write the keys of the edges that leave a small region. Return their count, or -1 if they do not fit."""
    parent, roots = forest
    for v in range(len(parent)):
        find(parent, v)  # now parent[v] is v's root
    count = 0
    for v in range(len(parent)):
        if roots[parent[v], SIZE] < min_size:
            if count + degree(graph, v) > len(keys):
                return -1
            for i in range(degree(graph, v)):
                u, e = link(graph, v, i)
                if graph.rank[e] != ABSENT:
                    keys[count] = pack(graph.rank[e], e)
                    # An edge between two small regions is taken once, from its lower end.
                    count += (parent[u] != parent[v]) & ((u > v) | (roots[parent[u], SIZE] >= min_size))
    return count


@loop
def _merge_small(graph: Graph, keys: np.ndarray, min_size: int, forest: Forest) -> None:
    parent, roots = forest
    for i in range(len(keys)):
        look_ahead(graph, keys, i, forest)
        u, v = ends(graph, id_of(keys[i]))
        a, b = find(parent, u), find(parent, v)
        if (a != b) & (min(roots[a, SIZE], roots[b, SIZE]) < min_size):
            unite(forest, a, b, 0)
