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
    members, C = [seed], Region()
    Q1, via = search.heap(), {}  # the frontier, and the member that each of its nodes is nearest to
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
    """Grow one region from `seed`.

    Parameters
    ----------
    G : networkx graph
    seed : node
    scale : float
        The paper's k.

    Returns
    -------
    steps : iterator of Step

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Figure 2.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> [(step.edge, step.accepted) for step in grow_steps(G, 2, scale=5)]
    [((2, 2), True), ((2, 1), False)]
    """
    if seed not in G:
        raise ValueError(f"the seed {seed!r} is not a node of the graph")
    yield from _grow(Search(G, scale), seed)


def prim2_steps(G: nx.Graph, *, scale: float, heap: type[MinHeap] = BinaryHeap) -> Iterator[Step]:
    """Seed each region at the free node with the lightest edge.

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's k.
    heap : subclass of networkx's MinHeap
        The class of the queue Q1.

    Returns
    -------
    steps : iterator of Step

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> [step.edge for step in prim2_steps(G, scale=5)]
    [(0, 0), (0, 1), (1, 2)]
    """
    search = Search(G, scale, heap)
    for seed in search.Q2:
        if seed in search.free:
            yield from _grow(search, seed)


def prim1_steps(G: nx.Graph, *, scale: float) -> Iterator[Step]:
    """Seed at the free node with the lightest edge to a finished region, or else as P2 does.

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's k.

    Returns
    -------
    steps : iterator of Step

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.1.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> [step.edge[0] for step in prim1_steps(G, scale=1) if not step.sides]
    [0, 1, 2]
    """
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
    """The one region that grows from `seed`.

    Parameters
    ----------
    G : networkx graph
    seed : node
    scale : float
        The paper's k.

    Returns
    -------
    region : set of nodes

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Figure 2.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> grow(G, 0, scale=5), grow(G, 2, scale=5)
    ({0, 1, 2}, {2})
    """
    return {step.edge[1] for step in grow_steps(G, seed, scale=scale) if step.accepted}


def prim2(G: nx.Graph, *, scale: float, min_size: int = 1) -> Parts:
    """Algorithm P2's regions, as a list of node sets.

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's k.
    min_size : int
        Afterwards, smaller regions are merged across their lightest edges.

    Returns
    -------
    parts : list of sets of nodes

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> prim2(G, scale=5)
    [{0, 1, 2}]
    """
    return partition(G, prim2_steps(G, scale=scale), min_size=min_size)


def prim1(G: nx.Graph, *, scale: float, min_size: int = 1) -> Parts:
    """Algorithm P1's regions, as a list of node sets.

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's k.
    min_size : int
        Afterwards, smaller regions are merged across their lightest edges.

    Returns
    -------
    parts : list of sets of nodes

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.1.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> prim1(G, scale=4)
    [{0, 1, 2}]
    """
    return partition(G, prim1_steps(G, scale=scale), min_size=min_size)
