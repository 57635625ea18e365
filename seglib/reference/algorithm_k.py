"""Algorithm K: Kruskal's spanning tree, with a test that lets a region refuse an edge."""

from collections.abc import Iterator

import networkx as nx

from ..checks import non_negative
from .steps import Parts, Region, Step, partition, weighted_edges


def kruskal_steps(G: nx.Graph, *, scale: float) -> Iterator[Step]:
    """Test each edge between two regions, lightest first."""
    non_negative("scale", scale)
    edges = weighted_edges(G)
    forest = nx.utils.UnionFind(G)
    regions = {v: Region() for v in G}
    for u, v, w in edges:
        if forest[u] == forest[v]:
            continue
        A, B = regions[forest[u]], regions[forest[v]]
        threshold = min(A.threshold(scale), B.threshold(scale))
        if w <= threshold:
            forest.union(u, v)
            regions[forest[u]] = Region(w, A.size + B.size)
            yield Step((u, v), w, (A, B), threshold, accepted=True)
        else:
            yield Step((u, v), w, (A, B), threshold, accepted=False)


def kruskal(G: nx.Graph, *, scale: float, min_size: int = 1) -> Parts:
    """Algorithm K's regions, as a list of node sets.

    >>> G = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": 9})])
    >>> kruskal(G, scale=5) == [{"a", "b"}, {"c"}]
    True
    """
    return partition(G, kruskal_steps(G, scale=scale), min_size=min_size)
