"""Algorithm K's kernel."""

import numpy as np

from ...graph.edges import Graph, ends, unpack, weight
from ...jit import loop
from .batches import batches
from .forest import INNER, SIZE, Forest, find, look_ahead, unite


def merge(graph: Graph, n: int, scale: float) -> Forest:
    """Algorithm K."""
    forest = Forest.singletons(n)
    _join_equal(graph, forest)
    if scale > 0:  # or else no limit ever rises above 0
        for keys in batches(graph, forest, n + 1):
            merge_sorted(graph, keys, scale, forest)
    return forest


@loop
def merge_sorted(graph: Graph, keys: np.ndarray, scale: float, forest: Forest) -> None:
    """Algorithm K on edges that are already in order."""
    parent, roots = forest
    for i in range(len(keys)):
        look_ahead(graph, keys, i, forest)
        rank, edge = unpack(keys[i])
        u, v = ends(graph, edge)
        a, b = find(parent, u), find(parent, v)
        if a != b:
            limit_a = weight(graph, roots[a, INNER]) + scale / roots[a, SIZE]
            limit_b = weight(graph, roots[b, INNER]) + scale / roots[b, SIZE]
            if weight(graph, rank) <= min(limit_a, limit_b):
                unite(forest, a, b, rank)


@loop
def _join_equal(graph: Graph, forest: Forest) -> None:
    """An edge of weight 0 is always accepted, so those need no sorting."""
    for edge in range(len(graph.rank)):
        if graph.rank[edge] == 0:
            u, v = ends(graph, edge)
            a, b = find(forest.parent, u), find(forest.parent, v)
            if a != b:
                unite(forest, a, b, 0)
