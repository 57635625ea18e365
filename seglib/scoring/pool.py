"""Points that can be drawn out by place. They wait in a grid of cells, and an empty cell costs little."""

from typing import NamedTuple

import numpy as np

from ..jit import helper, kernel

LEAST_SIDE = 6  # of a cell, in pixels: smaller ones would hold a point or two


class Pool(NamedTuple):
    """The points that are left in a cell are ids[start[cell] : stop[cell]]."""

    points: np.ndarray  # (row, col)
    ids: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    cell: np.ndarray  # the row or column of cells that each row or column of pixels lies in
    radius: float


@kernel
def pool(points: np.ndarray, wanted: np.ndarray, radius: float, shape: tuple[int, ...]) -> Pool:
    """Of the points with the `wanted` ids, in an image of that shape."""
    cell = np.arange(max(shape)) // (int(radius / 2) + LEAST_SIDE)
    counts = np.zeros((cell[shape[0] - 1] + 1, cell[shape[1] - 1] + 1), np.int64)
    for i in wanted:
        counts[cell[points[i, 0]], cell[points[i, 1]]] += 1
    start = np.cumsum(counts).reshape(counts.shape) - counts
    ids, stop = np.empty_like(wanted), start.copy()
    for i in wanted:
        home = cell[points[i, 0]], cell[points[i, 1]]
        ids[stop[home]] = i
        stop[home] += 1
    return Pool(points, ids, start, stop, cell, radius)


@helper
def draw(pool: Pool, y: int, x: int) -> int:
    """Take out a point within the radius of (y, x), and return its id, or -1 if there is none."""
    points, ids, start, stop, _, radius = pool
    for row in _cells_near(pool, y, start.shape[0]):
        for col in _cells_near(pool, x, start.shape[1]):
            for place in range(start[row, col], stop[row, col]):
                i = ids[place]
                if (points[i, 0] - y) ** 2 + (points[i, 1] - x) ** 2 <= radius**2:
                    stop[row, col] -= 1
                    ids[place], ids[stop[row, col]] = ids[stop[row, col]], i  # raising `stop` puts it back
                    return i
    return -1


@helper
def _cells_near(pool: Pool, place: int, count: int) -> range:
    first, last = max(place - int(pool.radius), 0), min(place + int(pool.radius), len(pool.cell) - 1)
    return range(pool.cell[first], min(pool.cell[last] + 1, count))
