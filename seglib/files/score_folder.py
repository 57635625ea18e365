"""`seglib score`: check every result against its truths, and then score them all."""

from functools import partial

from ..parallel import each
from ..scoring.thresholds import Sweep, sweep_labels, sweep_strength, sweep_ucm
from .annotations import read_result, read_truths
from .pairing import Case, refuse


def score_cases(
    cases: list[Case], thresholds: int, kind: str | None, ignore: int | None, jobs: int, scheduler: str | None
) -> list[Sweep]:
    """Check every file first, so that a fault is named before the long work."""
    forms = list(each(partial(_form, kind=kind, ignore=ignore), cases, jobs=jobs, scheduler=scheduler))
    refuse([str(form) for form in forms if isinstance(form, ValueError)])
    odd = [(case, form) for case, form in zip(cases, forms) if form != forms[0]]
    refuse([f"{case.result} holds {form}, but {cases[0].result} {forms[0]}" for case, form in odd])
    sweep = partial(_sweep, count=thresholds, kind=kind, ignore=ignore)
    return list(each(sweep, cases, jobs=jobs, scheduler=scheduler, progress="scoring"))


def _form(case: Case, kind: str | None, ignore: int | None) -> str | ValueError:
    """What a result holds, in words, or what is wrong with it."""
    try:
        truths = read_truths(case.truths, ignore)
        result = read_result(case.result, kind)
    except ValueError as error:
        return error
    expected = tuple(2 * n + 1 for n in truths.shape) if result.kind == "ucm2" else truths.shape
    for image in result.images:
        if image.shape != expected:
            return ValueError(
                f"{case.result} has shape {image.shape}, but {case.truths[0]} calls for {expected}"
            )
    return f"{len(result.images)} segmentation(s)" if result.kind == "labels" else f"a {result.kind} map"


def _sweep(case: Case, count: int, kind: str | None, ignore: int | None) -> Sweep:
    truths = read_truths(case.truths, ignore)
    result = read_result(case.result, kind)
    if result.kind == "labels":
        return sweep_labels(result.images, truths)
    sweep = sweep_ucm if result.kind == "ucm2" else sweep_strength
    return sweep(result.images[0], truths, count)
