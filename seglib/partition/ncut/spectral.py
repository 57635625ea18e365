"""The multi-class normalized cut of any weighted graph."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph

from ...checks import whole
from ...graph.adjacency import renumber
from ...graph.sparse import checked_matrix
from .blas import one_blas_thread
from .discretise import discretise
from .eigen import leading

if TYPE_CHECKING:
    import networkx as nx

MAX_SEGMENTS = 500
MAX_NODES = 5_000_000
NUDGE = 1e-5  # far above rounding, and far below any difference of weights that matters
NEGLIGIBLE = 1e-13  # as a share of a degree, a link this faint is lost in rounding and only stalls the solver


class Spectrum(NamedTuple):
    """The leading solutions of PZ = ZΛ (Equation 8). Each lives on one connected piece of the graph."""

    values: np.ndarray
    vectors: np.ndarray
    owner: np.ndarray  # each vector's piece
    piece: np.ndarray  # each node's piece, the largest piece first

    @one_blas_thread()
    def cut(self, n_segments: int) -> np.ndarray:
        """Exactly `n_segments` classes, from that many of the vectors.

        Pieces are cut apart first, since that is free. If they outnumber the classes, the smallest share one.
        """
        if whole("n_segments", n_segments, 1) > len(self.values):
            raise ValueError(
                f"n_segments={n_segments} needs more than the {len(self.values)} eigenvectors at hand"
            )
        classes = np.full(len(self.piece), n_segments)
        owner = self.owner[:n_segments]
        for piece in np.unique(owner):
            nodes, columns = np.flatnonzero(self.piece == piece), np.flatnonzero(owner == piece)
            classes[nodes] = columns[discretise(self.vectors[np.ix_(nodes, columns)])] + 1
        return renumber(classes)


def normalized_cut(graph: "nx.Graph | sparse.sparray | ArrayLike", *, n_segments: int) -> np.ndarray:
    """Split a graph into classes with few links between them, by Yu and Shi's method.

    Parameters
    ----------
    graph : networkx graph, or a sparse or dense matrix
        Of up to 5 million nodes. Its weights are similarities. An edge may be stored on either side of the
        diagonal; if on both, the greater weight counts.
    n_segments : int
        The number of classes, at most 500.

    Returns
    -------
    labels : array of int32
        One for each node, in the graph's order, from 1 in order of first appearance.

    References
    ----------
    Yu and Shi, Multiclass Spectral Clustering, ICCV 2003, pp. 313-319.

    Examples
    --------
    >>> normalized_cut([[0, 9, 0, 0], [9, 0, 1, 0], [0, 1, 0, 9], [0, 0, 9, 0]], n_segments=2).tolist()
    [1, 1, 2, 2]
    """
    W = checked_matrix(graph)
    if W.shape[0] > MAX_NODES:
        raise ValueError(f"the graph has {W.shape[0]:,} nodes; the limit is {MAX_NODES:,}")
    W.data /= W.data.max(initial=1e-300)
    W = W.maximum(W.T)
    degree = W.sum(axis=1)
    lesser_degree = np.minimum(degree[W.tocoo().row], degree[W.indices])
    W.data[W.data < 1e-200 + NEGLIGIBLE * lesser_degree] = 0
    W.eliminate_zeros()
    return spectrum(untied(W), whole("n_segments", n_segments, 1)).cut(n_segments)


def untied(W: sparse.csr_array) -> sparse.csr_array:
    """A symmetric graph has equal eigenvalues. A fixed nudge chooses among them, or rounding would."""
    return _scaled(W, 1 + NUDGE * np.random.default_rng(0).random(W.shape[0]))


def _scaled(W: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Each weight times the factors of its two nodes."""
    data = W.data * (factors.repeat(np.diff(W.indptr)) * factors[W.indices])
    return sparse.csr_array((data, W.indices.copy(), W.indptr.copy()), W.shape)


class _Solution(NamedTuple):
    value: float
    piece: int
    vector: np.ndarray | float  # on that piece's nodes


@one_blas_thread()
def spectrum(W: sparse.csr_array, count: int) -> Spectrum:
    """The first `count` eigenvectors of a symmetric matrix of affinities that stores no zeros."""
    n = W.shape[0]
    if count > (limit := min(n, MAX_SEGMENTS)):
        raise ValueError(f"cannot make {count} classes of {n} nodes; the limit is {limit}")
    piece = _pieces_by_size(W)
    pieces = int(piece.max()) + 1

    # Each piece has a constant vector of eigenvalue 1. The pieces compete for the places that are left.
    solutions = [_Solution(1.0, i, 1.0) for i in range(min(pieces, count))]
    if (spare := count - pieces) > 0:
        others = [one for i in range(pieces) for one in _solve_piece(W, piece, i, spare)]
        solutions += sorted(others, key=lambda one: -one.value)[:spare]

    vectors = np.zeros((n, count))
    for column, one in enumerate(solutions):
        vectors[piece == one.piece, column] = one.vector
    # A solver's signs are chance.
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])
    values = np.array([one.value for one in solutions]).clip(max=1)
    return Spectrum(values, vectors, np.array([one.piece for one in solutions]), piece)


def _pieces_by_size(W: sparse.csr_array) -> np.ndarray:
    # W is symmetric, so "strong" gives the same pieces, and spares a transpose.
    _, piece = csgraph.connected_components(W, connection="strong")
    largest_first = np.argsort(-np.bincount(piece), kind="stable")
    return np.argsort(largest_first)[piece]


def _solve_piece(W: sparse.csr_array, piece: np.ndarray, i: int, count: int) -> list[_Solution]:
    """Up to `count` eigenpairs of piece i after the constant one, scaled so that it would be all ones."""
    nodes = np.flatnonzero(piece == i)
    count = min(count, len(nodes) - 1)
    if count == 0:
        return []
    if len(nodes) < len(piece):
        W = W[nodes][:, nodes]
    root = np.sqrt(W.sum(axis=1))
    normalised = _scaled(W, 1 / root)  # Equation 5
    top = root / np.linalg.norm(root)  # its eigenvector of eigenvalue 1
    values, Y = leading(normalised, top, count)
    return [_Solution(values[k], i, Y[:, k] / top) for k in np.argsort(-values)[:count]]
