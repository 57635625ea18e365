"""One image scored at each of several thresholds, from fine to coarse."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..defaults import THRESHOLDS
from .boundaries import boundary_map, thin
from .matching import match
from .overlap import overlap, reverse_covering
from .truths import Truths, label_image


def f_measure(recall: np.ndarray, precision: np.ndarray) -> np.ndarray:
    return 2 * recall * precision / np.maximum(recall + precision, 1e-300)


class Rates(NamedTuple):
    recall: np.ndarray
    precision: np.ndarray
    f: np.ndarray


class Counts(NamedTuple):
    """Of boundary pixels. The true ones are summed over the annotators."""

    true_matched: np.ndarray
    true: np.ndarray
    found_matched: np.ndarray
    found: np.ndarray

    def rates(self) -> Rates:
        """As in Berkeley's tool, 0 out of 0 is 0."""
        recall = self.true_matched / np.maximum(self.true, 1)
        precision = self.found_matched / np.maximum(self.found, 1)
        return Rates(recall, precision, f_measure(recall, precision))


class RegionSweep(NamedTuple):
    covering: np.ndarray
    reverse_covering: np.ndarray
    rand_index: np.ndarray
    variation: np.ndarray
    best_covering: float  # with each true region taking its match from any threshold
    area: float  # pixels, summed over annotators


class Sweep(NamedTuple):
    """One image's tallies. Each array in it has a value for each threshold."""

    thresholds: np.ndarray
    counts: Counts
    pairwise: Rates  # averaged over annotators taken alone
    regions: RegionSweep | None = None  # None if the result or the truth is only boundaries


def sweep_labels(segmentations: Iterable[ArrayLike], truths: Truths) -> Sweep:
    """Score several label images. Their thresholds are 1, 2, 3 ..."""
    images = [label_image(labels, "the labels", len(truths.shape)) for labels in segmentations]
    for image in images:
        truths.check(image.shape)
    every = np.arange(len(images))
    counts, pairwise = _score_boundaries(map(boundary_map, images), truths, every)
    return Sweep(every + 1.0, counts, pairwise, _score_regions(images, truths, every))


def full_strength(strongest: float) -> float:
    """The value that counts as 1 in a set of boundary maps: a standard white, unless they are far fainter."""
    return next((white for white in (1, 255, 65535) if white / 4 < strongest <= white), strongest or 1)


def sweep_strength(strength: np.ndarray, truths: Truths, count: int = THRESHOLDS) -> Sweep:
    """Score a boundary map in [0, 1] at `count` evenly spaced thresholds."""
    thresholds = np.linspace(1 / (count + 1), 1 - 1 / (count + 1), count)
    distinct, stand_in = _distinct(thresholds, strength, "left")
    return Sweep(thresholds, *_score_boundaries((strength >= t for t in distinct), truths, stand_in))


def sweep_ucm(ucm2: np.ndarray, truths: Truths, count: int = THRESHOLDS) -> Sweep:
    """Score a contour map in Berkeley's double-size form, by its boundaries and its regions."""
    from scipy import ndimage

    edges = sweep_strength(ucm2[2::2, 2::2], truths, count)
    distinct, stand_in = _distinct(edges.thresholds, ucm2, "right")
    images = (ndimage.label(ucm2 <= t, np.ones((3, 3)))[0][1::2, 1::2] for t in distinct)
    return edges._replace(regions=_score_regions(images, truths, stand_in))


def _distinct(
    thresholds: np.ndarray, values: np.ndarray, side: Literal["left", "right"]
) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds that cut `values` differently, and which of them stands in for each threshold."""
    cuts = np.searchsorted(np.unique(values[values > 0]), thresholds, side)
    _, first, stand_in = np.unique(cuts, return_index=True, return_inverse=True)
    return thresholds[first], stand_in


def _score_boundaries(
    edges: Iterable[np.ndarray], truths: Truths, stand_in: np.ndarray
) -> tuple[Counts, Rates]:
    if not truths.boundaries:  # of a volume
        unknown = np.full(len(stand_in), np.nan)
        return Counts(*[unknown] * 4), Rates(*[unknown] * 3)
    pooled, pairwise = [], []
    true = np.array([np.count_nonzero(truth) for truth in truths.boundaries])
    judged_by_any = np.any(truths.judged, axis=0)
    for edge in edges:
        truths.check(edge.shape)
        edge = thin(edge) & judged_by_any
        pixels = np.flatnonzero(edge)
        matched = match(edge, truths.boundaries, truths.tolerance)
        hits = matched.sum(axis=1)
        found = [np.count_nonzero(judged.take(pixels) | row) for judged, row in zip(truths.judged, matched)]
        pooled.append([hits.sum(), true.sum(), matched.any(axis=0).sum(), len(pixels)])
        pairwise.append(np.mean(Counts(hits, true, hits, np.array(found)).rates(), axis=1))
    return Counts(*np.array(pooled)[stand_in].T), Rates(*np.array(pairwise)[stand_in].T)


def _score_regions(images: Iterable[np.ndarray], truths: Truths, stand_in: np.ndarray) -> RegionSweep | None:
    if not truths.has_regions:
        return None
    rows = []
    best_covered = np.zeros(1)
    area = float(sum(np.count_nonzero(known) for known in truths.known))
    where = [slice(None) if known.all() else known.ravel() for known in truths.known]
    for flat in map(np.ravel, images):
        each = [overlap(flat[known], truth.ravel()[known]) for truth, known in zip(truths.labels, where)]
        covered = np.concatenate([one.covered for one in each])
        best_covered = np.maximum(best_covered, covered)
        means = np.mean([(one.rand_index, one.variation) for one in each], axis=0)
        rows.append([covered.sum() / area, reverse_covering(each), *means])
    covering, reverse, rand_index, variation = np.array(rows)[stand_in].T
    return RegionSweep(covering, reverse, rand_index, variation, best_covered.sum() / area, area)
