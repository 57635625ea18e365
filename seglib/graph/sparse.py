"""Graphs given by networkx or as sparse matrices, and the paper's feature-space graph."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .. import defaults
from ..checks import non_negative, whole
from ..image.pixels import ChannelAxis, ValueRange, read
from ..image.smoothing import Spacing, smoothed, widths
from ..jit import loop
from .edges import ABSENT, EdgeList, ends, sort
from .grid import grid_graph

if TYPE_CHECKING:
    import networkx as nx


def checked_matrix(graph: "nx.Graph | sparse.sparray | ArrayLike") -> sparse.csr_array:
    """A float64 copy of a square matrix of finite weights, none negative."""
    if hasattr(graph, "adj"):
        graph = _matrix_of(graph)
    matrix: sparse.sparray = graph if sparse.issparse(graph) else np.asarray(graph)
    if matrix.ndim != 2 or not 0 < matrix.shape[0] == matrix.shape[1]:
        raise ValueError(f"a graph must be a square matrix that is not empty, not of shape {matrix.shape}")
    if matrix.dtype.kind not in "buif":
        raise TypeError(f"edge weights must be real numbers, not {matrix.dtype}")
    if sparse.issparse(matrix) and matrix.format == "coo" and matrix.dtype != bool:
        # Entries that are stored twice add up, and must not wrap round in a narrow type.
        matrix = sparse.coo_array((matrix.data.astype(float), matrix.coords), matrix.shape)
    copy = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    good = (copy.data >= 0) & (copy.data < np.inf)
    if not good.all():
        entries, bad = copy.tocoo(), good.argmin()
        u, v, w = entries.row[bad], entries.col[bad], entries.data[bad]
        raise ValueError(f"edge ({u}, {v}) has weight {w}; weights must be finite and not negative")
    return copy


def _matrix_of(G: "nx.Graph") -> sparse.sparray:
    """Nodes keep their order. An edge with no weight weighs 1, and parallel edges add up."""
    import networkx as nx

    return nx.to_scipy_sparse_array(G, dtype=float, format="coo") if G.adj else sparse.coo_array((0, 0))


def edge_list(graph: "nx.Graph | sparse.sparray") -> EdgeList:
    """Read every stored entry off the diagonal, zeros too, as an edge. Ids follow (low end, high end)."""
    matrix = checked_matrix(graph)
    rows, columns = ((one.indptr, one.indices, one.data) for one in (matrix, matrix.tocsc()))
    n, most = matrix.shape[0], matrix.nnz
    pairs, weights = np.empty((most, 2), np.int32), np.empty(most)
    start, incident = np.zeros(n + 1, np.int64), np.empty(2 * most, np.int32)
    m = _list_edges(rows, columns, pairs, weights, start, incident, np.empty(n, np.int32))
    return EdgeList(*_ranked(weights[:m]), pairs[:m], start, incident[: 2 * m])


@loop
def _list_edges(
    rows: tuple[np.ndarray, ...],
    columns: tuple[np.ndarray, ...],
    pairs: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    incident: np.ndarray,
    upward: np.ndarray,
) -> int:
    """Fill the arrays of an EdgeList, and count the edges.

    An edge at u may be stored in row u, in column u or in both, where the lighter weight counts. Both are in
    order, so we walk them in step. An edge is numbered at its lower end, and is met again at its higher.
    """
    row_start, in_row, row_weight = rows
    column_start, in_column, column_weight = columns
    n = len(upward)
    edges = links = i = j = 0
    for u in range(n):
        upward[u] = edges  # the first edge up from u that its higher end has not yet met
        while i < row_start[u + 1] or j < column_start[u + 1]:
            a = in_row[i] if i < row_start[u + 1] else n
            b = in_column[j] if j < column_start[u + 1] else n
            v = min(a, b)
            if v > u:
                pairs[edges, 0], pairs[edges, 1] = u, v
                weights[edges] = min(
                    row_weight[i] if a == v else np.inf, column_weight[j] if b == v else np.inf
                )
                incident[links] = edges
                edges += 1
            elif v < u:
                incident[links] = upward[v]
                upward[v] += 1
            links += v != u
            i += a == v
            j += b == v
        start[u + 1] = links
    return edges


def _ranked(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `rank` and `weights` of an EdgeList. Rank 0 is weight 0, even if no edge has it."""
    with np.errstate(over="ignore"):
        narrow = np.abs(weights, dtype=np.float32)  # abs clears the sign of -0.0
    if np.array_equal(narrow, weights):  # as for an image's distances, or whole numbers
        return narrow.view(np.uint32), np.zeros(0)
    # The leading bits of a float rise with it. Sorting by them leaves little for the slow, exact sort to do.
    id_mask = 2 ** len(weights).bit_length() - 1  # the last bits make way for the id of the edge
    keys = np.abs(weights).view(np.int64)
    keys &= ~id_mask
    keys |= np.arange(len(keys), dtype=np.uint32)
    order = np.bitwise_and(sort(keys), id_mask, out=keys)
    rough = weights.take(order)
    rank, distinct = np.empty(len(weights), np.uint32), np.zeros(len(weights) + 1)
    highest = _count_up(rough, np.argsort(rough, kind="stable"), order, rank, distinct)
    return rank, distinct[: highest + 1]


@loop
def _count_up(
    weights: np.ndarray, order: np.ndarray, edges: np.ndarray, rank: np.ndarray, distinct: np.ndarray
) -> int:
    highest = 0
    for i in order:
        highest += weights[i] > distinct[highest]
        distinct[highest] = weights[i]
        rank[edges[i]] = highest
    return highest


def pixel_graph(
    image: ArrayLike,
    *,
    sigma: float = defaults.SIGMA,
    connectivity: int | None = None,
    spacing: Spacing = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> sparse.csr_array:
    """The grid that K, P2 and P1 build from an image.

    Parameters
    ----------
    image : array
        An image or a volume.
    sigma, connectivity, spacing, mask, channel_axis, value_range
        As for `kruskal`.

    Returns
    -------
    graph : scipy.sparse.csr_array
        Upper triangular, with a row for each pixel in raster order. An entry is the distance between two
        neighbours' smoothed colours, and is stored even if it is 0.

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 3.

    Examples
    --------
    >>> pixel_graph(np.uint8([[10, 12, 90]]), sigma=0).diagonal(1).tolist()
    [2.0, 78.0]
    """
    pixels = read(image, mask, channel_axis, value_range)
    grid = grid_graph(pixels, widths(sigma, spacing, pixels.shape), connectivity)
    edges = np.flatnonzero(grid.rank != ABSENT)
    weights = grid.rank[edges].view(np.float32).astype(np.float64)
    n = len(grid.rank) // len(grid.offsets)
    return sparse.csr_array((weights, ends(grid, edges)), (n, n))


def nearest_neighbour_graph(
    image: ArrayLike,
    *,
    n_neighbours: int = 10,
    sigma: float = defaults.SIGMA,
    spacing: float = 1.0,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> sparse.csr_array:
    """Join each pixel to its nearest neighbours in (x, y, colour) space, weighted by that distance.

    Parameters
    ----------
    image : array
        An image or a volume.
    n_neighbours : int
        How many edges start at each pixel.
    spacing : float
        The number of grey levels that one pixel of distance is worth.
    sigma, mask, channel_axis, value_range
        As for `kruskal`. Masked pixels get no edges.

    Returns
    -------
    graph : scipy.sparse.csr_array
        Row i is pixel i in raster order, so `kruskal(graph).reshape(image.shape[:2])` is a label image.

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 1, on feature space.

    Examples
    --------
    >>> nearest_neighbour_graph(np.uint8([[0, 99, 0, 99]]), n_neighbours=1, sigma=0).indices.tolist()
    [2, 3, 0, 1]
    """
    from scipy.spatial import KDTree

    pixels = read(image, mask, channel_axis, value_range)
    position = np.indices(pixels.shape) * non_negative("spacing", spacing)
    colour = smoothed(pixels, sigma, pixels.whole)
    points = np.column_stack([plane.ravel() for plane in (*position, *colour)])
    n = len(points)
    ids = np.arange(n) if pixels.mask is None else np.flatnonzero(pixels.mask)
    count = min(whole("n_neighbours", n_neighbours, 1) + 1, len(ids))  # a point finds itself too
    if count < 2:
        return sparse.csr_array((n, n))
    distance, nearest = KDTree(points[ids]).query(points[ids], count, workers=-1)
    rows, cols = np.repeat(ids, count), ids[nearest.ravel()]
    other = rows != cols
    return sparse.csr_array((distance.ravel()[other], (rows[other], cols[other])), (n, n))
