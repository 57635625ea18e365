"""The multi-class normalized cut of any weighted graph."""

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu

from ..checks import whole
from ..graph.regions import renumber
from ..graph.sparse import checked_matrix
from .discretise import discretise

MAX_SEGMENTS = 500
SHIFT = 1e-10


class Spectrum(NamedTuple):
    """The leading solutions of PZ = ZΛ (Equation 8). Each lives on one connected piece of the graph."""

    values: np.ndarray
    vectors: np.ndarray
    owner: np.ndarray  # each vector's piece
    piece: np.ndarray  # each node's piece, the largest piece first

    def cut(self, n_segments: int) -> np.ndarray:
        """Exactly `n_segments` classes, from that many of the vectors.

        Pieces are cut apart first, since that is free. If they outnumber the classes, the smallest share one.
        """
        if whole("n_segments", n_segments, 1) > len(self.values):
            raise ValueError(
                f"n_segments={n_segments} needs more than the {len(self.values)} eigenvectors at hand"
            )
        classes, owner = np.full(len(self.piece), n_segments), self.owner[:n_segments]
        for piece in np.unique(owner):
            nodes, columns = np.flatnonzero(self.piece == piece), np.flatnonzero(owner == piece)
            classes[nodes] = columns[discretise(self.vectors[np.ix_(nodes, columns)])] + 1
        return renumber(classes)


def spectrum(W: sparse.csr_array, count: int) -> Spectrum:
    """The first `count` eigenvectors of a symmetric matrix of affinities that stores no zeros."""
    if count > (limit := min(W.shape[0], MAX_SEGMENTS)):
        raise ValueError(f"cannot make {count} classes of {W.shape[0]} nodes; the limit is {limit}")
    pieces, piece = csgraph.connected_components(W, directed=False)
    piece = np.argsort(np.argsort(-np.bincount(piece), kind="stable"))[piece]
    degree, spare = W.sum(axis=1), count - pieces
    found = [(2.0, i, 1.0) for i in range(min(pieces, count))]  # each piece's constant vector goes first
    for i in range(pieces if spare > 0 else 0):
        if len(nodes := np.flatnonzero(piece == i)) > 1:
            part = W if pieces == 1 else W[nodes][:, nodes]
            values, Z = _eigenvectors(part, degree[nodes], min(spare, len(nodes) - 1))
            found += [(value, i, z) for value, z in zip(values, Z.T)]
    found = sorted(found, key=lambda one: -one[0])[:count]
    vectors = np.zeros((len(piece), count))
    for column, (_, i, z) in enumerate(found):
        vectors[piece == i, column] = z
    values, owner = (np.array([one[k] for one in found]) for k in (0, 1))
    return Spectrum(values.clip(max=1), vectors, owner, piece)


def normalized_cut(graph: Any, *, n_segments: int) -> np.ndarray:
    """Split a graph into `n_segments` classes with few links between them, by Yu and Shi's method.

    `graph` is a networkx graph, or a sparse or dense matrix, whose weights are similarities. An edge may be
    stored on either side of the diagonal; if on both, the greater weight counts. Each node gets a label.

    >>> normalized_cut([[0, 9, 0, 0], [9, 0, 1, 0], [0, 1, 0, 9], [0, 0, 9, 0]], n_segments=2).tolist()
    [1, 1, 2, 2]
    """
    if hasattr(graph, "adj"):
        import networkx as nx

        graph = nx.to_scipy_sparse_array(graph) if len(graph) else np.zeros((0, 0))
    W = checked_matrix(graph)
    W.data /= W.data.max(initial=1e-300)
    W = W.maximum(W.T)
    # A link lost in the rounding of both its nodes' degrees only stalls the solver.
    degree = W.sum(axis=1)
    W.data[W.data < 1e-200 + 1e-13 * np.minimum(degree[W.tocoo().row], degree[W.indices])] = 0
    W.eliminate_zeros()
    return spectrum(W, whole("n_segments", n_segments, 1)).cut(n_segments)


def _eigenvectors(W: sparse.csr_array, degree: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading eigenpairs after the constant one, scaled so that it would be all ones."""
    n, root = len(degree), np.sqrt(degree)
    normalised = sparse.diags_array(1 / root) @ W @ sparse.diags_array(1 / root)  # Equation 5
    top = root / np.linalg.norm(root)
    if n <= max(300, 4 * count):
        values, Y = linalg.eigh(normalised.toarray() - 3 * np.outer(top, top), driver="evd")
    else:
        # The wanted eigenvalues crowd just under 1, where plain Lanczos is slow. Inverting spreads them out.
        shifted = ((1 + SHIFT) * sparse.eye_array(n) - normalised).tocsc()
        solve = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve

        def inverse(x: np.ndarray) -> np.ndarray:
            y = solve(x - top * (top @ x))
            return y - top * (top @ y)

        try:
            values, Y = eigsh(
                LinearOperator((n, n), inverse, dtype=float), count, tol=1e-8, maxiter=300, rng=0
            )
        except ArpackError:
            raise ValueError(
                "the graph is nearly in pieces; raise its faintest weights, or set them to 0"
            ) from None
        values = 1 + SHIFT - 1 / values
    order = np.argsort(-values)[:count]
    return values[order], Y[:, order] / top[:, None]
