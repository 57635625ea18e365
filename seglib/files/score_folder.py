"""`seglib score`: pair a folder of results with its truths, score them, and write Berkeley's files."""

import csv
import re
import unicodedata
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..parallel import each
from ..scoring import benchmark
from ..scoring.image import Sweep, sweep_labels, sweep_strength, sweep_ucm
from .annotations import read_result, read_truths
from .folders import files_in
from .images import LABELS, SUFFIXES

KINDS = SUFFIXES - {".jpg", ".jpeg", ".jfif"} | {".mat"}  # JPEG blurs labels, so those are photos
CURVE = "precision_recall.png"


class Case(NamedTuple):
    name: str
    result: Path
    truths: list[Path]


def pair_up(results: Path, truth: Path, out: Path, subset: bool = False) -> list[Case]:
    """NAME's truths are the file NAME.*, or else NAME_1.*, NAME_2.* ... or those in the folder NAME/."""
    found = _named(results, truth, out)
    ours = {name for name, path in found if path.name.endswith(LABELS)}
    named: dict[str, Path] = {}
    for name, path in found:
        is_source = name in ours and not path.name.endswith(LABELS)  # a photo beside its own result
        if not is_source and named.setdefault(name, path) != path:
            raise ValueError(f"{named[name]} and {path} are both results for {name}; score them apart")
    if not named:
        raise ValueError(f"{results} holds no .mat files, label images or boundary maps")
    files = _named(truth, results, out)
    exact, truths, problems = {name for name, _ in files}, defaultdict(list), []
    for name, path in files:
        stems = [
            stem for stem in (re.sub(r"[_-]\d+$", "", name), name.rpartition("/")[0]) if stem not in exact
        ]
        if owner := next((stem for stem in (name, *stems) if stem in named), None):
            truths[owner].append(path)
        elif not subset:
            problems.append(f"{path} has no result (--subset allows that)")
    _refuse(
        [f"{path} has no truth in {truth}" for name, path in named.items() if not truths[name]] + problems
    )
    return [Case(name, path, truths[name]) for name, path in named.items()]


def score_cases(
    cases: list[Case], thresholds: int, kind: str | None, ignore: int | None, **workers: Any
) -> list[Sweep]:
    """Check every file first, so that a fault is named before the long work."""
    forms = list(each(partial(_form, kind=kind, ignore=ignore), cases, **workers))
    _refuse([str(form) for form in forms if isinstance(form, ValueError)])
    _refuse(
        [
            f"{c.result} holds {form}, but {cases[0].result} {forms[0]}"
            for c, form in zip(cases, forms)
            if form != forms[0]
        ]
    )
    return list(
        each(
            partial(_sweep, count=thresholds, kind=kind, ignore=ignore), cases, progress="scoring", **workers
        )
    )


def write_scores(cases: list[Case], sweeps: list[Sweep], out: Path) -> None:
    from ..picture.plots import precision_recall

    tables = benchmark.tables(sweeps)
    for stale in benchmark.REGION_TABLES:
        (out / f"{stale}.txt").unlink(missing_ok=True)  # a boundary map has no region scores to replace these
    for name, rows in tables.items():
        np.savetxt(out / f"{name}.txt", np.atleast_2d(rows), "%10g")
    with open(out / "eval_images.csv", "w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["number", "image", "threshold", "recall", "precision", "F", "pairwise F"])
        for case, sweep, (number, *best) in zip(cases, sweeps, tables["eval_bdry_img"]):
            text = "'" * (case.name[0] in "=+-@\t\r") + case.name  # or a spreadsheet would run it
            writer.writerow([int(number), text, *np.round([*best, sweep.pairwise[:, 2].max()], 6)])
    precision_recall({"results": sweeps}).figure.savefig(out / CURVE, dpi=130)  # type: ignore[union-attr]


def _named(folder: Path, *skip: Path) -> list[tuple[str, Path]]:
    """Each file with its name, less its suffix and the photo's own that `seglib segment` keeps before it."""
    found = []
    for path in files_in(folder, KINDS, *skip):
        name = Path(path.relative_to(folder).as_posix().removesuffix(LABELS))
        name = name.with_suffix("") if name.suffix.lower() in SUFFIXES | KINDS else name
        if path.name != CURVE:  # macOS spells accents with other code points
            found.append((unicodedata.normalize("NFC", name.as_posix()), path))
    return found


def _refuse(problems: list[str]) -> None:
    if problems:
        raise ValueError(
            "; ".join(problems[:5]) + (f"; and {len(problems) - 5} more" if problems[5:] else "")
        )


def _form(case: Case, kind: str | None, ignore: int | None) -> str | ValueError:
    try:
        truths, (kind, result) = read_truths(case.truths, ignore), read_result(case.result, kind)
    except ValueError as error:
        return error
    expected = tuple(2 * n + 1 for n in truths.shape) if kind == "ucm2" else truths.shape
    for image in result if kind == "labels" else [result]:
        if image.shape != expected:
            return ValueError(
                f"{case.result} has shape {image.shape}, but {case.truths[0]} calls for {expected}"
            )
    return f"{len(result)} segmentation(s)" if kind == "labels" else f"a {kind} map"


def _sweep(case: Case, count: int, kind: str | None, ignore: int | None) -> Sweep:
    truths, (kind, result) = read_truths(case.truths, ignore), read_result(case.result, kind)
    if kind == "labels":
        return sweep_labels(result, truths)
    return (sweep_ucm if kind == "ucm2" else sweep_strength)(result, truths, count)
