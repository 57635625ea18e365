"""The scores of one image: for one segmentation, or for a sweep from fine to coarse."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .boundaries import boundary_map, match, thin
from .regions import overlap


class Scores(NamedTuple):
    """Boundary scores, pooled and pairwise, then region scores. All but the last are best at 1."""

    precision: float
    recall: float
    f: float
    pairwise_precision: float
    pairwise_recall: float
    pairwise_f: float
    covering: float
    rand_index: float
    variation_of_information: float


class Sweep(NamedTuple):
    """One image's tallies, a row for each threshold. The region fields are None for a bare boundary map."""

    thresholds: np.ndarray
    counts: np.ndarray  # true pixels matched, true pixels, found pixels matched, found pixels
    pairwise: np.ndarray  # recall, precision and F, averaged over annotators
    regions: np.ndarray | None = None  # covering, reverse covering, Rand index, variation of information
    best_covering: float | None = None  # with each true region taking its match from any threshold
    area: float | None = None  # pixels, summed over annotators


class Truths:
    """One image's annotations. Pixels masked or labelled `ignore` count for nothing, nor their outline."""

    def __init__(self, truths: Any, ignore: int | None = None, boundaries: Sequence[np.ndarray] = ()) -> None:
        several = len(truths) == 0 or np.ndim(truths[0]) == 2
        if isinstance(truths, np.ndarray) and truths.ndim == 3 and truths.shape[-1] in (3, 4):
            raise ValueError("a truth must be a label image, not colours; read it with seglib.load_labels")
        truths = list(truths) if several else [truths]
        self.labels = [label_image(truth, "a truth") for truth in truths]
        if len(shapes := {truth.shape for truth in self.labels}) != 1:
            raise ValueError(
                f"the truths must be one or more label images of one shape, not {sorted(shapes)}"
            )
        self.shape = shapes.pop()
        self.known = [~np.ma.getmaskarray(truth) for truth in truths]
        if ignore is not None:
            self.known = [known & (truth != ignore) for known, truth in zip(self.known, self.labels)]
        if not all(known.any() for known in self.known):
            raise ValueError(f"a truth holds nothing but the ignored label {ignore}")
        self.judged = [known & ~boundary_map(known) for known in self.known]
        edges = boundaries or [thin(boundary_map(truth)) for truth in self.labels]
        self.boundaries = [(edge > 0) & judged for edge, judged in zip(edges, self.judged)]

    def check(self, shape: tuple[int, ...]) -> None:
        if shape != self.shape:
            raise ValueError(f"the result has shape {shape}, but its truth has shape {self.shape}")


def label_image(labels: ArrayLike, what: str) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.ndim != 2 or labels.size == 0:
        raise ValueError(
            f"{what} must be a 2-D label image, not of shape {labels.shape}; see seglib.load_labels"
        )
    if labels.dtype.kind not in "bui" and not (labels.dtype.kind == "f" and (labels == labels.round()).all()):
        raise ValueError(f"{what} must hold whole numbers, one for each region")
    return labels


def f_measure(recall: Any, precision: Any) -> Any:
    return 2 * recall * precision / np.maximum(recall + precision, 1e-300)


def rates(counts: np.ndarray) -> np.ndarray:
    """Recall, precision and F along the last axis. As in Berkeley's tool, 0 out of 0 is 0."""
    recall, precision = (counts[..., i] / np.maximum(counts[..., i + 1], 1) for i in (0, 2))
    return np.stack([recall, precision, f_measure(recall, precision)], axis=-1)


def score(labels: ArrayLike, truths: Any, *, ignore: int | None = None) -> Scores:
    """Score a label image against one true label image, or a list of them by several annotators.

    Boundaries are thinned and matched one to one, within 0.75% of the diagonal. Pooled scores are Berkeley's:
    a found pixel is right if any annotator matches it. Pairwise scores average over annotators taken alone.
    Label 0 is a region like any other, unless `ignore=0` says that those pixels of a truth are unlabelled.

    >>> halves = np.repeat([[1, 2]], 5, axis=1).repeat(10, axis=0)
    >>> score(halves, halves).f, round(score(halves.T, halves).covering, 3)
    (1.0, 0.333)
    """
    one = sweep_labels([labels], truths if isinstance(truths, Truths) else Truths(truths, ignore))
    assert one.regions is not None
    return Scores(
        *np.r_[
            rates(one.counts[0])[[1, 0, 2]], one.pairwise[0, [1, 0, 2]], one.regions[0, [0, 2, 3]]
        ].tolist()
    )


def human_agreement(truths: Any) -> Scores:
    """The mean score of each annotator against the others."""
    labels = (truths if isinstance(truths, Truths) else Truths(truths)).labels
    if len(labels) < 2:
        raise ValueError("human agreement needs at least two annotators")
    each = [score(one, labels[:i] + labels[i + 1 :]) for i, one in enumerate(labels)]
    return Scores(*np.mean(each, axis=0).tolist())


def sweep_labels(segmentations: Iterable[ArrayLike], truths: Truths) -> Sweep:
    """Score several label images. Their thresholds are 1, 2, 3 ..."""
    images = [label_image(labels, "the labels") for labels in segmentations]
    counts, pairwise = _score_boundaries(map(boundary_map, images), truths)
    return Sweep(np.arange(1.0, len(images) + 1), counts, pairwise, *_score_regions(images, truths))


def sweep_strength(strength: np.ndarray, truths: Truths, count: int = 99) -> Sweep:
    """Score a boundary map in [0, 1] at `count` evenly spaced thresholds."""
    thresholds = np.linspace(1 / (count + 1), 1 - 1 / (count + 1), count)
    distinct, repeat = _distinct(thresholds, strength, "left")
    counts, pairwise = _score_boundaries((strength >= t for t in distinct), truths)
    return Sweep(thresholds, counts[repeat], pairwise[repeat])


def sweep_ucm(ucm2: np.ndarray, truths: Truths, count: int = 99) -> Sweep:
    """Score a contour map in Berkeley's double-size form, by its boundaries and its regions."""
    from scipy import ndimage

    edges = sweep_strength(ucm2[2::2, 2::2], truths, count)
    distinct, repeat = _distinct(edges.thresholds, ucm2, "right")
    images = (ndimage.label(ucm2 <= t, np.ones((3, 3)))[0][1::2, 1::2] for t in distinct)
    regions, best, area = _score_regions(images, truths)
    return edges._replace(regions=regions[repeat], best_covering=best, area=area)


def _distinct(thresholds: np.ndarray, values: np.ndarray, side: Any) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds that cut `values` differently, and which of them stands for each threshold."""
    cuts = np.searchsorted(np.unique(values[values > 0]), thresholds, side)
    _, first, repeat = np.unique(cuts, return_index=True, return_inverse=True)
    return thresholds[first], repeat


def _score_boundaries(edges: Iterable[np.ndarray], truths: Truths) -> tuple[np.ndarray, np.ndarray]:
    counts, pairwise = [], []
    sizes = [np.count_nonzero(truth) for truth in truths.boundaries]
    judged_by_any = np.any(truths.judged, axis=0)
    for edge in edges:
        truths.check(edge.shape)
        edge = thin(edge) & judged_by_any
        matched, at = match(edge, truths.boundaries), np.flatnonzero(edge)
        hits = matched.sum(axis=1)
        found = [np.count_nonzero(judged.take(at) | row) for judged, row in zip(truths.judged, matched)]
        counts.append([hits.sum(), sum(sizes), matched.any(axis=0).sum(), len(at)])
        pairwise.append(rates(np.column_stack([hits, sizes, hits, found])).mean(axis=0))
    return np.array(counts), np.array(pairwise)


def _score_regions(images: Iterable[np.ndarray], truths: Truths) -> tuple[np.ndarray, float, float]:
    rows, best = [], np.zeros(1)
    where = [slice(None) if known.all() else known.ravel() for known in truths.known]
    for flat in map(np.ravel, images):
        each = [overlap(flat[known], truth.ravel()[known]) for truth, known in zip(truths.labels, where)]
        covered, area = np.concatenate([one.covered for one in each]), sum(one.area for one in each)
        best = np.maximum(best, covered)
        means = np.mean([(one.rand_index, one.variation) for one in each], axis=0)
        # The reverse covering lets each found region take its best match from any annotator.
        names, which = np.unique(np.concatenate([one.names for one in each]), return_inverse=True)
        size, fit = np.zeros((2, len(names)))
        np.maximum.at(size, which, np.concatenate([one.size for one in each]))
        np.maximum.at(fit, which, np.concatenate([one.fit for one in each]))
        rows.append([covered.sum() / area, size @ fit / size.sum(), *means])
    return np.array(rows), best.sum() / area, area
