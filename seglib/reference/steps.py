"""What the algorithms yield, and the partition that a run of steps leaves."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import networkx as nx

from ..checks import non_negative, whole

Node = Hashable
Parts = list[set[Node]]


class Region(NamedTuple):
    """All that the merge test knows of a region C."""

    inner: float = 0.0  # Int(C)
    size: int = 1  # |C|

    def threshold(self, scale: float) -> float:
        """Int(C) + τ(C): the heaviest edge that C would accept."""
        return self.inner + scale / self.size


class Step(NamedTuple):
    """One edge tested against the regions in `sides`. Planting a seed is the edge (s, s), with no sides."""

    edge: tuple[Node, Node]
    weight: float
    sides: tuple[Region, ...]
    threshold: float
    accepted: bool


def weighted_edges(G: nx.Graph) -> list[tuple[Node, Node, float]]:
    """The edges as (u, v, weight), lightest first."""
    if not isinstance(G, nx.Graph) or G.is_directed():
        raise TypeError(f"expected an undirected networkx graph, not a {type(G).__name__}")
    edges = G.edges(data="weight", default=1)
    checked = [(u, v, non_negative(f"the weight of edge {u, v}", w)) for u, v, w in edges]
    return sorted(checked, key=lambda edge: edge[2])


def partition(G: nx.Graph, steps: Iterable[Step], *, min_size: int = 1) -> Parts:
    """The regions that the accepted edges connect, in the graph's node order.

    Then, lightest first, each edge with a region under `min_size` at either end merges its two regions.

    Parameters
    ----------
    G : networkx graph
    steps : iterable of Step
    min_size : int
        Afterwards, smaller regions are merged across their lightest edges.

    Returns
    -------
    parts : list of sets of nodes

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> partition(nx.path_graph(3), [Step((0, 1), 1, (), 5, accepted=True)])
    [{0, 1}, {2}]
    """
    whole("min_size", min_size)
    forest = nx.utils.UnionFind()
    for step in steps:
        if step.accepted:
            forest.union(*step.edge)
    for u, v, _ in weighted_edges(G):
        a, b = forest[u], forest[v]
        if min(forest.weights[a], forest.weights[b]) < min_size:
            forest.union(a, b)
    return list(nx.utils.groups({v: forest[v] for v in G}).values())
