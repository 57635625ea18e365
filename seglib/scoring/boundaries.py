"""Boundary maps, and thinning them."""

from functools import cache

import numpy as np

from ..graph.cracks import cracks
from ..jit import kernel


def boundary_map(labels: np.ndarray) -> np.ndarray:
    """The pixels whose 2×2 block, to the lower right, holds more than one label."""
    return cracks(labels).corners()


def thin(edge: np.ndarray) -> np.ndarray:
    """Guo and Hall's thinning to lines one pixel wide, looking at a pixel again only if a neighbour went."""
    padded = np.zeros((edge.shape[0] + 2, edge.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = edge
    _thin(padded.ravel(), np.flatnonzero(padded), padded.shape[1], _removable())
    return padded[1:-1, 1:-1]


@cache
def _removable() -> np.ndarray:
    """For each of the two passes and each ring of neighbours, anticlockwise from east: may the pixel go?"""
    x = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners, next_sides = x[0::2], x[1::2], np.roll(x[0::2], -1, axis=0)
    one_crossing = (~sides & (corners | next_sides)).sum(axis=0) == 1
    bulk = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    kept = [(y[1] | y[2] | ~y[7]) & y[0] for y in (x, np.roll(x, 4, axis=0))]
    return one_crossing & (bulk >= 2) & (bulk <= 3) & ~np.array(kept)


@kernel
def _thin(image: np.ndarray, pixels: np.ndarray, width: int, removable: np.ndarray) -> None:
    ring = (1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1)
    due = image.astype(np.uint8) * np.uint8(2)  # the passes in which each pixel is still to be looked at
    doomed = np.empty_like(pixels)
    count, turn = len(pixels), 0
    while count:
        kept = gone = 0
        for p in pixels[:count]:
            code = 0
            for bit in range(8):
                code |= image[p + ring[bit]] << bit
            due[p] -= 1
            pixels[kept] = doomed[gone] = p  # written to both lists, and counted in at most one
            gone += removable[turn, code]
            kept += (due[p] > 0) & ~removable[turn, code]
        for p in doomed[:gone]:
            image[p] = False
        for p in doomed[:gone]:
            for step in ring:
                pixels[kept] = p + step
                kept += image[p + step] & (due[p + step] == 0)
                due[p + step] = 2
        count, turn = kept, 1 - turn
