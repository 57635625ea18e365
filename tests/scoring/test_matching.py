import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial.distance import cdist

from seglib.scoring.matching import match


def largest(near):
    return (maximum_bipartite_matching(sparse.csr_array(near)) >= 0).sum()


def check(edge, truth, tolerance):
    near = cdist(np.argwhere(edge), np.argwhere(truth)) <= tolerance * np.hypot(*edge.shape)
    (matched,) = match(edge, [truth], tolerance)
    assert matched.sum() == largest(near) == largest(near[matched])


@pytest.mark.parametrize("shape", [(30, 300), (300, 30), (1, 900), (900, 1), (2, 700)])
@pytest.mark.parametrize("density", [0.05, 0.2])
def test_the_matching_is_a_largest_one(shape, density):
    check(*np.random.default_rng(1).random((2, *shape)) < density, 0.0075)


@pytest.mark.parametrize("tolerance", [0, 0.02, 0.05, 0.1])
@pytest.mark.parametrize("share", [0, 0.3, 1, 3])
def test_so_it_is_when_partners_must_shift_across_the_image(tolerance, share):
    slope = np.linspace(0, 0.04, 200)
    edge, truth = np.random.default_rng(0).random((2, 150, 200)) < [[slope], [share * slope[::-1]]]
    check(edge, truth, tolerance)


def test_of_two_lines_the_nearer_is_matched():
    edge, truth = np.zeros((2, 321, 481), bool)
    edge[[98, 101]] = truth[100] = True
    assert match(edge, [truth])[0].tolist() == [False] * 481 + [True] * 481
