"""Paper 2's chunk graph and normalized cut. In the cut, a weight is a similarity, not a difference."""

from collections.abc import Collection, Iterable

import networkx as nx
import numpy as np

from ..checks import whole
from ..partition.discretise import discretise
from .algorithm_k import kruskal
from .goodness import Dif
from .steps import Node, Parts, weighted_edges


def chunk_graph(G: nx.Graph, *, scale: float) -> nx.Graph:
    """Definition 1: contract each of Algorithm K's regions to one node, the frozenset of its pixels.

    An edge weighs Out(A, B), the lightest edge between its two chunks.
    """
    chunks = kruskal(G, scale=scale)
    return nx.quotient_graph(
        G, chunks, edge_data=lambda A, B: {"weight": Dif(G, A, B)}, create_using=nx.Graph
    )


def links(G: nx.Graph, A: Iterable[Node], B: Collection[Node]) -> float:
    """The sum of W[i, j] over i in A and j in B."""
    return sum(w for _, v, w in (e for u in A for e in G.edges([u], data="weight", default=1)) if v in B)


def kncut(G: nx.Graph, parts: Iterable[Collection[Node]]) -> float:
    """Equation 2: the share of each class's links that leave it, summed over the classes."""
    return sum(links(G, A, set(G) - set(A)) / (links(G, A, G) or 1) for A in parts)


def ncut(G: nx.Graph, A: Collection[Node], B: Collection[Node]) -> float:
    """Equation 1, corrected: kNCut for two classes."""
    return kncut(G, [A, B])


def relaxation(G: nx.Graph, *, n_segments: int) -> tuple[np.ndarray, np.ndarray]:
    """Equations 5 and 8: the leading eigenvalues, and Z, which has a row for each node."""
    weighted_edges(G)
    if whole("n_segments", n_segments, 1) > len(G):
        raise ValueError(f"cannot make {n_segments} classes of {len(G)} nodes")
    W = nx.to_numpy_array(G)
    W += np.diag(W.sum(axis=1) == 0)  # a walk from an isolated node stays where it is
    root = np.sqrt(W.sum(axis=1))
    values, Y = np.linalg.eigh(W / np.outer(root, root))
    return values[::-1][:n_segments], Y[:, ::-1][:, :n_segments] / root[:, None]


def normalized_cut(G: nx.Graph, *, n_segments: int) -> Parts:
    """Relax, then discretise."""
    _, Z = relaxation(G, n_segments=n_segments)
    classes = discretise(Z)
    return list(nx.utils.groups(dict(zip(G, classes))).values())
