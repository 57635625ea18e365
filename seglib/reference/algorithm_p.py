"""Algorithms P2 and P1: Prim's spanning tree, stopped at the first edge that a region refuses."""

import math
from collections.abc import Generator, Iterator

import networkx as nx
from networkx.utils.heaps import BinaryHeap, MinHeap

from ..checks import non_negative
from .steps import Node, Parts, Region, Step, partition, weighted_edges


class Search:
    """What growing remembers from one region to the next. `heap` is the class of the queue Q1."""

    def __init__(self, G: nx.Graph, scale: float, heap: type[MinHeap] = BinaryHeap) -> None:
        self.scale, self.heap = non_negative("scale", scale), heap
        self.neighbours: dict[Node, dict[Node, float]] = {v: {} for v in G}
        for u, v, w in reversed(weighted_edges(G)):  # of parallel edges, the lightest is written last
            if u != v:
                self.neighbours[u][v] = self.neighbours[v][u] = w
        self.free = {v: i for i, v in enumerate(G)}  # the unassigned nodes, with their ids
        lightest = {v: min(edges.values(), default=math.inf) for v, edges in self.neighbours.items()}
        self.Q2 = sorted(G, key=lightest.__getitem__)


def _grow(search: Search, seed: Node) -> Generator[Step, None, list[Node]]:
    """Take the lightest edge out of the region C for as long as C accepts it."""
    members, C, Q1, via = [seed], Region(), search.heap(), {}
    yield Step((seed, seed), 0.0, (), math.inf, accepted=True)
    while True:
        u = members[-1]
        del search.free[u]
        for v, w in search.neighbours[u].items():
            if v in search.free and Q1.insert(v, (w, search.free[v])):
                via[v] = u  # v is new to Q1, or its key has fallen
        if not Q1:
            return members
        v, (w, _) = Q1.pop()
        threshold = C.threshold(search.scale)
        if w > threshold:
            yield Step((via[v], v), w, (C,), threshold, accepted=False)
            return members
        yield Step((via[v], v), w, (C,), threshold, accepted=True)
        members.append(v)
        C = Region(max(C.inner, w), C.size + 1)


def grow_steps(G: nx.Graph, seed: Node, *, scale: float) -> Iterator[Step]:
    """Grow one region from `seed`."""
    if seed not in G:
        raise ValueError(f"the seed {seed!r} is not a node of the graph")
    yield from _grow(Search(G, scale), seed)


def prim2_steps(G: nx.Graph, *, scale: float, heap: type[MinHeap] = BinaryHeap) -> Iterator[Step]:
    """Seed each region at the free node with the lightest edge."""
    search = Search(G, scale, heap)
    for seed in search.Q2:
        if seed in search.free:
            yield from _grow(search, seed)


def prim1_steps(G: nx.Graph, *, scale: float) -> Iterator[Step]:
    """Seed at the free node with the lightest edge to a finished region, or else as P2 does."""
    search, border = Search(G, scale), BinaryHeap()
    for seed in search.Q2:
        if seed in search.free:
            border.insert(seed, (0.0, 0))
        while border:
            seed, _ = border.pop()
            if seed in search.free:
                for u in (yield from _grow(search, seed)):
                    for v in search.neighbours[u].keys() & search.free.keys():
                        border.insert(v, (search.neighbours[u][v], search.free[v]))


def grow(G: nx.Graph, seed: Node, *, scale: float) -> set[Node]:
    """The one region that grows from `seed`."""
    return {step.edge[1] for step in grow_steps(G, seed, scale=scale) if step.accepted}


def prim2(G: nx.Graph, *, scale: float, min_size: int = 1) -> Parts:
    """Algorithm P2's regions, as a list of node sets."""
    return partition(G, prim2_steps(G, scale=scale), min_size=min_size)


def prim1(G: nx.Graph, *, scale: float, min_size: int = 1) -> Parts:
    """Algorithm P1's regions, as a list of node sets."""
    return partition(G, prim1_steps(G, scale=scale), min_size=min_size)
