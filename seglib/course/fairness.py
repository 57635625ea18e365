"""Equal care for both sides of a comparison: one way to tune, and one way to tell a loss from chance."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

MARGIN = 0.01  # the gap in F that counts, everywhere: one in the last digit that paper 2 prints
LEAST_GAIN = 0.001  # that is worth a step of the search
DRAWS = 1000

Result = TypeVar("Result")
Values = dict[str, float]


def climb(score: Callable[[Values], float], ladders: Mapping[str, Sequence[float]], start: Values) -> Values:
    """Move one parameter at a time to a neighbouring rung of its ladder, for as long as the score rises.

    It is an error to finish on the end of a ladder, since a better value may lie beyond.
    """
    best, best_score = start, score(start)
    tried = [start]
    moved = True
    while moved:
        moved = False
        for name, ladder in ladders.items():
            for direction in (1, -1):
                while 0 <= (rung := ladder.index(best[name]) + direction) < len(ladder):
                    trial = best | {name: ladder[rung]}
                    if trial in tried:
                        break
                    tried.append(trial)
                    if (trial_score := score(trial)) < best_score + LEAST_GAIN:
                        break
                    best, best_score, moved = trial, trial_score, True
    for name, ladder in ladders.items():
        require_interior(name, ladder, best[name])
    return best


def require_interior(name: str, ladder: Sequence[float], best: float) -> None:
    """Nothing lies beyond 0 or infinity, so those may be the best."""
    if best in (ladder[0], ladder[-1]) and best not in (0, math.inf):
        raise ValueError(f"the best {name}, {best:g}, lies on the edge of its search; widen it")


def best_step(name: str, ladder: Sequence[float], scores: np.ndarray, *, strict: bool = True) -> float:
    """The rung with the best score. A run of a few images is not `strict`, as its best is mostly chance."""
    best = ladder[int(np.argmax(scores))]
    if strict:
        require_interior(name, ladder, best)
    return best


class Gap(NamedTuple):
    """One method's score less another's, and the range that holds 95% of other draws of the images."""

    measured: float
    least: float
    most: float

    def __str__(self) -> str:
        return f"{self.measured:+.3f} ({self.least:+.3f} to {self.most:+.3f})"

    @property
    def no_loss(self) -> str:
        """The verdict on a claim that the first is as good as the second."""
        if self.least > -MARGIN:
            return "reproduced"
        return "differs" if self.most < 0 else "undecided"


def gap(first: Sequence[Result], second: Sequence[Result], score: Callable[[Sequence[Result]], float]) -> Gap:
    """Bootstrap: draw as many images again, with repeats allowed, and score both methods on the same draw."""
    draws = np.random.default_rng(0).integers(len(first), size=(DRAWS, len(first)))
    gaps = [score([first[i] for i in draw]) - score([second[i] for i in draw]) for draw in draws]
    return Gap(score(first) - score(second), *np.quantile(gaps, [0.025, 0.975]))
