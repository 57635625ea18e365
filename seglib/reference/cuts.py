"""Paper 2's chunk graph and normalized cut. In the cut, a weight is a similarity, not a difference."""

from collections.abc import Collection, Iterable

import networkx as nx
import numpy as np

from ..checks import whole
from ..partition.ncut.discretise import discretise
from .algorithm_k import kruskal
from .goodness import Dif
from .steps import Node, Parts, weighted_edges


def chunk_graph(G: nx.Graph, *, scale: float) -> nx.Graph:
    """Definition 1: contract each of Algorithm K's regions to one node, the frozenset of its pixels.

    An edge weighs Out(A, B), the lightest edge between its two chunks. The fast path uses K too, and
    `chunks` has the paper's own rule.

    Parameters
    ----------
    G : networkx graph
    scale : float
        The paper's α.

    Returns
    -------
    chunks : networkx graph

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Section 4.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> list(chunk_graph(G, scale=5).edges(data="weight"))
    [(frozenset({0, 1}), frozenset({2}), 6)]
    """
    chunks = kruskal(G, scale=scale)
    return nx.quotient_graph(
        G, chunks, edge_data=lambda A, B: {"weight": Dif(G, A, B)}, create_using=nx.Graph
    )


def links(G: nx.Graph, A: Iterable[Node], B: Collection[Node]) -> float:
    """The sum of W[i, j] over i in A and j in B.

    Parameters
    ----------
    G : networkx graph
    A, B : collections of nodes

    Returns
    -------
    weight : float

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Section 3.

    Examples
    --------
    >>> links(nx.path_graph(4), {0, 1}, {2, 3}), links(nx.path_graph(4), {0, 1}, range(4))
    (1, 3)
    """
    return sum(w for u in A for _, v, w in G.edges([u], data="weight", default=1) if v in B)


def kncut(G: nx.Graph, parts: Iterable[Collection[Node]]) -> float:
    """Equation 2: the share of each class's links that leave it, summed over the classes.

    Parameters
    ----------
    G : networkx graph
    parts : iterable of collections of nodes
        A partition of G.

    Returns
    -------
    cost : float

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Equation 2.

    Examples
    --------
    >>> kncut(nx.cycle_graph(6), [{0, 1}, {2, 3}, {4, 5}])
    1.5
    """
    return sum(links(G, A, set(G) - set(A)) / (links(G, A, G) or 1) for A in parts)


def ncut(G: nx.Graph, A: Collection[Node], B: Collection[Node]) -> float:
    """Equation 1, corrected: kNCut for two classes.

    Parameters
    ----------
    G : networkx graph
    A, B : collections of nodes

    Returns
    -------
    cost : float

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Equation 1.

    Examples
    --------
    >>> ncut(nx.cycle_graph(4), {0, 1}, {2, 3})
    1.0
    """
    return kncut(G, [A, B])


def relaxation(G: nx.Graph, *, n_segments: int) -> tuple[np.ndarray, np.ndarray]:
    """Equations 5 and 8: the leading eigenvalues, and Z, which has a row for each node.

    Parameters
    ----------
    G : networkx graph
    n_segments : int
        The paper's k.

    Returns
    -------
    values : (k,) array
    Z : (n, k) array

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Section 3.

    Examples
    --------
    >>> values, Z = relaxation(nx.path_graph(4), n_segments=2)
    >>> values.round(9).tolist()
    [1.0, 0.5]
    """
    weighted_edges(G)
    if whole("n_segments", n_segments, 1) > len(G):
        raise ValueError(f"cannot make {n_segments} classes of {len(G)} nodes")
    W = nx.to_numpy_array(G)
    W += np.diag(W.sum(axis=1) == 0)  # a walk from an isolated node stays where it is
    root = np.sqrt(W.sum(axis=1))
    values, Y = np.linalg.eigh(W / np.outer(root, root))
    return values[::-1][:n_segments], Y[:, ::-1][:, :n_segments] / root[:, None]


def normalized_cut(G: nx.Graph, *, n_segments: int) -> Parts:
    """Relax, then discretise.

    Parameters
    ----------
    G : networkx graph
    n_segments : int
        The paper's k.

    Returns
    -------
    parts : list of sets of nodes

    References
    ----------
    Yu and Shi, Multiclass Spectral Clustering, ICCV 2003, pp. 313-319.

    Examples
    --------
    >>> normalized_cut(nx.barbell_graph(3, 0), n_segments=2)
    [{0, 1, 2}, {3, 4, 5}]
    """
    _, Z = relaxation(G, n_segments=n_segments)
    classes = discretise(Z)
    return list(nx.utils.groups(dict(zip(G, classes))).values())
