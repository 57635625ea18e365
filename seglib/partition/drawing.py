"""Flat drawings: charts, maps and masks. Their regions need no guessing, so they are found at full size."""

from dataclasses import replace

import numpy as np

from ..graph.cracks import cracks, whole_blocks
from ..graph.grid import grid_graph
from ..image.pixels import Pixels
from .spanning.forest import number
from .spanning.kruskal import merge
from .spanning.small import join_marked

BANDS, BAND_HEIGHT = 8, 8  # these few rows show nearly every photo not to be a drawing
RIM = 2  # a drawing's colour changes only within this many pixels of a flat patch,
LEAST_ON_RIMS = 0.9  # or at least this share of its changes do
SMOOTHED = 0.1  # with this many blended pixels for each change, the edges were anti-aliased
MOST_SHAPES = 50_000
SPECK = 9  # pixels; fewer in a tiny image
MOSAIC = 1000  # a shape that covers less than 1 part in this many could be one enlarged pixel,
FEW_COLOURS = 16  # unless the picture has no more colours than this
HALF_STRENGTH = 16  # the step, in grey levels, that makes a border of strength 0.5
LEAST_SPAN = 90  # a drawing with less contrast, such as classes 1, 2 and 3, is judged as if it had this


def shapes(pixels: Pixels) -> np.ndarray | None:
    """Labels for the connected areas of one colour, or None if the picture is no flat drawing."""
    tops = np.linspace(0, pixels.shape[0], BANDS, endpoint=False).astype(int)
    rows = np.unique((tops[:, None] + np.arange(BAND_HEIGHT)).clip(max=pixels.shape[0] - 1))
    if not _only_on_rims(_changes(pixels, rows)):
        return None
    changes = _changes(pixels, slice(None))
    if not _only_on_rims(changes):
        return None

    is_smoothed = _count_blended(pixels, changes) > SMOOTHED * np.count_nonzero(changes)
    wide = np.flatnonzero(whole_blocks(changes))
    labels = _areas_of_one_colour(pixels, 4, wide if is_smoothed else None)
    if _look_drawn(pixels, labels):
        return labels
    # The pixels of a thin, slanting line touch only at corners. It then goes to the areas that it parts.
    is_outlined = not is_smoothed and _look_drawn(pixels, _areas_of_one_colour(pixels, 8))
    return _areas_of_one_colour(pixels, 4, wide) if is_outlined else None


def step_strengths(pixels: Pixels, places: np.ndarray) -> np.ndarray:
    """From 0 to 1 at each of those flat indices, by its greatest step in any channel to a neighbour."""
    here, *around = _crosses(replace(pixels, clipped=False), places)
    step = np.abs(np.subtract(around, here)).max(axis=(0, 1))
    span = np.ptp(here) if here.size else LEAST_SPAN
    return step / (step + HALF_STRENGTH * min(span / LEAST_SPAN, 1))


def _areas_of_one_colour(pixels: Pixels, connectivity: int, kept: np.ndarray | None = None) -> np.ndarray:
    """With `kept`, an area that holds none of those flat indices joins its most alike neighbour."""
    graph = grid_graph(replace(pixels, clipped=False), 0, connectivity)
    forest = merge(graph, pixels.data[0].size, 0.0)  # at scale 0, Algorithm K joins only equal neighbours
    if kept is not None:
        join_marked(graph, forest, kept)
    return number(forest, pixels.mask).reshape(pixels.shape)


def _look_drawn(pixels: Pixels, labels: np.ndarray) -> bool:
    """A photo with few grey levels is mostly specks, and one enlarged by repeating pixels is a mosaic."""
    areas = np.bincount(labels.ravel())[1:]
    specks = np.count_nonzero(areas < min(SPECK, areas.sum() / SPECK**2))
    if len(areas) > MOST_SHAPES or 2 * specks > len(areas):
        return False
    has_tiles = 2 * areas[areas * MOSAIC < areas.sum()].sum() > areas.sum()
    return not has_tiles or len(np.unique(pixels.data[0][labels > 0])) <= FEW_COLOURS


def _changes(pixels: Pixels, rows: slice | np.ndarray) -> np.ndarray:
    """The visible pixels whose 2×2 block, to the lower right, is not of one colour."""
    changes = np.asarray(cracks(pixels.data[:, rows]).corners().any(axis=0))
    if pixels.mask is None:
        return changes
    return changes & pixels.mask[rows] & ~cracks(pixels.mask[rows]).corners()


def _only_on_rims(changes: np.ndarray) -> bool:
    near = whole_blocks(changes)
    for view in [near, near.T] * RIM:
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    return bool(np.count_nonzero(changes & near) >= LEAST_ON_RIMS * np.count_nonzero(changes))


def _count_blended(pixels: Pixels, changes: np.ndarray) -> int:
    """A blended pixel's colour lies between those on its two sides."""
    here, above, below, left, right = _crosses(pixels, np.flatnonzero(changes))
    between = [((here - a) * (b - here)).sum(axis=0) > 0 for a, b in ((above, below), (left, right))]
    return int(np.count_nonzero(np.any(between, axis=0)))


def _crosses(pixels: Pixels, places: np.ndarray) -> list[np.ndarray]:
    """The levels at those flat indices, and above, below, left and right. A missing neighbour is no step."""
    y, x = np.unravel_index(places, pixels.shape)
    height, width = pixels.shape
    cross = []
    for dy, dx in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)):
        there = ((y + dy).clip(0, height - 1), (x + dx).clip(0, width - 1))
        if pixels.mask is not None:
            there = tuple(np.where(pixels.mask[there], there, (y, x)))
        cross.append(pixels.levels(there).astype(float))
    return cross
