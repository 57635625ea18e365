import numpy as np
import pytest
from scipy import ndimage
from scipy.cluster import hierarchy as scipy_tree
from skimage.measure import label

import seglib
from seglib.course import samples
from seglib.graph.adjacency import renumber
from seglib.scoring.boundaries import boundary_map

IMAGE = samples.photo("astronaut", (130, 170))


SPLIT = np.indices((130, 170))[1] // 10 != 8


@pytest.fixture(scope="module", params=["plain", "masked", "large"])
def tree(request):
    image = samples.photo("coffee", (500, 700)) if request.param == "large" else IMAGE
    return seglib.hierarchy(image, mask=SPLIT if request.param == "masked" else None)


def test_cuts_are_exact_nested_connected_and_numbered_in_order(tree):
    coarser = tree.cut(n_segments=2)
    for n in (2, 3, 10, 57, tree.n_atoms):
        labels = tree.cut(n_segments=n)
        assert labels.max() == n and np.array_equal(labels, label(labels, connectivity=1))
        assert len(np.unique(labels.astype(int) * 10_000 + coarser)) == len(np.unique(labels))
        coarser = labels


def test_contours_ucm2_and_linkage_describe_the_same_tree(tree):
    assert tree.contours.min() == 0 and tree.contours.max() <= 1
    matrix, inside = tree.linkage(), tree.atoms > 0
    assert scipy_tree.is_valid_linkage(matrix) and scipy_tree.is_monotonic(matrix)
    for level in (0.02, 0.2, 0.5, tree.levels[-5]):
        labels = tree.cut(level=level)
        assert np.array_equal(tree.contours > level, boundary_map(labels))
        regions = ndimage.label(tree.ucm2() <= level, np.ones((3, 3)))[0][1::2, 1::2]
        assert np.array_equal(renumber(regions * inside), labels)
        assert np.array_equal(
            renumber(scipy_tree.fcluster(matrix, level, "distance")[tree.atoms - 1] * inside), labels
        )
