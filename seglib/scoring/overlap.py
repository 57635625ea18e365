"""Covering, the Rand index and variation of information, from one contingency table."""

from typing import NamedTuple

import numpy as np

from ..graph.edges import pack, unpack


class Overlap(NamedTuple):
    covered: np.ndarray  # for each true region: its area times its best intersection over union
    names: np.ndarray  # for each found region: its label,
    size: np.ndarray  # its area,
    fit: np.ndarray  # and its best intersection over union
    rand_index: float
    variation: float  # in bits


def overlap(found: np.ndarray, truth: np.ndarray) -> Overlap:
    """Compare two flat label arrays."""
    n = len(found)
    changes = (found[1:] != found[:-1]) | (truth[1:] != truth[:-1])
    starts = np.flatnonzero(np.append(True, changes))  # runs of equal pixels are far fewer than pixels
    lengths = np.diff(starts, append=n)
    names, found_of_run = np.unique(found[starts], return_inverse=True)
    _, true_of_run = np.unique(truth[starts], return_inverse=True)
    found_area, true_area = np.bincount(found_of_run, lengths), np.bincount(true_of_run, lengths)

    # Found region f[i] and true region t[i] have shared[i] pixels in common.
    cells, cell_of_run = np.unique(pack(found_of_run, true_of_run), return_inverse=True)
    f, t = unpack(cells)
    shared = np.bincount(cell_of_run, lengths)

    iou = shared / (found_area[f] + true_area[t] - shared)
    disagreements = found_area @ found_area + true_area @ true_area - 2 * shared @ shared
    return Overlap(
        covered=true_area * _greatest(t, iou),
        names=names,
        size=found_area,
        fit=_greatest(f, iou),
        rand_index=1 - disagreements / max(n * (n - 1), 1),
        variation=float(shared @ np.log2(found_area[f] * true_area[t] / shared**2)) / n,
    )


def reverse_covering(annotators: list[Overlap]) -> float:
    """How well the found regions are covered, when each takes its best match from any annotator."""
    _, region = np.unique(np.concatenate([one.names for one in annotators]), return_inverse=True)
    size = _greatest(region, np.concatenate([one.size for one in annotators]))
    fit = _greatest(region, np.concatenate([one.fit for one in annotators]))
    return size @ fit / size.sum()


def _greatest(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    greatest = np.zeros(group.max() + 1)
    np.maximum.at(greatest, group, values)
    return greatest
