"""Paper 1's methods, from an image or a graph to labels."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ... import defaults
from ...checks import non_negative, whole
from ...graph.edges import Graph
from ...graph.grid import grid_graph
from ...image.pixels import ChannelAxis, ValueRange, read
from ...image.smoothing import Spacing, widths
from .forest import Forest, number
from .kruskal import merge
from .prim import grow_all
from .small import absorb_small

if TYPE_CHECKING:  # an image should not pay for scipy's import
    import networkx as nx
    from scipy.sparse import sparray


def kruskal(
    image: "ArrayLike | sparray | nx.Graph",
    *,
    scale: float = defaults.SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int | None = None,
    connectivity: int | None = None,
    spacing: Spacing = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> np.ndarray:
    """Segment with Felzenszwalb and Huttenlocher's Algorithm K, in O(E log E) time.

    Edges are taken lightest first. One joins regions A and B when its weight is at most
    min(Int(A) + scale/|A|, Int(B) + scale/|B|), where Int is the heaviest edge a region has accepted.

    Parameters
    ----------
    image : array, PIL image, networkx graph or scipy sparse matrix
        An image, a volume, or a graph. A matrix's stored entries, zeros too, are its edges.
    scale : float
        The paper's k, in 8-bit grey levels. Larger values give larger regions.
    sigma : float
        Width of the Gaussian that smooths an image first. A graph is taken as it is.
    min_size : int, optional
        Afterwards, smaller regions are merged across their lightest edges. The default is 20, and 400 for
        `prim1`. For a graph it is no more than a hundredth of the vertices.
    connectivity : int, optional
        4 or 8 neighbours in an image, 6 or 26 in a volume. The default is the larger.
    spacing : a length for each axis, optional
        The distance between planes, rows and columns. `sigma` is then counted in the shortest of them.
    mask : array of bool, the shape of the labels, optional
        False pixels affect nothing and get label 0. A masked array adds its own mask.
    channel_axis : int, None or "auto"
        None means that every axis is spatial. "auto" reads a last axis of up to 4 as channels.
    value_range : (black, white), optional
        The values that stand for grey levels 0 and 255. docs/library.md gives the default.

    Returns
    -------
    labels : array of int32
        One for each pixel or vertex, from 1 in order of first appearance. 0 is outside the mask.

    References
    ----------
    Felzenszwalb and Huttenlocher, Image Segmentation Using Local Variation, CVPR 1998, pp. 98-104.

    Examples
    --------
    >>> kruskal(np.uint8([[10, 12, 90, 95, 11]]), scale=20, sigma=0, min_size=1).tolist()
    [[1, 1, 2, 2, 3]]
    """
    subject = as_subject(image, sigma, connectivity, spacing, mask, channel_axis, value_range)
    return _segment(merge, subject, scale, subject.min_size(min_size, defaults.MIN_SIZE))


def prim2(
    image: "ArrayLike | sparray | nx.Graph",
    *,
    scale: float = defaults.SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int | None = None,
    connectivity: int | None = None,
    spacing: Spacing = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> np.ndarray:
    """Segment with Algorithm P2, in O(E log n) time.

    Regions grow one after another, as in `grow`, each from the free pixel with the lightest edge.

    Parameters
    ----------
    image, scale, sigma, min_size, connectivity, spacing, mask, channel_axis, value_range
        As for `kruskal`.

    Returns
    -------
    labels : array of int32
        As for `kruskal`.

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.

    Examples
    --------
    Only the growing region is asked, so it takes a pixel that would refuse it under K.

    >>> prim2(np.uint8([[0, 4, 10]]), scale=5, sigma=0, min_size=1).tolist()
    [[1, 1, 1]]
    """
    subject = as_subject(image, sigma, connectivity, spacing, mask, channel_axis, value_range)
    return _segment(
        partial(grow_all, p1=False), subject, scale, subject.min_size(min_size, defaults.MIN_SIZE)
    )


def prim1(
    image: "ArrayLike | sparray | nx.Graph",
    *,
    scale: float = defaults.P1_SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int | None = None,
    connectivity: int | None = None,
    spacing: Spacing = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> np.ndarray:
    """Segment with Algorithm P1, in O(E log n) time.

    Like `prim2`, but the next seed is the free pixel with the lightest edge to a finished region. Such a
    seed lies on a boundary, and at K's scale its region floods across. So P1 needs a far smaller `scale`,
    and a larger `min_size` to clear up the specks which that leaves.

    Parameters
    ----------
    image, scale, sigma, min_size, connectivity, spacing, mask, channel_axis, value_range
        As for `kruskal`.

    Returns
    -------
    labels : array of int32
        As for `kruskal`.

    References
    ----------
    Chandran and Madheshiya, A Fast Segmentation Algorithm Revisited, Section 4.1.

    Examples
    --------
    >>> prim1(np.uint8([[10, 12, 90, 95, 11]]), scale=20, sigma=0, min_size=1).tolist()
    [[1, 1, 2, 2, 3]]
    """
    subject = as_subject(image, sigma, connectivity, spacing, mask, channel_axis, value_range)
    return _segment(
        partial(grow_all, p1=True), subject, scale, subject.min_size(min_size, defaults.P1_MIN_SIZE)
    )


class Subject(NamedTuple):
    """What is to be segmented: its graph, and the shape and mask of its labels."""

    graph: Graph
    shape: tuple[int, ...]
    mask: np.ndarray | None

    def min_size(self, given: int | None, usual: int) -> int:
        if given is not None:
            return min(whole("min_size", given), math.prod(self.shape))
        is_image = len(self.shape) > 1
        return usual if is_image else min(usual, self.shape[0] // 100)  # a small graph has no specks


def is_graph(image: object) -> bool:
    return hasattr(image, "tocsr") or hasattr(image, "adj")


def as_subject(
    image: "ArrayLike | sparray | nx.Graph",
    sigma: float,
    connectivity: int | None,
    spacing: Spacing,
    mask: ArrayLike | None,
    channel_axis: ChannelAxis,
    value_range: ValueRange,
) -> Subject:
    if not is_graph(image):
        pixels = read(image, mask, channel_axis, value_range)
        return Subject(
            grid_graph(pixels, widths(sigma, spacing, pixels.shape), connectivity), pixels.shape, pixels.mask
        )
    from ...graph.sparse import edge_list

    axis = None if channel_axis == "auto" else channel_axis
    options = {
        "connectivity": connectivity,
        "spacing": spacing,
        "mask": mask,
        "channel_axis": axis,
        "value_range": value_range,
    }
    for name, value in options.items():
        if value is not None:
            raise TypeError(f"{name} is an option for images, not for a graph")
    graph = edge_list(image)
    return Subject(graph, (len(graph.start) - 1,), None)


def _segment(
    algorithm: Callable[[Graph, int, float], Forest], subject: Subject, scale: float, min_size: int
) -> np.ndarray:
    n = math.prod(subject.shape)
    forest = algorithm(subject.graph, n, non_negative("scale", scale))
    absorb_small(subject.graph, forest, min_size)
    return number(forest, subject.mask).reshape(subject.shape)
