import numpy as np
from skimage import color

from seglib.course import samples
from seglib.image.colour import lab
from seglib.image.pixels import read


def test_lab_equals_scikit_image():
    image = samples.photo("coffee", (50, 60))
    assert np.allclose(np.moveaxis(lab(read(image).levels()), 0, -1), color.rgb2lab(image), atol=0.01)
