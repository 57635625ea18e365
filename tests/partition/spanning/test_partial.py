import networkx as nx
import numpy as np
import pytest

import seglib
from seglib import reference as ref
from seglib.course import samples
from seglib.partition.spanning import partial


def test_grow_equals_reference(random_graphs):
    for G, scale in random_graphs(100, 25):
        region = seglib.grow(nx.to_scipy_sparse_array(G), len(G) // 2, scale=scale)
        assert set(np.flatnonzero(region)) == ref.grow(G, len(G) // 2, scale=scale)


def test_growing_in_a_box_equals_growing_in_the_whole_graph():
    image = samples.photo("coffee")
    graph = seglib.pixel_graph(image)
    for row, col, scale in [
        (0, 0, 300),
        (399, 599, 3000),
        (200, 300, 50),
        (120, 500, 20000),
        (300, 40, 5000),
    ]:
        region = seglib.grow(image, (row, col), scale=scale)
        assert np.array_equal(region.ravel(), seglib.grow(graph, row * 600 + col, scale=scale))


def test_grow_weighs_only_the_neighbourhood(monkeypatch):
    image, boxes, real = np.zeros((5000, 5000), np.uint8), [], partial.grid_graph
    image[2000:2100, 3000:3100] = 200
    monkeypatch.setattr(
        partial, "grid_graph", lambda *args: boxes.append(image[args[-1]].size) or real(*args)
    )
    assert seglib.grow(image, (2001, 3098), sigma=0).sum() == 10_000
    assert 0 < sum(boxes) < 200_000


@pytest.mark.parametrize("name", ["prim2", "prim1"])
def test_regions_come_in_the_order_of_the_reference(name):
    image = samples.photo("chelsea", (20, 30))
    steps = getattr(ref, f"{name}_steps")(nx.from_scipy_sparse_array(seglib.pixel_graph(image)), scale=20)
    regions = list(seglib.regions(image, method=name, scale=20))
    assert [r[0] * 30 + c[0] for r, c in regions] == [step.edge[0] for step in steps if not step.sides]
    labels = getattr(seglib, name)(image, scale=20, min_size=1)
    assert all((labels == labels[r[0], c[0]]).sum() == len(r) for r, c in regions)
