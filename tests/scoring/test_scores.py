import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial.distance import cdist
from skimage import metrics, morphology
from sklearn.metrics import rand_score

import seglib
from seglib.course import samples
from seglib.scoring import benchmark, boundaries
from seglib.scoring.image import Truths, human_agreement, sweep_strength

HALVES = np.repeat([[0, 1]], 100, axis=1).repeat(200, axis=0)


@pytest.mark.parametrize("density", [0.1, 0.5, 0.9])
def test_thinning_equals_scikit_image(density):
    edge = np.random.default_rng(0).random((60, 70)) < density
    assert np.array_equal(boundaries.thin(edge), morphology.thin(edge))


@pytest.mark.parametrize("shape", [(30, 300), (300, 30), (1, 900), (900, 1), (2, 700)])
@pytest.mark.parametrize("density", [0.05, 0.2])
def test_the_matching_is_a_largest_one(shape, density):
    edge, truth = np.random.default_rng(1).random((2, *shape)) < density
    near = cdist(np.argwhere(edge), np.argwhere(truth)) <= 0.0075 * np.hypot(*shape)
    matched = boundaries.match(edge, [truth])[0]
    largest = (maximum_bipartite_matching(sparse.csr_array(near)) >= 0).sum()
    assert (
        matched.sum() == largest == (maximum_bipartite_matching(sparse.csr_array(near[matched])) >= 0).sum()
    )


def test_region_scores_match_their_definitions():
    found, truth = samples.scene(1)[1], samples.scene(2)[1]
    scores = seglib.score(found, truth)
    covering = sum(
        (truth == t).mean()
        * max(
            ((truth == t) & (found == f)).sum() / ((truth == t) | (found == f)).sum()
            for f in np.unique(found)
        )
        for t in np.unique(truth)
    )
    assert scores.covering == pytest.approx(covering)
    assert scores.rand_index == pytest.approx(rand_score(truth.ravel(), found.ravel()))
    assert scores.variation_of_information == pytest.approx(
        metrics.variation_of_information(truth, found).sum()
    )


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


def test_ois_picks_a_threshold_for_each_image():
    right, wrong = boundaries.boundary_map(HALVES), boundaries.boundary_map(HALVES.T)
    maps = [np.maximum(0.9 * right, 0.6 * wrong), np.maximum(0.4 * right, 0.1 * wrong)]
    scores = benchmark.summary([sweep_strength(one, Truths(HALVES), 9) for one in maps])
    assert scores["OIS"] == 1 and scores["ODS"] == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize(
    ("truths", "message"), [(HALVES[1:], "shape"), ([], "one or more"), (HALVES / 2, "whole")]
)
def test_bad_truths(truths, message):
    with pytest.raises(ValueError, match=message):
        seglib.score(HALVES, truths)
