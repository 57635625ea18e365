"""The scores of one segmentation of one image."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .thresholds import sweep_labels
from .truths import Annotations, Truths


class Scores(NamedTuple):
    """Boundary scores, pooled and pairwise, then region scores. All but the last are best at 1.

    References
    ----------
    docs/scoring.md defines each.

    Examples
    --------
    >>> score([[1, 1, 2, 2]], [[1, 1, 1, 1]]).covering
    0.5
    """

    precision: float
    recall: float
    f: float
    pairwise_precision: float
    pairwise_recall: float
    pairwise_f: float
    covering: float
    rand_index: float
    variation_of_information: float


def score(labels: ArrayLike, truths: Annotations | Truths, *, ignore: int | None = None) -> Scores:
    """Score a segmentation as Berkeley's benchmark does.

    Boundaries are thinned and matched one to one, within 0.75% of the diagonal. Pooled scores are Berkeley's:
    a found pixel is right if any annotator matches it. Pairwise scores average over annotators taken alone.

    Parameters
    ----------
    labels : 2-D label image
        Label 0 is a region like any other.
    truths : label image, or a list of them
        One for each annotator. Pixels that a masked array hides count for nothing.
    ignore : int, optional
        A label of the truths that means "unlabelled", such as 0.

    Returns
    -------
    scores : Scores
        A named tuple.

    References
    ----------
    Martin, Fowlkes, Tal and Malik, ICCV 2001; Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011.

    Examples
    --------
    >>> halves = np.repeat([[1, 2]], 5, axis=1).repeat(10, axis=0)
    >>> score(halves, halves).f, round(score(halves.T, halves).covering, 3)
    (1.0, 0.333)
    """
    _, counts, pairwise, regions = sweep_labels(
        [labels], truths if isinstance(truths, Truths) else Truths(truths, ignore)
    )
    assert regions is not None
    pooled = counts.rates()
    return Scores(
        precision=pooled.precision.item(),
        recall=pooled.recall.item(),
        f=pooled.f.item(),
        pairwise_precision=pairwise.precision.item(),
        pairwise_recall=pairwise.recall.item(),
        pairwise_f=pairwise.f.item(),
        covering=regions.covering.item(),
        rand_index=regions.rand_index.item(),
        variation_of_information=regions.variation.item(),
    )


def human_agreement(truths: Annotations | Truths) -> Scores:
    """How well the annotators of one image agree.

    Parameters
    ----------
    truths : list of label images
        One for each of at least two annotators.

    Returns
    -------
    scores : Scores
        The mean score of each annotator against the others.

    References
    ----------
    Monteiro and Campilho, Image Segmentation Using Region Merging Combined with a Multi-class Spectral
    Method, Table 1, which calls it F_H.

    Examples
    --------
    >>> halves = np.repeat([[1, 2]], 5, axis=1).repeat(10, axis=0)
    >>> human_agreement([halves, 3 - halves]).f
    1.0
    """
    labels = (truths if isinstance(truths, Truths) else Truths(truths)).labels
    if len(labels) < 2:
        raise ValueError("human agreement needs at least two annotators")
    each = [score(one, labels[:i] + labels[i + 1 :]) for i, one in enumerate(labels)]
    return Scores(*np.mean(each, axis=0).tolist())
