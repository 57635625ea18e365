import itertools

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

import seglib
from seglib.graph import grid


@pytest.mark.parametrize("sigma", [0, 0.8, 3])
@pytest.mark.parametrize(
    ("shape", "connectivity"),
    [((40, 5), 8), ((7, 2), 8), ((1, 6), 8), ((5, 6), 4), ((19, 3, 2), 26), ((3, 1, 4), 6)],
)
def test_edges_and_weights_match_scipy(shape, connectivity, sigma, monkeypatch):
    monkeypatch.setattr(grid, "STRIP", 1)
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), dtype=np.uint8)
    smooth = ndimage.gaussian_filter(image.astype(float), (*[sigma] * len(shape), 0)).reshape(-1, 3)
    places = list(np.ndindex(shape))
    near = cdist(places, places, "chebyshev" if connectivity in (8, 26) else "cityblock") == 1
    expected = {
        (u, v): np.linalg.norm(smooth[u] - smooth[v])
        for u, v in itertools.combinations(range(len(places)), 2)
        if near[u, v]
    }
    graph = seglib.pixel_graph(image, sigma=sigma, connectivity=connectivity)
    assert dict(graph.todok().items()) == pytest.approx(expected, abs=1e-3)
