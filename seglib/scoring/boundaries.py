"""Boundary maps, and their one-to-one matching with an annotator's."""

import math
from functools import cache

import numpy as np

from ..jit import kernel

TOLERANCE = 0.0075  # of the image's diagonal


def boundary_map(labels: np.ndarray) -> np.ndarray:
    """The pixels whose 2×2 block, to the lower right, holds more than one label."""
    edge = np.zeros(labels.shape, bool)
    edge[:, :-1] = labels[:, :-1] != labels[:, 1:]
    edge[:-1] |= labels[:-1] != labels[1:]
    edge[:-1, :-1] |= labels[:-1, :-1] != labels[1:, 1:]
    return edge


def thin(edge: np.ndarray) -> np.ndarray:
    """Guo and Hall's thinning to lines one pixel wide, visiting only the pixels that are set."""
    padded = np.zeros((edge.shape[0] + 2, edge.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = edge
    _thin(padded.ravel(), np.flatnonzero(padded), padded.shape[1], _removable())
    return padded[1:-1, 1:-1]


def match(edge: np.ndarray, truths: list[np.ndarray]) -> np.ndarray:
    """For each annotator, which of the set pixels of `edge` have a partner in a largest matching.

    The nearest pairs are matched first, then the rest along shortest augmenting paths.
    """
    radius = TOLERANCE * math.hypot(*edge.shape)
    pad_rows, pad_cols = (min(int(radius), n - 1) for n in edge.shape)
    width = edge.shape[1] + pad_cols
    rows, cols = np.mgrid[-pad_rows : pad_rows + 1, -pad_cols : pad_cols + 1].reshape(2, -1)
    distance = np.hypot(rows, cols)
    offsets = (rows * width + cols)[np.argsort(distance, kind="stable")[: (distance <= radius).sum()]]

    def places(pixels: np.ndarray) -> np.ndarray:
        flat = np.flatnonzero(pixels)
        return flat + flat // edge.shape[1] * pad_cols + pad_rows * width + pad_cols

    found = places(edge)
    index = np.full((edge.shape[0] + 2 * pad_rows) * width + pad_cols, -1, np.int32)
    index[found] = np.arange(len(found))
    return np.array([_match(index, len(found), places(truth), offsets) >= 0 for truth in truths])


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
    doomed, count, turn, quiet = np.empty_like(pixels), len(pixels), 0, 0
    while quiet < 2:
        kept = gone = 0
        for p in pixels[:count]:
            code = 0
            for bit in range(8):
                code |= image[p + ring[bit]] << bit
            pixels[kept] = doomed[gone] = p
            gone += removable[turn, code]
            kept += not removable[turn, code]
        for p in doomed[:gone]:
            image[p] = False
        count, turn, quiet = kept, 1 - turn, 0 if gone else quiet + 1


@kernel
def _match(index: np.ndarray, count: int, truth: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    partner = np.full(count, -1)  # of each found pixel, as a place in `truth`
    holds = np.full(len(truth), -1)  # the reverse
    lonely, left = np.arange(len(truth)), len(truth)
    for offset in offsets:
        waiting, left = lonely[:left], 0
        for t in waiting:
            f = index[truth[t] + offset]
            if f >= 0 and partner[f] < 0:
                partner[f], holds[t] = t, f
            else:
                lonely[left] = t
                left += 1
    came_from, queue = np.full(count, -1), np.empty(count + 1, np.int64)
    for start in lonely[:left]:
        queue[0], head, tail, free = start, 0, 1, -1
        while head < tail and free < 0:
            for offset in offsets:
                f = index[truth[queue[head]] + offset]
                if f >= 0 and came_from[f] < 0:
                    came_from[f] = queue[head]
                    if partner[f] < 0:
                        free = f
                        break
                    queue[tail] = partner[f]
                    tail += 1
            head += 1
        if free >= 0:  # after a failure the marks stay, since no later path can get through there either
            f = free
            while f >= 0:
                t = came_from[f]
                partner[f], came_from[f] = t, -1
                holds[t], f = f, holds[t]
            for t in queue[:tail]:
                came_from[holds[t]] = -1
    return partner
