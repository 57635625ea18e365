import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial.distance import cdist
from skimage import morphology

from seglib.scoring import boundaries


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
