"""Graphs given as scipy sparse matrices, and the paper's feature-space graph."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import non_negative, whole
from ..image.pixels import Reading, read
from ..image.smoothing import smoothed
from .grid import grid_graph
from .model import ABSENT, EdgeList


def checked_matrix(matrix: Any) -> sparse.csr_array:
    """A float64 copy of a square matrix of finite weights, none negative."""
    matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2 or not 0 < matrix.shape[0] == matrix.shape[1]:
        raise ValueError(f"a graph must be a square matrix that is not empty, not of shape {matrix.shape}")
    if matrix.dtype.kind not in "buif":
        raise TypeError(f"edge weights must be real numbers, not {matrix.dtype}")
    copy = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    if (bad := np.flatnonzero(~((copy.data >= 0) & (copy.data < np.inf)))).size:
        u, v, w = copy.tocoo().row[bad[0]], copy.indices[bad[0]], copy.data[bad[0]]
        raise ValueError(f"edge ({u}, {v}) has weight {w}; weights must be finite and not negative")
    return copy


def edge_list(matrix: Any) -> EdgeList:
    """Read every stored entry off the diagonal, zeros too, as an edge. Ids follow (low end, high end).

    An edge may be stored in either triangle or in both. If the two weights differ, the lighter counts.
    """
    entries, n = checked_matrix(matrix).tocoo(), matrix.shape[0]
    keep = entries.row != entries.col
    rows, cols = entries.row[keep].astype(np.int64), entries.col[keep].astype(np.int64)
    names = np.minimum(rows, cols) * n + np.maximum(rows, cols)
    order = np.argsort(names, kind="stable")
    names = names[order]
    first = np.flatnonzero(np.diff(names, prepend=-1))
    pairs = np.column_stack(np.divmod(names[first], n))
    lightest = np.minimum.reduceat(entries.data[keep][order], first)
    weights, rank = np.unique(np.append(lightest, 0.0), return_inverse=True)
    step = ABSENT // 2 // len(weights)  # spread the ranks over the range that the kernels bucket
    m = len(pairs)
    at = sparse.csr_array((np.ones(2 * m, bool), pairs.ravel(), np.arange(0, 2 * m + 1, 2)), (m, n)).tocsc()
    start, incident = at.indptr.astype(np.int64), at.indices.astype(np.int64)
    return EdgeList((rank[:-1] * step).astype(np.uint32), weights, step, pairs, start, incident)


def pixel_graph(
    image: ArrayLike, *, sigma: float = 0.8, connectivity: int | None = None, **reading: Unpack[Reading]
) -> sparse.csr_array:
    """The grid that the methods build from an image, as an upper-triangular matrix over raster indices."""
    grid = grid_graph(read(image, **reading), sigma, connectivity)
    edges = np.flatnonzero(grid.rank != ABSENT)
    v, j = np.divmod(edges, len(grid.offsets))
    n = len(grid.rank) // len(grid.offsets)
    weights = grid.rank[edges].view(np.float32).astype(np.float64)
    return sparse.csr_array((weights, (v, v + np.array(grid.offsets)[j])), (n, n))


def nearest_neighbour_graph(
    image: ArrayLike,
    *,
    n_neighbours: int = 10,
    sigma: float = 0.8,
    spacing: float = 1.0,
    **reading: Unpack[Reading],
) -> sparse.csr_array:
    """Join each pixel to its nearest neighbours in (x, y, colour) space, weighted by that distance.

    Row i is pixel i in raster order, so `kruskal(graph).reshape(image.shape[:2])` is a label image.
    `spacing` is the number of grey levels that one pixel of distance is worth. Masked pixels get no edges.
    """
    from scipy.spatial import KDTree

    pixels = read(image, **reading)
    whole_image = tuple(slice(0, n) for n in pixels.shape)
    position = np.indices(pixels.shape) * non_negative("spacing", spacing)
    colour = smoothed(pixels, sigma, whole_image)
    points = np.column_stack([plane.ravel() for plane in (*position, *colour)])
    n = len(points)
    ids = np.arange(n) if pixels.mask is None else np.flatnonzero(pixels.mask)
    count = min(whole("n_neighbours", n_neighbours, 1) + 1, len(ids))
    if count < 2:
        return sparse.csr_array((n, n))
    distance, nearest = KDTree(points[ids]).query(points[ids], count, workers=-1)
    rows, cols = np.repeat(ids, count), ids[nearest.ravel()]
    other = rows != cols
    return sparse.csr_array((distance.ravel()[other], (rows[other], cols[other])), (n, n))
