"""Atomic regions: basins of a relief, each of a least size."""

import math

import numpy as np

from ...graph.cracks import cracks, whole_blocks
from ...graph.edges import Grid
from ...graph.grid import layout
from ...image.working_copy import WorkingCopy
from ..spanning.calls import kruskal
from ..spanning.forest import number
from ..spanning.kruskal import merge
from ..spanning.small import absorb_small, join_marked
from .cues import Cues

LEAST_AREA = 16  # enough pixels for a histogram, and few enough to follow thin parts
FEWEST = 64  # a tiny image has smaller atoms, so that there is room for this many
COARSE_WEIGHT = 2  # the coarse gradient is the lower, and the less moved by noise
CRUMB = 4  # after enlarging, a detached piece of fewer working pixels than this is absorbed

NEIGHBOURS = [(np.s_[..., :-1], np.s_[..., 1:]), (np.s_[..., :-1, :], np.s_[..., 1:, :])]  # right, and down


def find_atoms(working_copy: WorkingCopy, cues: Cues, contours: np.ndarray | None = None) -> np.ndarray:
    """Basins of the colour gradient, found on the working copy and carried to the original's pixels."""
    relief = cues.fine_gradient + COARSE_WEIGHT * cues.coarse_gradient
    if contours is not None:  # the deep model's, which raise a ridge where the gradient is faint
        relief = (relief + 1) * np.sqrt(contours + 0.1)
    is_resized = working_copy.shape != working_copy.pixels.shape
    atoms = basins(
        relief, least_area(working_copy, relief.size), working_copy.mask, cues.lab, slivers=not is_resized
    )
    if not is_resized:
        return atoms
    crumb = CRUMB * math.prod(working_copy.pixels.shape) // relief.size
    return connected_pieces(working_copy.enlarge(atoms), crumb)


def least_area(working_copy: WorkingCopy, size: int) -> int:
    """Of an atom, on a copy of the picture that has `size` pixels."""
    coarsest = min(working_copy.size, math.prod(working_copy.pixels.shape))
    return max(min(LEAST_AREA, coarsest // FEWEST), 1) * size // coarsest


def connected_pieces(labels: np.ndarray, min_size: int = 1) -> np.ndarray:
    """At scale 0, Algorithm K joins only equal neighbours."""
    return kruskal(
        labels, scale=0, sigma=0, min_size=min_size, connectivity=4, mask=labels > 0, value_range=(0, 255)
    )


def basins(
    relief: np.ndarray,
    min_size: int,
    mask: np.ndarray | None = None,
    colour: np.ndarray | None = None,
    slivers: bool = True,
) -> np.ndarray:
    """Flood `relief` from below, and let two basins merge only while one is under `min_size`.

    That is the `min_size` pass of Algorithm K, started from single pixels. With `colour`, an edge is lowered
    where its two pixels are alike, so that a border falls exactly on a sharp step. Without `slivers`,
    a basin must be two pixels wide somewhere: resizing leaves a line of blended colour along a step.
    """
    weights = np.full((*relief.shape, len(NEIGHBOURS)), np.inf, np.float32)
    for j, (here, there) in enumerate(NEIGHBOURS):
        height = relief[here] + relief[there] + np.float32(0)  # adding 0 clears the sign of -0.0
        if colour is not None:
            step = np.sqrt(((colour[here] - colour[there]) ** 2).sum(axis=0))
            height *= np.sqrt(np.sqrt(step))  # so mild that it only decides where on a ridge a border falls
        weights[..., j][here] = height if mask is None else np.where(mask[here] & mask[there], height, np.inf)
    _, offsets = layout(relief.shape, 4)
    graph = Grid.of(weights, offsets)
    forest = merge(graph, relief.size, 0.0)  # level ground is one basin
    absorb_small(graph, forest, min_size)
    if not slivers:
        wide = whole_blocks(cracks(number(forest, mask).reshape(relief.shape)).corners())
        join_marked(graph, forest, np.flatnonzero(wide))
    return number(forest, mask).reshape(relief.shape)
