import numpy as np
from skimage.graph import RAG

from seglib.graph.adjacency import adder, contacts


def test_the_pairs_that_touch_are_scikit_images():
    labels = np.random.default_rng(0).integers(0, 30, (9, 11))
    expected = sorted(sorted((a - 1, b - 1)) for a, b in RAG(labels, connectivity=1).edges if a and b)
    assert contacts(labels).pairs.tolist() == expected


def test_rows_are_added_by_group():
    rows = np.arange(8).reshape(4, 2)
    assert (adder(np.array([2, -1, 0, 2]), 3) @ rows).tolist() == [[4, 5], [0, 0], [6, 8]]
