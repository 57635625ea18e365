"""The largest one-to-one matching between found boundary pixels and an annotator's.

The tolerance grows with the image, and may cover thousands of pixels. So only the nearest pairs are found by
trying every step. The rest come from searches that draw pixels from a `Pool`, and so meet none twice.
"""

import math
from typing import NamedTuple

import numpy as np

from ..defaults import TOLERANCE
from ..jit import kernel, loop
from .pool import Pool, draw, pool

NEAR = 6  # pixels; pairs this close are matched in order of distance. On Berkeley's photos, all are


class Side(NamedTuple):
    """The found pixels, or the true ones."""

    points: np.ndarray  # (row, col)
    partner: np.ndarray  # a point of the other side, or -1

    @classmethod
    def single(cls, points: np.ndarray) -> "Side":
        return cls(points, np.full(len(points), -1, np.int32))


def match(edge: np.ndarray, truths: list[np.ndarray], tolerance: float = TOLERANCE) -> np.ndarray:
    """For each annotator, which of the set pixels of `edge` have a partner in a largest matching.

    The nearest pairs are matched first, and then the rest along augmenting paths, the short ones first.
    """
    radius = tolerance * math.hypot(*edge.shape)
    steps = np.indices((2 * NEAR + 1, 2 * NEAR + 1)).reshape(2, -1).T - NEAR
    distance = np.hypot(*steps.T)
    steps = steps[np.argsort(distance, kind="stable")[: (distance <= min(radius, NEAR)).sum()]]
    points = _points(edge)

    def matched(truth: np.ndarray) -> np.ndarray:
        found, true = Side.single(points), Side.single(_points(truth))
        # The surplus of the larger side would search in vain, so the smaller side does the searching.
        few, many, way = (found, true, -1) if len(points) < len(true.points) else (true, found, 1)
        _match_near(few, many, way * steps, np.zeros(np.add(edge.shape, 2 * NEAR), np.int32))
        _augment(few, many, radius, edge.shape)
        return found.partner >= 0

    return np.array([matched(truth) for truth in truths])


def _points(pixels: np.ndarray) -> np.ndarray:
    return np.column_stack(np.divmod(np.flatnonzero(pixels).astype(np.int32), pixels.shape[1]))


@kernel
def _match_near(few: Side, many: Side, steps: np.ndarray, free: np.ndarray) -> None:
    """`free` is a blank, padded image. It gets the id, plus 1, of each of the `many` that has no partner."""
    for j in range(len(many.points)):
        free[many.points[j, 0] + NEAR, many.points[j, 1] + NEAR] = j + 1
    lonely, left = np.arange(len(few.points)), len(few.points)
    for dy, dx in steps + NEAR:
        waiting, left = left, 0
        for k in range(waiting):
            i = lonely[k]
            place = np.uint32(few.points[i, 0] + dy), np.uint32(few.points[i, 1] + dx)
            if free[place]:
                j, free[place] = free[place] - 1, 0
                few.partner[i], many.partner[j] = j, i
            else:
                lonely[left] = i
                left += 1


def _augment(few: Side, many: Side, radius: float, shape: tuple[int, ...]) -> None:
    """Search in rounds, each deeper than the last, until one that was not cut short finds no path."""
    if few.partner.min(initial=0) >= 0:
        return
    free = pool(many.points, np.flatnonzero(many.partner < 0), radius, shape)
    everyone = pool(many.points, np.arange(len(many.points)), radius, shape)
    crowded = np.zeros(len(few.points), bool)  # those that are known to have no free neighbour
    path = np.empty(len(few.points) + 1, np.int64)
    depth = 2
    while _search(few, many, free, everyone._replace(stop=everyone.stop.copy()), crowded, path[:depth]):
        depth = min(2 * depth, len(path))


@loop
def _search(
    few: Side, many: Side, free: Pool, unvisited: Pool, crowded: np.ndarray, path: np.ndarray
) -> bool:
    """Go depth first from each lonely point, by way of its neighbours' partners. Is another round needed?"""
    again = False
    for first in range(len(few.points)):
        if few.partner[first] >= 0:
            continue
        path[0], length = first, 1
        while length:
            i = path[length - 1]
            y, x = few.points[i, 0], few.points[i, 1]
            j = -1 if crowded[i] else draw(free, y, x)
            if j >= 0:
                _shift(few, many, path[:length], j)
                again = True
                break
            crowded[i] = True
            again |= length == len(path)
            j = draw(unvisited, y, x) if length < len(path) else -1
            if j < 0:
                length -= 1
            else:
                path[length] = many.partner[j]
                length += 1
    return again


@loop
def _shift(few: Side, many: Side, path: np.ndarray, j: int) -> None:
    """The last of the path takes the free point j, and hands its old partner to the one before."""
    for i in path[::-1]:
        many.partner[j] = i
        few.partner[i], j = j, few.partner[i]
