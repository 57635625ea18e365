"""Paper 1's methods, from an image or a sparse graph to labels."""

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
from .forest import Forest, absorb_small, number
from .kruskal import merge
from .prim import grow_all

if TYPE_CHECKING:  # an image should not pay for scipy's import
    from scipy.sparse import sparray


def kruskal(
    image: "ArrayLike | sparray",
    *,
    scale: float = defaults.SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int = defaults.MIN_SIZE,
    connectivity: int | None = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> np.ndarray:
    """Segment with Felzenszwalb and Huttenlocher's Algorithm K, in O(E log E) time.

    Edges are taken lightest first. One joins regions A and B when its weight is at most
    min(Int(A) + scale/|A|, Int(B) + scale/|B|), where Int is the heaviest edge a region has accepted.

    Parameters
    ----------
    image : array or scipy sparse matrix
        An image, a volume, or a graph whose stored entries, zeros too, are edges.
    scale : float
        The paper's k, in 8-bit grey levels. Larger values give larger regions.
    sigma : float
        Width of the Gaussian that smooths an image first. A graph is taken as it is.
    min_size : int
        Afterwards, smaller regions are merged across their lightest edges.
    connectivity : int, optional
        4 or 8 neighbours in an image, 6 or 26 in a volume. The default is the larger.
    mask : array of bool, the shape of the labels, optional
        False pixels affect nothing and get label 0. A masked array adds its own mask.
    channel_axis : int, None or "auto"
        None means that every axis is spatial. "auto" reads a last axis of 1, 3 or 4 as channels.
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
    subject = as_subject(image, sigma, connectivity, mask, channel_axis, value_range)
    return _segment(merge, subject, scale, min_size)


def prim2(
    image: "ArrayLike | sparray",
    *,
    scale: float = defaults.SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int = defaults.MIN_SIZE,
    connectivity: int | None = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> np.ndarray:
    """Segment with Algorithm P2, in O(E log n) time.

    Regions grow one after another, as in `grow`, each from the free pixel with the lightest edge.

    Parameters
    ----------
    image, scale, sigma, min_size, connectivity, mask, channel_axis, value_range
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
    subject = as_subject(image, sigma, connectivity, mask, channel_axis, value_range)
    return _segment(partial(grow_all, p1=False), subject, scale, min_size)


def prim1(
    image: "ArrayLike | sparray",
    *,
    scale: float = defaults.P1_SCALE,
    sigma: float = defaults.SIGMA,
    min_size: int = defaults.P1_MIN_SIZE,
    connectivity: int | None = None,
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
    image, scale, sigma, min_size, connectivity, mask, channel_axis, value_range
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
    subject = as_subject(image, sigma, connectivity, mask, channel_axis, value_range)
    return _segment(partial(grow_all, p1=True), subject, scale, min_size)


class Subject(NamedTuple):
    """What is to be segmented: its graph, and the shape and mask of its labels."""

    graph: Graph
    shape: tuple[int, ...]
    mask: np.ndarray | None


def is_matrix(image: object) -> bool:
    return hasattr(image, "tocsr")


def as_subject(
    image: "ArrayLike | sparray",
    sigma: float,
    connectivity: int | None,
    mask: ArrayLike | None,
    channel_axis: ChannelAxis,
    value_range: ValueRange,
) -> Subject:
    if not is_matrix(image):
        pixels = read(image, mask, channel_axis, value_range)
        return Subject(grid_graph(pixels, sigma, connectivity), pixels.shape, pixels.mask)
    from ...graph.sparse import edge_list

    axis = None if channel_axis == "auto" else channel_axis
    options = {"connectivity": connectivity, "mask": mask, "channel_axis": axis, "value_range": value_range}
    for name, value in options.items():
        if value is not None:
            raise TypeError(f"{name} is an option for images, not for a sparse graph")
    return Subject(edge_list(image), np.shape(image)[:1], None)


def _segment(
    algorithm: Callable[[Graph, int, float], Forest], subject: Subject, scale: float, min_size: int
) -> np.ndarray:
    n = math.prod(subject.shape)
    min_size = min(whole("min_size", min_size), n)
    forest = algorithm(subject.graph, n, non_negative("scale", scale))
    absorb_small(subject.graph, forest, min_size)
    return number(forest, subject.mask).reshape(subject.shape)
