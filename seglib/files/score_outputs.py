"""The files that `seglib score` writes. Only here do scores stand in the columns of Berkeley's tool."""

import csv
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..picture.plots import precision_recall
from ..scoring.dataset import Peak, boundary_scores, peak, region_scores
from ..scoring.thresholds import Sweep
from .pairing import CURVE, Case

REGION_TABLES = ("eval_cover", "eval_cover_th", "eval_cover_img", "eval_RI_VOI", "eval_RI_VOI_thr")
FORMULA_STARTS = tuple("=+-@\t\r")  # a spreadsheet would run a name that begins so


def write_scores(cases: list[Case], sweeps: list[Sweep], out: Path) -> None:
    for stale in REGION_TABLES:
        (out / f"{stale}.txt").unlink(missing_ok=True)  # a boundary map has no region scores to replace these
    peaks = [peak(one.thresholds, one.counts.rates()) for one in sweeps]
    for name, rows in (_boundary_tables(sweeps, peaks) | _region_tables(sweeps)).items():
        np.savetxt(out / f"{name}.txt", np.atleast_2d(rows), "%10g")

    with open(out / "eval_images.csv", "w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["number", "image", "threshold", "recall", "precision", "F", "pairwise F"])
        for number, (case, sweep, best) in enumerate(zip(cases, sweeps, peaks), 1):
            name = f"'{case.name}" if case.name.startswith(FORMULA_STARTS) else case.name
            writer.writerow([number, name, *np.round([*best, sweep.pairwise.f.max()], 6)])
    precision_recall({"results": sweeps}).figure.savefig(out / CURVE, dpi=130)  # type: ignore[union-attr]


def _boundary_tables(sweeps: list[Sweep], peaks: list[Peak]) -> dict[str, ArrayLike]:
    scores = boundary_scores(sweeps)
    return {
        "eval_bdry": np.array([*scores.ods, *scores.ois, scores.average_precision]),
        "eval_bdry_thr": np.column_stack([sweeps[0].thresholds, *scores.curve]),
        "eval_bdry_img": [(number, *best) for number, best in enumerate(peaks, 1)],
    }


def _region_tables(sweeps: list[Sweep]) -> dict[str, ArrayLike]:
    if not (scores := region_scores(sweeps)):
        return {}
    covering, rand, variation, best_covering = scores
    thresholds = sweeps[0].thresholds
    images = []
    for number, image in enumerate((one.regions for one in sweeps if one.regions), 1):
        best = image.covering.argmax()
        images.append([number, thresholds[best], image.covering[best], image.reverse_covering[best]])
    return {
        "eval_cover": [covering.threshold, covering.ods, covering.ois, best_covering],
        "eval_cover_th": np.column_stack([thresholds, covering.curve]),
        "eval_cover_img": images,
        "eval_RI_VOI": [
            rand.threshold,
            rand.ods,
            rand.ois,
            variation.threshold,
            variation.ods,
            variation.ois,
        ],
        "eval_RI_VOI_thr": np.column_stack([thresholds, rand.curve, variation.curve]),
    }
