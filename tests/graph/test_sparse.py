import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import seglib
from seglib.graph.edges import degree, link, weight
from seglib.graph.sparse import edge_list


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


@pytest.mark.parametrize("weights", [[0, -0.0, 1, 2.5], [0, 1, 1 + 1e-15, 1 + 2e-15, 1e-300, 1e300]])
def test_an_edge_list_keeps_each_edge_and_the_exact_order_of_weights(weights):
    rng = np.random.default_rng(0)
    rows, cols = np.nonzero(rng.random((20, 20)) < 0.3)
    stored = rng.choice(weights, len(rows))
    lightest = {}
    for u, v, w in zip(np.minimum(rows, cols), np.maximum(rows, cols), stored):
        if u != v:
            lightest[u, v] = min(w, lightest.get((u, v), np.inf))
    pairs, expected = map(np.array, zip(*sorted(lightest.items())))

    graph = edge_list(sparse.coo_array((stored, (rows, cols)), (20, 20)))
    assert np.array_equal(graph.pairs, pairs)
    assert [weight(graph, rank) for rank in graph.rank] == expected.tolist()
    assert np.array_equal(np.less.outer(graph.rank, graph.rank), np.less.outer(expected, expected))
    for v in range(20):
        at_v = [link(graph, v, i)[1] for i in range(degree(graph, v))]
        assert at_v == np.flatnonzero((pairs == v).any(axis=1)).tolist()
