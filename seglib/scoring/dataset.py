"""The scores of a set of images, as the tables of Berkeley's tool."""

from collections.abc import Sequence

import numpy as np

from .image import Sweep, f_measure, rates

REGION_TABLES = ("eval_cover", "eval_cover_th", "eval_cover_img", "eval_RI_VOI", "eval_RI_VOI_thr")


def best_f(thresholds: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Threshold, recall, precision and F where F peaks, on straight lines between the thresholds."""
    steps = np.linspace(0, len(thresholds) - 1, 99 * (len(thresholds) - 1) + 1)
    t, r, p = (np.interp(steps, np.arange(len(thresholds)), y) for y in (thresholds, *rates(counts).T[:2]))
    return np.column_stack([t, r, p, f_measure(r, p)])[f_measure(r, p).argmax()]


def tables(sweeps: Sequence[Sweep]) -> dict[str, np.ndarray]:
    """The contents of each eval_*.txt file. docs/scoring.md names the columns."""
    thresholds, numbers = sweeps[0].thresholds, np.arange(1, len(sweeps) + 1)
    counts = np.array([one.counts for one in sweeps])
    curve = rates(counts.sum(axis=0))
    each_at_its_best = counts[numbers - 1, rates(counts)[..., 2].argmax(axis=1)].sum(axis=0)
    recalls, first = np.unique(curve[:, 0], return_index=True)
    precisions = np.interp(np.arange(101) / 100, recalls, curve[first, 1], left=0, right=0)
    average_precision = precisions.sum() / 100 if len(recalls) > 1 else 0
    result = {
        "eval_bdry": np.r_[
            best_f(thresholds, counts.sum(axis=0)), rates(each_at_its_best), average_precision
        ],
        "eval_bdry_thr": np.column_stack([thresholds, curve]),
        "eval_bdry_img": np.column_stack([numbers, [best_f(thresholds, one.counts) for one in sweeps]]),
    }
    if sweeps[0].regions is None:
        return result
    covering, reverse, rand, variation = np.array([one.regions for one in sweeps]).transpose(2, 0, 1)
    share = np.array([one.area for one in sweeps], float)
    share /= share.sum()
    pooled, mean_rand, mean_variation = share @ covering, rand.mean(axis=0), variation.mean(axis=0)
    best, any_level = covering.argmax(axis=1), share @ np.array([one.best_covering for one in sweeps])
    most, reverse = covering.max(axis=1), reverse[numbers - 1, best]
    rand_row = [thresholds[mean_rand.argmax()], mean_rand.max(), rand.max(axis=1).mean()]
    variation_row = [thresholds[mean_variation.argmin()], mean_variation.min(), variation.min(axis=1).mean()]
    regions = [
        np.r_[thresholds[pooled.argmax()], pooled.max(), share @ most, any_level],
        np.column_stack([thresholds, pooled]),
        np.column_stack([numbers, thresholds[best], most, reverse]),
        np.r_[rand_row, variation_row],
        np.column_stack([thresholds, mean_rand, mean_variation]),
    ]
    return result | dict(zip(REGION_TABLES, regions))


def summary(sweeps: Sequence[Sweep]) -> dict[str, float]:
    """The headline scores. ODS takes one threshold for the whole set, and OIS the best for each image."""
    found = tables(sweeps)
    pairwise = np.array([one.pairwise[:, 2] for one in sweeps])
    result = dict(zip(("ODS", "OIS", "AP"), found["eval_bdry"][[3, 6, 7]]))
    result |= {"pairwise ODS": pairwise.mean(axis=0).max(), "pairwise OIS": pairwise.max(axis=1).mean()}
    if "eval_cover" in found:
        result["covering"] = found["eval_cover"][1]
        result["Rand index"], result["variation of information"] = found["eval_RI_VOI"][[1, 4]]
    return {name: float(value) for name, value in result.items()}
