"""The one grower behind P2, P1 and `grow`.

An edge no heavier than Int is always accepted and leaves Int as it is, so the order of such edges cannot
matter. They are flooded through a plain queue, and only heavier ones wait in the heap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...graph.edges import ABSENT, Graph, degree, id_of, link, pack, sort, unpack, weight
from ...jit import helper, loop
from .forest import SIZE, Forest

FREE, TAKEN = ABSENT, 0
SPELL = 2**19  # vertices flooded in one call of the kernel; between calls, Python can notice Ctrl-C

# The counters. The first three are places in `members`: the end of the finished regions, of the vertices
# whose neighbours were looked at, and of all that have joined.
ASSIGNED, FLOODED, JOINED = 0, 1, 2
USED = 3  # seeds
BORDERING, WAITING = 4, 5  # entries in the two heaps
INNER = 6  # the rank of the growing region's Int


class Growth(NamedTuple):
    """All that is needed to go on growing."""

    key: np.ndarray  # for each vertex: FREE, TAKEN by a region, or the rank of the lightest edge to it
    members: np.ndarray  # vertices in the order they joined
    heaps: np.ndarray  # of pack(rank, vertex): P1's border of finished regions, then the frontier
    counters: np.ndarray
    gap: np.ndarray  # for each vertex, the rank of its lightest edge to a finished region. Empty for P2

    @classmethod
    def start(cls, graph: Graph, n: int, p1: bool = False) -> "Growth":
        heaps = np.empty(len(graph.rank) + 2, np.int64)  # no edge is in both heaps, or twice in one
        key, gap = np.full(n, FREE, np.uint32), np.full(n if p1 else 0, ABSENT, np.uint32)
        return cls(key, np.empty(n + 1, np.uint32), heaps, np.zeros(7, int), gap)


def grow_one(graph: Graph, n: int, seed: int, scale: float) -> np.ndarray:
    """The vertices of the region that grows from `seed`."""
    growth = Growth.start(graph, n)
    _grow_until(1, graph, np.array([seed], np.uint32), scale, growth, Forest.singletons(n))
    return growth.members[: growth.counters[ASSIGNED]]


def grow_each(graph: Graph, n: int, scale: float, p1: bool) -> Iterator[np.ndarray]:
    """The vertices of each region of P2 or P1, grown only when asked for."""
    growth = Growth.start(graph, n, p1)
    forest = Forest.singletons(n)
    seeds = _seeds(graph, n)
    while (start := growth.counters[ASSIGNED]) < n:
        _grow_until(start + 1, graph, seeds, scale, growth, forest)
        yield growth.members[start : growth.counters[ASSIGNED]]


def grow_all(graph: Graph, n: int, scale: float, p1: bool) -> Forest:
    """P2 or P1, to the end."""
    forest = Forest.singletons(n)
    _grow_until(n, graph, _seeds(graph, n), scale, Growth.start(graph, n, p1), forest)
    return forest


def _grow_until(
    goal: int, graph: Graph, seeds: np.ndarray, scale: float, growth: Growth, forest: Forest
) -> None:
    """Go on until the finished regions hold at least `goal` vertices."""
    while growth.counters[ASSIGNED] < goal:
        _grow_a_spell(goal, growth.counters[FLOODED] + SPELL, graph, seeds, scale, growth, forest)


def _seeds(graph: Graph, n: int) -> np.ndarray:
    """The paper's Q2: every vertex, in order of its lightest edge."""
    seeds = np.empty(n, np.int64)
    _lightest_edges(graph, seeds)
    return sort(seeds).astype(np.uint32)  # which drops the ranks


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
def _grow_a_spell(
    goal: int, pause: int, graph: Graph, seeds: np.ndarray, scale: float, growth: Growth, forest: Forest
) -> None:
    counters = growth.counters
    while counters[ASSIGNED] < goal and counters[FLOODED] < pause:
        if counters[JOINED] == counters[ASSIGNED]:
            _plant(seeds, growth)
        if _grow(graph, scale, growth, pause):
            _finish(growth, forest)


@helper
def _plant(seeds: np.ndarray, growth: Growth) -> None:
    """Begin a region: P1's beside a finished one if it can, and otherwise at the next free seed."""
    key, members, border, counters, _ = growth
    while counters[BORDERING] and key[id_of(border[1])] == TAKEN:
        counters[BORDERING] = pop(border, counters[BORDERING])
    while not counters[BORDERING] and key[seeds[counters[USED]]] == TAKEN:
        counters[USED] += 1
    seed = id_of(border[1]) if counters[BORDERING] else seeds[counters[USED]]
    members[counters[JOINED]] = seed
    key[seed] = TAKEN
    counters[JOINED] += 1
    counters[WAITING] = counters[INNER] = 0


@loop
def _grow(graph: Graph, scale: float, growth: Growth, pause: int) -> bool:
    """Grow the open region. Return True when it stops, or False once `pause` vertices are flooded."""
    key, members, heaps, counters, _ = growth
    frontier = heaps[counters[BORDERING] :]
    flooded, joined = counters[FLOODED], counters[JOINED]
    waiting, inner = counters[WAITING], counters[INNER]
    while flooded < min(joined, pause):
        v = np.int64(members[flooded])
        flooded += 1
        for i in range(degree(graph, v)):
            u, e = link(graph, v, i)
            rank = graph.rank[e]
            if rank != ABSENT and rank < key[u]:
                if rank <= inner:
                    members[joined] = u
                    key[u] = TAKEN
                    joined += 1
                else:
                    key[u] = rank
                    waiting = push(frontier, waiting, pack(rank, u))
        if flooded < joined:
            continue
        while waiting and key[id_of(frontier[1])] == TAKEN:
            waiting = pop(frontier, waiting)
        lightest, newcomer = unpack(frontier[1])
        size = joined - counters[ASSIGNED]
        if waiting and weight(graph, lightest) <= weight(graph, inner) + scale / size:
            members[joined] = newcomer
            key[newcomer] = TAKEN
            joined += 1
            inner = lightest
    counters[FLOODED], counters[JOINED] = flooded, joined
    counters[WAITING], counters[INNER] = waiting, inner
    return flooded == joined


@helper
def _finish(growth: Growth, forest: Forest) -> None:
    """Put the region in the forest, and clear its frontier, so that the next starts with a fresh one."""
    key, members, heaps, counters, gap = growth
    region = members[counters[ASSIGNED] : counters[JOINED]]
    for v in region:
        forest.parent[v] = region[0]
    forest.roots[region[0], SIZE] = len(region)
    counters[ASSIGNED] = counters[JOINED]

    frontier = heaps[counters[BORDERING] :]
    for entry in frontier[1 : counters[WAITING] + 1]:
        rank, v = unpack(entry)
        if key[v] == rank:
            key[v] = FREE
            if len(gap) and rank < gap[v]:
                gap[v] = rank
                counters[BORDERING] = push(heaps, counters[BORDERING], entry)
