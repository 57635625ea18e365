import math

import numpy as np
import pytest
from scipy import stats

from seglib.course import fairness

LADDERS = {"x": (1, 2, 4, 8, 16), "y": (0, 1, 2, 3, math.inf)}


def test_the_climb_finds_a_peak_that_takes_several_passes():
    def score(values):
        return -((values["x"] - 8) ** 2) - 9 * (values["y"] - math.log2(values["x"])) ** 2

    assert fairness.climb(score, LADDERS, {"x": 1, "y": 0}) == {"x": 8, "y": 3}


def test_a_best_value_on_an_edge_is_an_error_unless_nothing_lies_beyond():
    with pytest.raises(ValueError, match="best x, 16, lies on the edge"):
        fairness.climb(lambda values: values["x"], LADDERS, {"x": 2, "y": 1})
    assert fairness.climb(lambda values: -values["y"], LADDERS, {"x": 2, "y": 2})["y"] == 0
    with pytest.raises(ValueError, match="best scale, 50"):
        fairness.best_step("scale", (50, 100, 200), [0.45, 0.44, 0.43])


def test_the_interval_is_near_students():
    first, second = np.random.default_rng(1).normal(size=(2, 200))
    expected = stats.ttest_rel(first, second).confidence_interval()
    assert fairness.gap(first, second, np.mean)[1:] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("least", "most", "verdict"),
    [(-0.009, 0.02, "reproduced"), (-0.05, -0.001, "differs"), (-0.05, 0.01, "undecided")],
)
def test_the_verdict_on_no_loss(least, most, verdict):
    assert fairness.Gap(0, least, most).no_loss == verdict
