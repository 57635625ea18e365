"""Evidence of a boundary at a point: how colour and texture differ between the two sides of a line.

The image is pooled into square cells. Six strips of cells lie parallel to the line, and two strips side by
side stand for a half-disc:

    strip          0   1   2 | 3   4   5
    on the line        L   L | R   R
    before it      L   L   R | R
    after it               L | L   R   R
    rims                   L | R
"""

import itertools

import numpy as np

from ...jit import helper, in_threads, kernel
from .cues import GROUPS, N_BINS, N_CHANNELS, STARTS, Cues

CELLS = (2, 4, 8, 16)  # their sizes in pixels, each twice the last
STRIPS = 6
SPACING = 1.2  # in cells: between strips, and between the three samples of a strip
EMPTY_BIN = 0.5  # is added to a bin's count, so that nearly empty bins do not shout
MEAN_UNIT = 100  # divides a squared difference of means, to bring it near the size of a χ²

# "thinned" is the difference less the greater of those before and after it, so it peaks only on the line.
# "rims" compares just the two strips that touch the line.
MEASURES = ("difference", "thinned", "rims")
NAMES = [
    f"{group} {measure} at {cell}" for cell, group, measure in itertools.product(CELLS, GROUPS, MEASURES)
]


def half_discs(cues: Cues, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """A row for each (row, col) point and its unit normal, with a column for each of the NAMES."""
    pyramid = [_pooled_in_pairs(cues)]
    while len(pyramid) < len(CELLS):
        pyramid.append(_halve(pyramid[-1]))

    out = np.empty((len(points), len(CELLS), len(GROUPS), len(MEASURES)), np.float32)

    def compare(level: int) -> None:
        in_cells = (points + 0.5) / CELLS[level] - 0.5
        _compare_sides(pyramid[level], in_cells, normals, out[:, level])

    in_threads(compare, range(len(CELLS)))
    return out.reshape(len(points), len(NAMES))


def _pooled_in_pairs(cues: Cues) -> np.ndarray:
    """The channels summed over cells of 2×2 pixels. An odd last row or column counts twice."""
    height, width = ((n + 1) // 2 for n in cues.shape)
    y, x = np.arange(2 * height), np.arange(2 * width)
    cell = (y[:, None] // 2 * width + x // 2).astype(np.int32)
    rows, cols = y.clip(max=cues.shape[0] - 1), x.clip(max=cues.shape[1] - 1)
    return cues.totals(cell, rows, cols).reshape(height, width, -1)


@kernel
def _halve(cells: np.ndarray) -> np.ndarray:
    """The mean of each 2×2 block. An odd last row or column counts twice."""
    height, width, _ = cells.shape
    out = np.empty(((height + 1) // 2, (width + 1) // 2, N_CHANNELS), np.float32)
    for y in range(0, height, 2):
        for x in range(0, width, 2):
            below, beside = min(y + 1, height - 1), min(x + 1, width - 1)
            a, b, c, d = cells[y, x], cells[below, x], cells[y, beside], cells[below, beside]
            for k in range(N_CHANNELS):
                out[y // 2, x // 2, k] = ((a[k] + b[k]) + (c[k] + d[k])) * np.float32(0.25)
    return out


@kernel
def _compare_sides(cells: np.ndarray, points: np.ndarray, normals: np.ndarray, out: np.ndarray) -> None:
    strips = np.empty((STRIPS, N_CHANNELS), np.float32)
    terms = np.empty((4, N_CHANNELS), np.float32)
    on, before, after, rims = terms[0], terms[1], terms[2], terms[3]
    for p in range(len(points)):
        _sample_strips(cells, points[p], normals[p], strips)
        for k in range(N_CHANNELS):
            on[k] = _term(strips[1, k] + strips[2, k], strips[3, k] + strips[4, k], k)
            before[k] = _term(strips[0, k] + strips[1, k], strips[2, k] + strips[3, k], k)
            after[k] = _term(strips[2, k] + strips[3, k], strips[4, k] + strips[5, k], k)
            rims[k] = _term(strips[2, k], strips[3, k], k)
        for g in range(len(GROUPS)):
            difference = _distance(on, g)
            out[p, g, 0] = difference
            out[p, g, 1] = difference - max(_distance(before, g), _distance(after, g))
            out[p, g, 2] = _distance(rims, g)


@helper
def _sample_strips(cells: np.ndarray, point: np.ndarray, normal: np.ndarray, strips: np.ndarray) -> None:
    for s in range(STRIPS):
        for k in range(N_CHANNELS):
            strips[s, k] = 0
        across = SPACING * (s - (STRIPS - 1) / 2)
        for along in (-SPACING, 0.0, SPACING):
            y = point[0] + across * normal[0] + along * normal[1]
            x = point[1] + across * normal[1] - along * normal[0]
            _add_sample(cells, y, x, strips[s])


@helper
def _add_sample(cells: np.ndarray, y: float, x: float, total: np.ndarray) -> None:
    """Add the channels at (y, x), interpolated between the four nearest cells."""
    last_row, last_col = cells.shape[0] - 1, cells.shape[1] - 1
    y, x = min(max(y, 0.0), last_row), min(max(x, 0.0), last_col)
    top, left = np.uint32(y), np.uint32(x)
    bottom, right = np.uint32(min(y + 1, last_row)), np.uint32(min(x + 1, last_col))
    down, across = np.float32(y - top), np.float32(x - left)
    a, b, c, d = cells[top, left], cells[top, right], cells[bottom, left], cells[bottom, right]
    for k in range(N_CHANNELS):
        upper = a[k] + across * (b[k] - a[k])
        lower = c[k] + across * (d[k] - c[k])
        total[k] += upper + down * (lower - upper)


@helper
def _term(a: np.float32, b: np.float32, channel: int) -> np.float32:
    """One bin's share of the χ² distance, or the squared difference of two means."""
    return (a - b) * (a - b) / (a + b + np.float32(EMPTY_BIN) if channel < N_BINS else np.float32(MEAN_UNIT))


@helper
def _distance(terms: np.ndarray, group: int) -> np.float32:
    total = np.float32(0)
    for k in range(STARTS[group], STARTS[group + 1]):
        total += terms[k]
    return np.sqrt(total)
