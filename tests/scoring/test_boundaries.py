import numpy as np
import pytest
from scipy import ndimage
from skimage import morphology

from seglib.scoring import boundaries


@pytest.mark.parametrize("density", [0.1, 0.5, 0.9])
def test_thinning_equals_scikit_image(density):
    edge = np.random.default_rng(0).random((60, 70)) < density
    assert np.array_equal(boundaries.thin(edge), morphology.thin(edge))


def test_thinning_of_thick_blots_equals_scikit_image():
    blots = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(120, 130)), 6) > 0
    assert np.array_equal(boundaries.thin(blots), morphology.thin(blots))
