"""Covering, the Rand index and variation of information, from one contingency table."""

from typing import NamedTuple

import numpy as np


class Overlap(NamedTuple):
    covered: np.ndarray  # for each true region: its area times its best intersection over union
    names: np.ndarray  # for each found region: its label, its area, and its best intersection over union
    size: np.ndarray
    fit: np.ndarray
    area: float
    rand_index: float
    variation: float  # in bits


def overlap(found: np.ndarray, truth: np.ndarray) -> Overlap:
    """Compare two flat label arrays."""
    starts = np.flatnonzero(np.append(True, (found[1:] != found[:-1]) | (truth[1:] != truth[:-1])))
    lengths = np.diff(starts, append=len(found))  # runs of equal pixels are far fewer than pixels
    (names, f), (_, t) = (np.unique(labels[starts], return_inverse=True) for labels in (found, truth))
    found_area, true_area, n = np.bincount(f, lengths), np.bincount(t, lengths), len(found)
    cells, cell = np.unique(f * len(true_area) + t, return_inverse=True)
    shared, (f, t) = np.bincount(cell, lengths), np.divmod(cells, len(true_area))

    iou = shared / (found_area[f] + true_area[t] - shared)
    best_found, best_true = np.zeros(len(found_area)), np.zeros(len(true_area))
    np.maximum.at(best_found, f, iou)
    np.maximum.at(best_true, t, iou)
    disagreements = found_area @ found_area + true_area @ true_area - 2 * shared @ shared
    variation = float(shared @ np.log2(found_area[f] * true_area[t] / shared**2)) / n
    return Overlap(
        true_area * best_true,
        names,
        found_area,
        best_found,
        n,
        1 - disagreements / max(n * (n - 1), 1),
        variation,
    )
