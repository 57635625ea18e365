import tracemalloc

import networkx as nx
import numpy as np
import pytest

import seglib
from seglib import reference as ref
from seglib.course import timing
from seglib.graph import edges
from seglib.partition.spanning import batches, prim


def as_labels(parts):
    index = {v: i for i, part in enumerate(parts, 1) for v in part}
    return [index[v] for v in range(len(index))]


@pytest.mark.parametrize("levels", [3, 10**6])
def test_k_equals_reference_on_a_graph_that_comes_in_batches(levels, monkeypatch):
    monkeypatch.setattr(batches, "FEW_EDGES", 0)
    G, rng = nx.gnm_random_graph(4000, 12_000, seed=0), np.random.default_rng(0)
    G = nx.from_scipy_sparse_array(nx.to_scipy_sparse_array(G))
    nx.set_edge_attributes(
        G, {edge: rng.integers(levels) ** 0.5 * (rng.random() > 0.05) for edge in G.edges}, "weight"
    )
    options = {"scale": levels**0.5 / 2, "min_size": 3}
    assert seglib.kruskal(nx.to_scipy_sparse_array(G), **options).tolist() == as_labels(
        ref.kruskal(G, **options)
    )


def awkward_images():
    rng = np.random.default_rng(0)
    rows, cols = np.indices((150, 170))
    noise = rng.integers(0, 256, rows.shape, dtype=np.uint8)
    return [noise, noise // 64 * 3, np.uint8(rows + cols // 2), np.ma.masked_array(noise, rows > 3)]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("options", [{"scale": 40}, {"scale": 1, "sigma": 0, "min_size": 30}])
def test_batches_give_what_one_sort_gives(threads, options, monkeypatch):
    monkeypatch.setattr(batches, "MANY_EDGES", 0)
    with timing.threads(threads):
        batched = [seglib.kruskal(image, **options) for image in awkward_images()]
    monkeypatch.setattr(batches, "FEW_EDGES", np.inf)
    assert np.array_equal(batched, [seglib.kruskal(image, **options) for image in awkward_images()])


def test_a_misleading_sample_loses_no_edge(monkeypatch):
    image = np.random.default_rng(0).integers(0, 256, (400, 400), dtype=np.uint8)
    expected = seglib.kruskal(image)
    monkeypatch.setattr(batches, "spread_evenly", lambda samples, count: np.full(samples, count - 1))
    assert np.array_equal(seglib.kruskal(image), expected)


def test_a_long_sort_by_halves_is_a_sort(monkeypatch):
    monkeypatch.setattr(edges, "LONG", 7)
    keys = np.random.default_rng(0).integers(50, size=999)
    assert edges.sort(keys.copy()).tolist() == sorted(keys)


def test_k_needs_under_80_bytes_a_voxel():
    volume = np.random.default_rng(0).integers(0, 256, (128, 128, 128), dtype=np.uint8)
    seglib.kruskal(volume[:20, :20], channel_axis=None)
    tracemalloc.start()
    seglib.kruskal(volume, channel_axis=None)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 80 * volume.size


@pytest.mark.parametrize("name", ["prim2", "prim1"])
def test_a_region_pauses_for_ctrl_c_and_goes_on_unchanged(name, random_graphs, monkeypatch):
    monkeypatch.setattr(prim, "SPELL", 2)
    for G, scale in random_graphs(40, 12):
        expected = as_labels(getattr(ref, name)(G, scale=scale))
        assert getattr(seglib, name)(G, scale=scale, min_size=1).tolist() == expected

    spells, spell = [], prim._grow_a_spell
    monkeypatch.setattr(prim, "_grow_a_spell", lambda *arguments: spells.append(spell(*arguments)))
    assert getattr(seglib, name)(np.zeros((10, 10))).max() == 1
    assert len(spells) == 50
