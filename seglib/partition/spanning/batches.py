"""A graph's edges in order, a batch at a time, less most of those that can no longer join two regions.

Sorted edges lie all over the image, and each costs a wait for memory. So a sweep in raster order picks out
the next batch, and drops an edge unsorted if its two ends are already in one region. On a large graph, a
second thread sweeps while the first merges. Its view is stale, but regions only grow, so it drops no edge
that matters.
"""

from collections.abc import Iterator

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...graph.edges import ABSENT, MANY_EDGES, Graph, ends, id_of, pack, sort, sorted_keys, unpack
from ...image.sampling import spread_evenly
from ...jit import helper, loop, one_ahead
from .forest import SIZE, Forest

FEW_EDGES = 16_000  # so few are sorted all at once
SHARE = 0.25  # edges in a batch, for each vertex: smaller batches drop more edges, but need more sweeps
SAMPLE = 2048  # edges that stand for all, to guess where a batch should stop
CHUNK = 2**18  # edges swept in one call
LAST = int(pack(ABSENT, 0))  # no edge has so great a key


def batches(graph: Graph, forest: Forest, under: int) -> Iterator[np.ndarray]:
    """Sorted keys. They include every edge that, at its turn, leaves a region whose size is `under` that."""
    if len(graph.rank) <= FEW_EDGES:
        yield sorted_keys(graph)
        return
    sweeps = _sweeps(graph, forest, under)
    for keys in one_ahead(sweeps) if len(graph.rank) >= MANY_EDGES else sweeps:
        yield keys
        _shorten_paths(forest.parent)


def _sweeps(graph: Graph, forest: Forest, under: int) -> Iterator[np.ndarray]:
    count = len(graph.rank)
    sample = sorted_keys(graph, spread_evenly(SAMPLE, count))
    wanted = max(round(SAMPLE * SHARE * len(forest.parent) / count), SAMPLE // 64)
    low = 0
    while low < LAST:
        high = _stop(graph, forest, under, sample[sample >= low], wanted)
        keys, size = np.empty(wanted * count // SAMPLE * 5 // 4 + CHUNK, np.int64), 0
        for start in range(0, count, CHUNK):
            if size + CHUNK > len(keys):  # the sample misled
                keys = np.resize(keys, 2 * len(keys))
            size += _sweep(graph, forest, under, start, low, high, keys[size:])
        yield sort(keys[:size])
        low = high


@helper
def _ancestor(parent: np.ndarray, v: int) -> int:
    """Two steps up: nearly always the root. Unlike `find`, it has no branch and writes nothing."""
    return parent[parent[np.uint32(v)]]


@helper
def _may_join(graph: Graph, forest: Forest, under: int, edge: int) -> bool:
    u, v = ends(graph, edge)
    a, b = _ancestor(forest.parent, u), _ancestor(forest.parent, v)
    if under > len(forest.parent):  # every region is, so spare the reading of sizes
        return a != b
    return (a != b) & (min(forest.roots[a, SIZE], forest.roots[b, SIZE]) < under)


@loop
def _stop(graph: Graph, forest: Forest, under: int, sample: np.ndarray, wanted: int) -> int:
    """The key below which the sample has `wanted` edges that may join two regions."""
    for key in sample:
        wanted -= key < LAST and _may_join(graph, forest, under, id_of(key))
        if wanted == 0:
            return key + 1
    return LAST


@loop
def _sweep(
    graph: Graph, forest: Forest, under: int, start: int, low: int, high: int, keys: np.ndarray
) -> int:
    """Write one chunk's keys from `low` to just under `high` that may join two regions, and count them."""
    count = 0
    for first in range(start, min(start + CHUNK, len(graph.rank)), 64):
        hits = _within(graph.rank[first : first + 64], unpack(low)[0], unpack(high - 1)[0])
        while hits:
            edge = first + trailing_zeros(hits)
            hits &= hits - 1
            key = pack(graph.rank[np.uint32(edge)], edge)
            keys[np.uint32(count)] = key  # always written and sometimes kept: a branch would be mispredicted
            count += (low <= key) & (key < high) & _may_join(graph, forest, under, edge)
    return count


@helper
def _within(ranks: np.ndarray, least: int, most: int) -> np.int64:
    """Bit i is set if ranks[i] is in that range. The processor tests eight at once."""
    bits = np.int64(0)
    for i in range(len(ranks)):
        bits |= (np.uint32(ranks[i] - least) <= np.uint32(most - least)) << i
    return bits


@loop
def _shorten_paths(parent: np.ndarray) -> None:
    for v in range(len(parent)):
        parent[v] = parent[_ancestor(parent, v)]
