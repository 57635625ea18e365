"""Algorithm K: Kruskal's spanning tree, with a test that lets a region refuse an edge."""

from collections.abc import Iterator

import networkx as nx

from ..checks import non_negative
from .steps import Parts, Region, Step, partition, weighted_edges


def kruskal_steps(G: nx.Graph, *, scale: float) -> Iterator[Step]:
    """Test each edge between two regions, lightest first.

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
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> [(step.edge, step.accepted) for step in kruskal_steps(G, scale=5)]
    [((0, 1), True), ((1, 2), False)]
    """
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
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> kruskal(G, scale=5)
    [{0, 1}, {2}]
    """
    return partition(G, kruskal_steps(G, scale=scale), min_size=min_size)
