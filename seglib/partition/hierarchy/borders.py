"""The graph of touching regions, with the measurements from which a border's strength is predicted."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..image.canvas import nearest
from ..image.cues import BINS, EDGES, HISTOGRAMS, Cues
from ..image.energy import ANGLES
from .regions import Contacts, distinct_pairs

ARC = 12  # a border is measured in arcs, cut by a grid of this many pixels, so that each is nearly straight
FINE = 6  # a border's first cues are gradients and energies; three of its place follow, then half-discs


class Borders(NamedTuple):
    """Everything is kept as a sum, so that merging regions only adds rows."""

    pairs: np.ndarray
    along: np.ndarray  # for each pair: the length of its border, then each cue times that length
    within: np.ndarray  # for each region: its area, then each channel of `Cues` times that area

    @property
    def length(self) -> np.ndarray:
        return self.along[:, 0]

    def merged(self, group: np.ndarray) -> tuple["Borders", np.ndarray]:
        """The graph after region i joins group[i], and each old pair's new row, or -1."""
        a, b = group[self.pairs.T]
        row, count = np.full(len(a), -1), int(group.max()) + 1
        pairs, row[a != b] = distinct_pairs(a[a != b], b[a != b], count)
        return Borders(
            pairs, sums(row[a != b], self.along[a != b], len(pairs)), sums(group, self.within, count)
        ), row


def sums(index: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Add up the rows that have the same index."""
    ones = np.ones(len(index), np.float32)
    return sparse.csc_array((ones, index, np.arange(len(index) + 1)), (count, len(index))) @ rows


def measure(atoms: np.ndarray, touch: Contacts, cues: Cues) -> Borders:
    """Measure atoms 1 to n, which may cover a larger image than the canvas of `cues`."""
    shape = cues.lab.shape[1:]
    shrink, (rows, cols) = np.divide(shape, atoms.shape), nearest(atoms.shape, shape)
    first, second = (
        np.column_stack(np.divmod(pixel, atoms.shape[1])) for pixel in (touch.first, touch.second)
    )
    middle = ((first + second) / 2 + 0.5) * shrink - 0.5
    # The steps from the lower-numbered region to the other add up to the arc's normal, times its length.
    steps = (
        (second - first) * shrink[::-1] * np.sign(atoms.take(touch.second) - atoms.take(touch.first))[:, None]
    )
    cell = (middle.clip(0) // ARC).astype(np.int64) @ (shape[1], 1)
    _, one, arc = np.unique(touch.pair * cues.lab[0].size + cell, return_index=True, return_inverse=True)
    count = np.bincount(arc)[:, None]
    normal, point = sums(arc, steps, len(one)), sums(arc, middle, len(one)) / count
    angle = np.arctan2(*normal.T)
    length = np.hypot(*normal.T)[:, None] + 0.2 * shrink.mean() * count

    turn = np.rint(angle / ANGLES[1]).astype(int)[arc]
    here, there = (rows[pixel[:, 0]] * shape[1] + cols[pixel[:, 1]] for pixel in (first, second))
    fine = [plane.take(here) + plane.take(there) for plane in cues.gradient]
    for energy in cues.energy:
        for k in (turn, turn + len(ANGLES) // 2):  # with the arc, and against it
            start = k % len(ANGLES) * energy[0].size
            fine.append(energy.take(start + here) + energy.take(start + there))
    unit = np.column_stack([np.sin(angle), np.cos(angle)])
    cue = [np.ones_like(length), sums(arc, np.column_stack(fine), len(one)) / count, np.abs(unit[:, :1])]
    cue += [point[:, :1] / shape[0], np.abs(point[:, 1:] / shape[1] - 0.5), cues.across(point, unit)]
    along = sums(
        touch.pair[one], np.hstack(cue, dtype=np.float32) * length.astype(np.float32), len(touch.pairs)
    )
    described = cues.describe(atoms, int(atoms.max()) + 1, rows, cols)[1:] * np.float32(shrink.prod())
    return Borders(
        touch.pairs, along, np.hstack([described[:, : EDGES[1]].sum(axis=1, keepdims=True), described])
    )


def features(borders: Borders) -> dict[str, np.ndarray]:
    """Blocks with a row for each pair: the mean cues on its border, and how its two regions compare."""
    (a, b), length, area = borders.pairs.T, borders.length, borders.within[:, 0]
    along, mean = borders.along[:, 1:] / length[:, None], borders.within[:, 1:] / area[:, None]
    root = np.hstack([np.sqrt(mean[:, :BINS]), mean[:, BINS:]])
    unlike = np.sqrt(np.add.reduceat((root[a] - root[b]) ** 2, EDGES[:-1], axis=1))
    around = sums(a, borders.along[:, :2], len(area)) + sums(b, borders.along[:, :2], len(area))
    perimeter = around[:, 0].clip(1e-6)
    spread = np.add.reduceat(mean[:, :BINS] ** 2, EDGES[:HISTOGRAMS], axis=1)
    rarity = 1 - root[:, : EDGES[3]] @ np.sqrt(area @ mean[:, : EDGES[3]] / area.sum()) / 3
    each = np.column_stack(
        [area, perimeter / np.sqrt(area), around[:, 1] / perimeter, mean[:, BINS:], spread, rarity]
    )
    shares = np.sort(length[:, None] / perimeter[borders.pairs], axis=1)
    fine = along[:, :FINE]
    totals = [unlike[:, groups].sum(axis=1) for groups in (slice(3), slice(1, 3), slice(HISTOGRAMS))]
    low, high = np.minimum(each[a], each[b]), np.maximum(each[a], each[b])
    return {
        "gradients": np.hstack([fine, fine / (length @ fine / length.sum() + 1e-3)]),
        "half-discs": along[:, FINE + 3 :],
        "region differences": np.column_stack([unlike, *totals]),
        "region kinds": np.hstack([low[:, 2:], high[:, 2:]]),
        "geometry": np.column_stack([along[:, FINE : FINE + 3], low[:, :2], high[:, :2], length, shares]),
    }
