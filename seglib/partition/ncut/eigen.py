"""The leading eigenvectors of one connected graph's normalised matrix, by whichever solver suits its shape.

A flat graph, such as an image's, has eigenvalues that crowd just under 1, where Lanczos's method is slow.
Inverting the matrix spreads them out, and is cheap, because few nodes part such a graph in two. A graph of
points in many dimensions is the reverse: its inverse fills in, but its eigenvalues lie well apart.
"""

from contextlib import suppress

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu

DENSE_NODES = 200  # up to here, a dense solver is the quicker
SHIFT = 1e-10  # keeps the matrix that is inverted from being singular
FINE, ROUGH = 1e-4, 0.05  # plain Lanczos's tolerance, and that of its check for a missed eigenvalue
CHEAP_INVERSE = 1000  # nodes, up to which even a full inverse takes little time
FEWEST_STEPS, MOST_STEPS = 300, 20_000  # of plain Lanczos: fewer seldom suffice, and more are hopeless
STEP_COST = 2  # how many of the inverse's operations take as long as one of a step's

Eigen = tuple[np.ndarray, np.ndarray]  # the values, and a column for each


def leading(matrix: sparse.csr_array, top: np.ndarray, count: int) -> Eigen:
    """At least `count` eigenpairs, in any order, after the known one of value 1, whose vector is `top`."""
    if len(top) <= max(DENSE_NODES, 4 * count):
        # Eigenvalues lie from -1 to 1, so taking 3 off the known one puts it last.
        return linalg.eigh(matrix.toarray() - 3 * np.outer(top, top), driver="evd")
    if len(top) > CHEAP_INVERSE and (steps := _affordable_steps(matrix, count)) >= FEWEST_STEPS:
        with suppress(ArpackError):
            return _plain(matrix, top, count, steps)
    try:
        return _inverted(matrix, top, count)
    except ArpackError:
        raise ValueError(
            "the graph is nearly in pieces; raise its faintest weights, or set them to 0"
        ) from None


def _affordable_steps(matrix: sparse.csr_array, count: int) -> int:
    """How many steps of plain Lanczos cost as much as the inverse would.

    The nodes that are equally many edges away from one node part the graph. The inverse is dense among them.
    """
    hops = csgraph.dijkstra(matrix, indices=0, unweighted=True).astype(int)
    widest = int(np.bincount(hops).max())
    return min(widest**3 // (STEP_COST * (matrix.nnz + matrix.shape[0] * _basis(count))), MOST_STEPS)


def _basis(count: int) -> int:
    """How many vectors Lanczos's method keeps."""
    return max(2 * count + 1, 20)


def _plain(matrix: sparse.csr_array, top: np.ndarray, count: int, steps: int) -> Eigen:
    """Of several equal eigenvalues, Lanczos may find only one. So look again, until none better is left."""
    restarts = 1 + steps // (_basis(count) - count)

    def beyond(known: np.ndarray, count: int, tolerance: float) -> Eigen:
        # On I - matrix, the tolerance is a share of the distance from 1, and so tightens where they crowd.
        rest = LinearOperator(matrix.shape, lambda x: x - matrix @ x + 3 * (known @ x) @ known, dtype=float)
        gaps, Y = eigsh(rest, count, which="SA", tol=tolerance, maxiter=restarts, rng=len(known))
        return 1 - gaps, Y

    values, vectors = beyond(top[None], count, FINE)
    while True:
        known = np.vstack([top, vectors.T])
        if beyond(known, 1, ROUGH)[0] <= np.sort(values)[-count] + SHIFT:
            return values, vectors
        value, vector = beyond(known, 1, FINE)
        values, vectors = np.append(values, value), np.hstack([vectors, vector])


def _inverted(matrix: sparse.csr_array, top: np.ndarray, count: int) -> Eigen:
    shifted = (1 + SHIFT) * sparse.eye_array(len(top), format="csr") - matrix
    by_columns = shifted.T  # the same, as it is symmetric, but stored as splu wants it
    solve = splu(by_columns, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve

    def inverse(x: np.ndarray) -> np.ndarray:
        y = solve(x - top * (top @ x))
        return y - top * (top @ y)

    inverted, Y = eigsh(
        LinearOperator(matrix.shape, inverse, dtype=float), count, tol=1e-8, maxiter=300, rng=0
    )
    return 1 + SHIFT - 1 / inverted, Y
