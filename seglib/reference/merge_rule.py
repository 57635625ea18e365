"""Paper 2's rule for merging pixels into chunks, as printed. It is near Algorithm K, but not the same.

                  Algorithm K                       this rule
    inside A      heaviest edge of A's least tree   In(A): the heaviest of all A's edges
    between       the edge in hand                  Out(A, B): the lightest edge between them
    weights       fixed, between pixels             between the regions' mean intensities
    order         lightest first, once              any, until nothing more merges

The paper defines In and Out on edges, and also labels edges by means. `intensity` chooses between the two.
"""

from collections.abc import Iterable, Iterator, Mapping

import networkx as nx

from ..checks import non_negative
from .steps import Node, Parts, Region, Step, partition, weighted_edges


def chunk_steps(
    G: nx.Graph,
    *,
    scale: float,
    intensity: Mapping[Node, float] | None = None,
    order: Iterable[tuple[Node, Node]] | None = None,
) -> Iterator[Step]:
    """Go through the edges again and again, and merge two chunks when Out ≤ min(In + α/size).

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's α.
    intensity : mapping from node to float, optional
        If given, each edge between two chunks weighs the difference of their means, and keeps that weight
        once they merge. If not, edges keep the weights that G gives them.
    order : iterable of edges, optional
        The default is lightest first.

    Returns
    -------
    steps : iterator of Step

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Section 4.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 1})])
    >>> [(step.weight, step.accepted) for step in chunk_steps(G, scale=4, intensity={0: 0, 1: 4, 2: 5})]
    [(1.0, True), (4.5, False), (4.5, False)]
    """
    non_negative("scale", scale)
    lightest_first = weighted_edges(G)
    between: dict[Node, dict[Node, list[float]]] = {v: {} for v in G}  # the weights from chunk to chunk
    for u, v, w in lightest_first:
        between[v][u] = between[u].setdefault(v, [])
        between[u][v].append(w)
    edges = [(u, v) for u, v, _ in lightest_first] if order is None else list(order)
    forest = nx.utils.UnionFind(G)
    chunks = {v: Region() for v in G}
    total = dict(intensity or {})

    merging = True
    while merging:
        merging = False
        for u, v in edges:
            a, b = forest[u], forest[v]
            if a == b:
                continue
            A, B = chunks[a], chunks[b]
            weights = [abs(total[a] / A.size - total[b] / B.size)] if intensity else between[a][b]
            out = min(weights)
            threshold = min(A.threshold(scale), B.threshold(scale))
            yield Step((u, v), out, (A, B), threshold, accepted=out <= threshold)
            if out <= threshold:
                merging = True
                forest.union(a, b)
                kept, gone = (a, b) if forest[a] == a else (b, a)
                chunks[kept] = Region(max(A.inner, B.inner, *weights), A.size + B.size)
                if intensity:
                    total[kept] += total[gone]
                else:
                    _contract(between, kept, gone)


def _contract(between: dict[Node, dict[Node, list[float]]], kept: Node, gone: Node) -> None:
    """Hand one chunk's edges over to the chunk that it has joined."""
    for other, weights in between.pop(gone).items():
        if other != gone:
            del between[other][gone]
        if other not in (kept, gone):
            between[kept][other] = between[other][kept] = between[kept].get(other, []) + weights


def chunks(
    G: nx.Graph,
    *,
    scale: float,
    intensity: Mapping[Node, float] | None = None,
    order: Iterable[tuple[Node, Node]] | None = None,
) -> Parts:
    """The chunks of the printed rule, as a list of node sets.

    Parameters
    ----------
    G, scale, intensity, order
        As for `chunk_steps`.

    Returns
    -------
    parts : list of sets of nodes

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Section 4.

    Examples
    --------
    Edge 0-2 is in no least tree, so K ignores it and refuses node 3. Here it raises In.

    >>> G = nx.Graph()
    >>> G.add_weighted_edges_from([(0, 1, 1), (1, 2, 1), (0, 2, 5), (2, 3, 4)])
    >>> chunks(G, scale=4)
    [{0, 1, 2, 3}]
    """
    return partition(G, chunk_steps(G, scale=scale, intensity=intensity, order=order))
