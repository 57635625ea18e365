"""Algorithm K's kernel. `merge_sorted` is the algorithm, and the rest spares it most of the sorting."""

from itertools import pairwise

import numpy as np

from ...graph.edges import ABSENT, Graph, ends, pack, sorted_keys, unpack, weight
from ...jit import helper, kernel, loop, prefetch
from .forest import AHEAD, INNER, SIZE, Forest, find, look_ahead, unite

BATCH = 2048  # the fewest edges that are worth a call to sort
FEW_EDGES = 4 * BATCH  # too few edges to be worth dealing into bands
ZEROS = 16 * BATCH  # edges of weight 0 taken at a time, so that their keys need little memory
# A band is the ranks that agree but for their last bits. Dropping 20 bits leaves 8 bands for each doubling
# of the weight. From a megapixel on, 32 bands pay, as they keep each sort within the cache.
COARSE_SHIFT, FINE_SHIFT = 20, 18
MEGAPIXEL = 2**20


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


def merge(graph: Graph, n: int, scale: float) -> Forest:
    """Algorithm K. Edges are dealt into bands of weight, and each band is sorted only when its turn comes.

    By then most of its edges lie inside a region, and those are dropped unsorted.
    """
    forest = Forest.singletons(n)
    if len(graph.rank) <= FEW_EDGES:
        merge_sorted(graph, sorted_keys(graph), scale, forest)
        return forest
    edges = np.empty(len(graph.rank), np.uint32)
    stops = _deal(graph.rank, COARSE_SHIFT if n < MEGAPIXEL else FINE_SHIFT, edges)

    zeros = edges[: stops[0]]  # these need no sorting, and their keys are their ids
    for start in range(0, len(zeros), ZEROS):
        merge_sorted(graph, zeros[start : start + ZEROS].astype(np.int64), scale, forest)

    ends_a_batch = np.diff(stops // BATCH, append=len(edges)) > 0  # thin bands go together
    stops = np.append(stops[0], stops[ends_a_batch])
    keys = np.empty(np.diff(stops).max(), np.int64)
    for start, stop in pairwise(stops.tolist()):
        between = keys[: _between_regions(graph, edges[start:stop], forest.parent, keys)]
        between.sort()
        merge_sorted(graph, between, scale, forest)
    return forest


@kernel
def _deal(rank: np.ndarray, shift: int, edges: np.ndarray) -> np.ndarray:
    """Put the edge ids in order of band, and return where each band stops. Band 0 is weight 0 alone."""
    round_up = (1 << shift) - 1
    places = np.zeros((ABSENT >> shift) + 2, np.uint32)
    for r in rank:
        places[np.uint32(((r + round_up) >> shift) + 1)] += 1
    for band in range(1, len(places)):
        places[band] += places[band - 1]
    for e in range(len(rank)):
        home = np.uint32((rank[e] + round_up) >> shift)
        edges[places[home]] = e
        places[home] += 1
    return places[:-2].astype(np.int64)  # the last band holds the ABSENT edges


@helper
def _ancestor(parent: np.ndarray, v: int) -> int:
    """Three steps up: nearly always the root, and found without the branch that `find` needs."""
    return parent[parent[parent[np.uint32(v)]]]


@loop
def _between_regions(graph: Graph, edges: np.ndarray, parent: np.ndarray, keys: np.ndarray) -> int:
    """Write the keys of the edges whose ends are not plainly in one region, and return their count."""
    count = 0
    for i in range(len(edges)):
        u, v = ends(graph, edges[min(i + 2 * AHEAD, len(edges) - 1)])
        prefetch(parent, u)
        prefetch(parent, v)
        u, v = ends(graph, edges[i])
        keys[count] = edges[i]  # always written and sometimes kept: a branch would be mispredicted
        count += _ancestor(parent, u) != _ancestor(parent, v)
    for i in range(count):
        prefetch(graph.rank, keys[min(i + 2 * AHEAD, count - 1)])
        keys[i] = pack(graph.rank[np.uint32(keys[i])], keys[i])
    return count
