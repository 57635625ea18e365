"""Regions as a union-find forest.

Casting an index to uint32 spares numba's test for a negative one.
"""

from typing import NamedTuple

import numpy as np

from ...graph.edges import Graph, ends, expect, id_of
from ...jit import loop, prefetch

AHEAD = 16  # how many edges early a vertex is asked for: about the time that memory takes to answer
SIZE, INNER = 0, 1


class Forest(NamedTuple):
    parent: np.ndarray
    roots: np.ndarray  # for each root, its region's SIZE and the rank of its Int, INNER: one read gets both

    @classmethod
    def singletons(cls, n: int) -> "Forest":
        roots = np.zeros((n, 2), np.uint32)
        roots[:, SIZE] = 1
        return cls(np.arange(n, dtype=np.uint32), roots)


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
def unite(forest: Forest, a: int, b: int, inner: int) -> None:
    """Hang the smaller of two roots under the larger."""
    size_a, size_b = forest.roots[a, SIZE], forest.roots[b, SIZE]
    big, small = (a, b) if size_a >= size_b else (b, a)
    forest.parent[small] = big
    forest.roots[big, SIZE] = size_a + size_b
    forest.roots[big, INNER] = inner


@loop
def look_ahead(graph: Graph, keys: np.ndarray, i: int, forest: Forest) -> None:
    """Start loading what later edges will need. Sorted edges lie all over the image."""
    expect(graph, id_of(keys[min(i + 3 * AHEAD, len(keys) - 1)]))
    for v in ends(graph, id_of(keys[min(i + 2 * AHEAD, len(keys) - 1)])):
        prefetch(forest.parent, v)
    for v in ends(graph, id_of(keys[min(i + AHEAD, len(keys) - 1)])):
        above = np.int64(forest.parent[np.uint32(v)])
        prefetch(forest.parent, above)
        prefetch(forest.roots, 2 * above)


def number(forest: Forest, mask: np.ndarray | None = None) -> np.ndarray:
    """Label the forest's trees from 1 in order of first appearance, and 0 outside the mask."""
    labels = np.zeros(len(forest.parent), np.int32)
    _number(forest.parent, np.zeros(0, bool) if mask is None else mask.flatten(), labels)
    return labels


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
