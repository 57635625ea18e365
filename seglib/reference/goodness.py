"""What makes a segmentation good: neither too fine nor too coarse."""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator

import networkx as nx

from ..checks import non_negative
from .steps import Node, Parts, Region, weighted_edges

MAX_NODES = 10  # ten nodes have 115,975 partitions


def Int(G: nx.Graph, C: Collection[Node]) -> float:
    """Internal difference: the heaviest edge of C's minimum spanning tree.

    Parameters
    ----------
    G : networkx graph
    C : collection of nodes

    Returns
    -------
    weight : float

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> Int(G, {0, 1, 2})
    6.0
    """
    tree = nx.minimum_spanning_tree(G.subgraph(C))
    return max((w for _, _, w in weighted_edges(tree)), default=0.0)


def Dif(G: nx.Graph, A: Collection[Node], B: Collection[Node]) -> float:
    """The lightest edge between A and B, or infinity if they do not touch.

    Parameters
    ----------
    G : networkx graph
    A, B : collections of nodes

    Returns
    -------
    weight : float

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> Dif(G, {0, 1}, {2}), Dif(G, {0}, {2})
    (6, inf)
    """
    return min((w for _, _, w in nx.edge_boundary(G, A, B, data="weight", default=1)), default=math.inf)


def D(G: nx.Graph, A: Collection[Node], B: Collection[Node], *, scale: float) -> bool:
    """Is there evidence of a boundary between A and B?

    Parameters
    ----------
    G : networkx graph
    A, B : collections of nodes
    scale : float
        The paper's k.

    Returns
    -------
    evidence : bool

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> D(G, {0, 1}, {2}, scale=5)
    True
    """
    return Dif(G, A, B) > min(Region(Int(G, C), len(C)).threshold(scale) for C in (A, B))


def is_too_fine(G: nx.Graph, parts: Iterable[Collection[Node]], *, scale: float) -> bool:
    """Do two touching regions lack evidence of a boundary?

    Parameters
    ----------
    G : networkx graph
    parts : iterable of collections of nodes
        A partition of G.
    scale : float
        The paper's k.

    Returns
    -------
    too_fine : bool

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> is_too_fine(G, [{0}, {1}, {2}], scale=5)
    True
    """
    regions = _checked(G, parts, scale)
    index = {v: i for i, part in enumerate(regions) for v in part}
    touching = {(index[u], index[v]) for u, v in G.edges() if index[u] != index[v]}
    return not all(D(G, regions[i], regions[j], scale=scale) for i, j in touching)


def is_too_coarse(
    G: nx.Graph, parts: Iterable[Collection[Node]], *, scale: float, max_nodes: int = MAX_NODES
) -> bool:
    """Can regions be split without making the whole too fine? `find_refinement` gives the witness.

    Parameters
    ----------
    G : networkx graph
    parts : iterable of collections of nodes
        A partition of G.
    scale : float
        The paper's k.
    max_nodes : int
        A larger graph is refused, since the search is exponential.

    Returns
    -------
    too_coarse : bool

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> is_too_coarse(G, [{0, 1, 2}], scale=5)
    True
    """
    return find_refinement(G, parts, scale=scale, max_nodes=max_nodes) is not None


def find_refinement(
    G: nx.Graph, parts: Iterable[Collection[Node]], *, scale: float, max_nodes: int = MAX_NODES
) -> Parts | None:
    """A proper refinement into connected regions that is not too fine, or None. Tries every one.

    Parameters
    ----------
    G : networkx graph
    parts : iterable of collections of nodes
        A partition of G.
    scale : float
        The paper's k.
    max_nodes : int
        A larger graph is refused, since the search is exponential.

    Returns
    -------
    finer : list of sets of nodes, or None

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> G = nx.Graph([(0, 1, {"weight": 4}), (1, 2, {"weight": 6})])
    >>> find_refinement(G, [{0, 1, 2}], scale=5)
    [{0, 1}, {2}]
    """
    regions = _checked(G, parts, scale)
    if len(G) > max_nodes:
        raise ValueError(
            f"the search is exponential, and the graph's {len(G)} nodes exceed max_nodes={max_nodes}"
        )
    choices = [list(_splits(G, [v for v in G if v in part], scale, [])) for part in regions]
    for splits in itertools.product(*choices):
        finer = [piece for split in splits for piece in split]
        if len(finer) > len(regions) and not is_too_fine(G, finer, scale=scale):
            return finer
    return None


def _splits(G: nx.Graph, nodes: list[Node], scale: float, done: Parts) -> Iterator[Parts]:
    """Every way to cut `nodes` into connected pieces with evidence of a boundary between each two."""
    if not nodes:
        yield done
    for count in range(len(nodes)):
        for others in itertools.combinations(nodes[1:], count):
            piece = {nodes[0], *others}
            if nx.is_connected(G.subgraph(piece)) and all(D(G, piece, C, scale=scale) for C in done):
                yield from _splits(G, [v for v in nodes if v not in piece], scale, [*done, piece])


def _checked(G: nx.Graph, parts: Iterable[Collection[Node]], scale: float) -> Parts:
    non_negative("scale", scale)
    weighted_edges(G)
    regions = [set(part) for part in parts]
    if not (all(regions) and nx.community.is_partition(G, regions) and sum(map(len, regions)) == len(G)):
        raise ValueError("parts must hold every node of the graph exactly once, and no part may be empty")
    return regions
