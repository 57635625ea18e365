"""The one grower behind P2, P1 and `grow`.

An edge no heavier than Int is always accepted and leaves Int as it is, so the order of such edges cannot
matter. They are flooded through a plain queue, and only heavier ones wait in the heap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...graph.edges import ABSENT, Graph, degree, id_of, link, pack, unpack, weight
from ...jit import loop
from .forest import SIZE, Forest

FREE, TAKEN = ABSENT, 0
ASSIGNED, USED, BORDERING = 0, 1, 2


class Growth(NamedTuple):
    """What is kept from one region to the next."""

    key: np.ndarray  # for each vertex: FREE, TAKEN by a region, or the rank of the lightest edge to it
    members: np.ndarray  # vertices in the order they joined
    heaps: np.ndarray  # of pack(rank, vertex): P1's border of finished regions, then the frontier
    counters: np.ndarray  # vertices ASSIGNED, seeds USED, and entries BORDERING
    p1: bool

    @classmethod
    def start(cls, graph: Graph, n: int, p1: bool = False) -> "Growth":
        heaps = np.empty(len(graph.rank) + 2, np.int64)  # no edge is in both heaps, or twice in one
        return cls(np.full(n, FREE, np.uint32), np.empty(n + 1, np.uint32), heaps, np.zeros(3, int), p1)


def grow_one(graph: Graph, n: int, seed: int, scale: float) -> np.ndarray:
    """The vertices of the region that grows from `seed`."""
    growth = Growth.start(graph, n)
    _grow_regions(graph, np.array([seed], np.int64), scale, growth, Forest.singletons(n), 1)
    return growth.members[: growth.counters[ASSIGNED]]


def grow_each(graph: Graph, n: int, scale: float, p1: bool) -> Iterator[np.ndarray]:
    """The vertices of each region of P2 or P1, grown only when asked for."""
    growth = Growth.start(graph, n, p1)
    forest = Forest.singletons(n)
    seeds = _seeds(graph, n)
    while (start := growth.counters[ASSIGNED]) < n:
        _grow_regions(graph, seeds, scale, growth, forest, 1)
        yield growth.members[start : growth.counters[ASSIGNED]]


def grow_all(graph: Graph, n: int, scale: float, p1: bool) -> Forest:
    """P2 or P1, to the end."""
    forest = Forest.singletons(n)
    _grow_regions(graph, _seeds(graph, n), scale, Growth.start(graph, n, p1), forest, n)
    return forest


def _seeds(graph: Graph, n: int) -> np.ndarray:
    """The paper's Q2: every vertex, in order of its lightest edge."""
    seeds = np.empty(n, np.int64)
    _lightest_edges(graph, seeds)
    seeds.sort()
    return seeds


@loop
def _lightest_edges(graph: Graph, seeds: np.ndarray) -> None:
    for v in range(len(seeds)):
        least = np.uint32(ABSENT)
        for i in range(degree(graph, v)):
            least = min(least, graph.rank[link(graph, v, i)[1]])
        seeds[v] = pack(least, v)  # type: ignore[type-var]


@loop
def push(heap: np.ndarray, size: int, entry: int) -> int:
    """Add to a binary heap that starts at index 1, and return its new size."""
    i = size + 1
    while i > 1 and heap[i >> 1] > entry:
        heap[i] = heap[i >> 1]
        i >>= 1
    heap[i] = entry
    return size + 1


@loop
def pop(heap: np.ndarray, size: int) -> int:
    """Remove heap[1]. Its hole sinks to the bottom without a branch, and the last entry fills it."""
    i = 1
    while 2 * i < size:
        child = 2 * i + (heap[2 * i + 1] < heap[2 * i])
        heap[i] = heap[child]
        i = child
    push(heap, i - 1, heap[size])
    return size - 1


@loop
def _grow_regions(
    graph: Graph, seeds: np.ndarray, scale: float, growth: Growth, forest: Forest, limit: int
) -> None:
    """Seed and grow up to `limit` more regions."""
    key, members, heaps, counters, p1 = growth
    border = heaps  # its first `bordering` entries; each region's frontier uses the room after them
    assigned, used, bordering = counters[ASSIGNED], counters[USED], counters[BORDERING]
    for _ in range(limit):
        if assigned == len(key):
            break
        while bordering and key[id_of(border[1])] == TAKEN:
            bordering = pop(border, bordering)
        while not bordering and key[id_of(seeds[used])] == TAKEN:
            used += 1
        seed = id_of(border[1] if bordering else seeds[used])

        frontier = heaps[bordering:]
        size, waiting = _grow(graph, seed, scale, key, members[assigned:], frontier)
        for v in members[assigned : assigned + size]:
            forest.parent[v] = seed
        forest.roots[seed, SIZE] = size
        assigned += size

        for entry in frontier[1 : waiting + 1]:  # the next region starts with a fresh frontier
            rank, v = unpack(entry)
            if key[v] == rank:
                key[v] = FREE
                if p1:
                    bordering = push(border, bordering, entry)
    counters[ASSIGNED], counters[USED], counters[BORDERING] = assigned, used, bordering


@loop
def _grow(
    graph: Graph, seed: int, scale: float, key: np.ndarray, members: np.ndarray, frontier: np.ndarray
) -> tuple[int, int]:
    """Grow one region into `members`. Return its size, and that of the heap `frontier` when it stopped."""
    size = flooded = waiting = 0
    inner, newcomer = 0, seed
    while True:
        members[size] = newcomer
        key[newcomer] = TAKEN
        size += 1
        while flooded < size:
            v = np.int64(members[flooded])
            flooded += 1
            for i in range(degree(graph, v)):
                u, e = link(graph, v, i)
                rank = graph.rank[e]
                if rank != ABSENT and rank < key[u]:
                    if rank <= inner:
                        members[size] = u
                        key[u] = TAKEN
                        size += 1
                    else:
                        key[u] = rank
                        waiting = push(frontier, waiting, pack(rank, u))
        while waiting and key[id_of(frontier[1])] == TAKEN:
            waiting = pop(frontier, waiting)
        if not waiting:
            return size, waiting
        lightest, newcomer = unpack(frontier[1])
        if weight(graph, lightest) > weight(graph, inner) + scale / size:
            return size, waiting
        inner = lightest
