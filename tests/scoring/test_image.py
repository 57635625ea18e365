import numpy as np
import pytest

import seglib
from seglib import human_agreement

HALVES = np.repeat([[0, 1]], 100, axis=1).repeat(200, axis=0)


def test_pooled_and_pairwise_differ_as_defined():
    scores = seglib.score(HALVES + 2 * HALVES.T, [HALVES, HALVES.T])
    assert (scores.precision, scores.recall) == pytest.approx((1, 1), abs=0.01)
    assert (scores.pairwise_precision, scores.pairwise_f) == pytest.approx((1 / 2, 2 / 3), abs=0.01)
    assert human_agreement([HALVES, HALVES]).f == 1
    assert human_agreement([HALVES, HALVES.T]).f < 0.05


def test_zero_is_a_region_unless_ignored():
    truth = np.where(HALVES, 1 + HALVES.T, 0)
    assert seglib.score(HALVES.T, truth).recall < 0.5
    ignoring = seglib.score(HALVES.T, truth, ignore=0)
    assert seglib.score(HALVES.T, np.ma.masked_equal(truth, 0)) == ignoring
    assert (ignoring.f, ignoring.covering, ignoring.variation_of_information) == (1, 1, 0)


@pytest.mark.parametrize(
    ("truths", "message"), [(HALVES[1:], "shape"), ([], "one or more"), (HALVES / 2, "whole")]
)
def test_bad_truths(truths, message):
    with pytest.raises(ValueError, match=message):
        seglib.score(HALVES, truths)
