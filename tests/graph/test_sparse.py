import numpy as np
from scipy.spatial.distance import cdist

import seglib


def test_nearest_neighbours_match_brute_force():
    image = np.random.default_rng(0).integers(0, 256, (6, 7, 3), dtype=np.uint8)
    points = np.column_stack([2 * np.array(list(np.ndindex(6, 7))), image.reshape(-1, 3)])
    graph = seglib.nearest_neighbour_graph(image, n_neighbours=4, sigma=0, spacing=2)
    assert np.allclose(np.sort(graph.data.reshape(-1, 4)), np.sort(cdist(points, points))[:, 1:5])


def test_feature_space_joins_what_the_grid_keeps_apart():
    stripes = np.tile(np.uint8([0, 200]), (8, 4))
    labels = seglib.kruskal(seglib.nearest_neighbour_graph(stripes, sigma=0), scale=20, min_size=1)
    assert np.array_equal(labels.reshape(8, 8), 1 + (stripes > 0))
    assert seglib.kruskal(stripes, sigma=0, scale=20, min_size=1).max() == 8
