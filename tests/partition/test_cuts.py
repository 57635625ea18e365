import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from skimage import color, segmentation

import seglib
from seglib import reference as ref
from seglib.course import samples
from seglib.files import berkeley
from seglib.graph.affinity import chunk_statistics, intervening_contours
from seglib.image.canvas import Canvas
from seglib.image.energy import orientation_energy, suppress
from seglib.image.pixels import read
from seglib.partition.spectral import spectrum


def parts_of(labels):
    return [set(np.flatnonzero(labels == i)) for i in range(1, labels.max() + 1)]


def planted(k, size, seed=0):
    G = nx.planted_partition_graph(k, size, 0.9 if size < 10 else 0.2, 0.1 if size < 10 else 0.01, seed=seed)
    nx.add_cycle(G, list(G))
    rng = np.random.default_rng(seed)
    nx.set_edge_attributes(G, {edge: rng.uniform(0.5, 1) for edge in G.edges}, "weight")
    return G


def test_ncut_equals_networkx_and_is_bounded_by_the_relaxation():
    G = planted(2, 4)
    splits = [(set(A), set(G) - set(A)) for n in range(1, 5) for A in itertools.combinations(G, n)]
    values = [ref.ncut(G, A, B) for A, B in splits]
    assert values == pytest.approx([nx.normalized_cut_size(G, A, B, "weight") for A, B in splits])
    assert 2 - ref.relaxation(G, n_segments=2)[0].sum() <= min(values)
    assert ref.kncut(G, ref.normalized_cut(G, n_segments=2)) == pytest.approx(min(values))


@pytest.mark.parametrize(("k", "size"), [(2, 5), (4, 6), (5, 80)])
def test_the_fast_cut_equals_the_reference(k, size):
    for G in (planted(k, size, seed) for seed in range(3)):
        assert parts_of(seglib.normalized_cut(G, n_segments=k)) == ref.normalized_cut(G, n_segments=k)
        values = spectrum(nx.to_scipy_sparse_array(G), k).values
        assert values == pytest.approx(ref.relaxation(G, n_segments=k)[0], abs=1e-7)


def test_any_graph_gives_exactly_that_many_classes(random_graphs):
    symmetric = [nx.complete_graph(350), nx.star_graph(400), nx.cycle_graph(500), nx.empty_graph(9)]
    for G in [G for G, _ in random_graphs(60, 12)] + symmetric:
        for k in {1, min(len(G), 3), min(len(G), 12)}:
            labels = seglib.normalized_cut(G, n_segments=k)
            assert set(labels) == set(range(1, k + 1))
            assert np.array_equal(labels, seglib.normalized_cut(G, n_segments=k))


def test_pieces_are_cut_apart_first():
    W = sparse.block_diag([np.ones((3, 3)), np.zeros((1, 1)), nx.to_numpy_array(nx.barbell_graph(3, 0))])
    assert seglib.normalized_cut(W, n_segments=2).tolist() == [1] * 4 + [2] * 6
    assert seglib.normalized_cut(W, n_segments=3).tolist() == [1, 1, 1, 2] + [3] * 6
    assert seglib.normalized_cut(W, n_segments=4).tolist() == [1, 1, 1, 2, 3, 3, 3, 4, 4, 4]


def test_the_papers_chunks_are_the_contracted_graph():
    image = samples.photo("camera", (20, 24))
    chunks = seglib.ChunkCut(image, setting="paper").chunks.ravel()
    contracted = ref.chunk_graph(nx.from_scipy_sparse_array(seglib.pixel_graph(image, sigma=0)), scale=7)
    assert set(contracted) == set(map(frozenset, parts_of(chunks)))


def test_a_concave_chunk_holds_its_centroid():
    ring = np.pad(np.full((5, 5), 2), 1, constant_values=1)
    area, centroid, mean = chunk_statistics(ring, ring[None].astype(np.float32) * 10)
    assert area.tolist() == [24, 25] and mean.tolist() == [[10], [20]]
    assert ring[tuple(centroid[0])] == 1 and centroid[1].tolist() == [3, 3]


def test_energy_is_one_ridge_on_a_step_and_on_a_line():
    for row in (np.r_[np.zeros(20), 50, np.full(20, 100)], np.r_[np.zeros(20), 100, np.zeros(20)]):
        energy = orientation_energy(np.tile(row, (1, 30, 1)))
        ridges = suppress(energy)
        assert energy[:, 15, 20].argmax() == 0
        assert set(np.nonzero(ridges > 0.1 * ridges.max())[1]) == {20} and (ridges[:, 20] > 0).all()


def test_no_line_slips_through_a_diagonal_ridge():
    points = np.array(list(np.ndindex(7, 7)))
    a, b = np.array(list(itertools.permutations(range(49), 2))).T.copy()
    side = points[:, 0] - points[:, 1]
    crossed = intervening_contours(np.eye(7, dtype=np.float32), points, a, b)
    assert crossed[side[a] * side[b] <= 0].all() and not crossed[(side[a] > 1) & (side[b] > 1)].any()


def test_lab_equals_scikit_image():
    image = samples.photo("coffee", (50, 60))
    assert np.allclose(np.moveaxis(Canvas.of(read(image)).lab(), 0, -1), color.rgb2lab(image), atol=0.01)


@pytest.mark.parametrize("setting", ["default", "paper"])
@pytest.mark.parametrize("shape", [(1, 2), (4, 4), (40, 31), (321, 481), (900, 1303)])
def test_a_clean_step_is_cut_into_its_halves(shape, setting):
    right = np.indices(shape)[1] >= max(shape[1] * 2 // 5, 1)
    assert np.array_equal(
        seglib.chunk_ncut(np.uint8(60 + 100 * right), n_segments=2, setting=setting), 1 + right
    )


def test_one_set_of_eigenvectors_serves_every_smaller_count():
    image = samples.photo("coffee", (150, 200))
    stages = seglib.ChunkCut(image, max_segments=20)
    for k in (1, 2, 7, 20):
        assert stages.cut(k).max() == k
        assert np.array_equal(stages.cut(k), seglib.chunk_ncut(image, n_segments=k))


def test_other_chunks_are_grouped_whole():
    image, truth = samples.scene(3)
    chunks = segmentation.slic(image, 300, start_label=0)
    labels = seglib.chunk_ncut(image, n_segments=7, chunks=chunks)
    assert len(np.unique(chunks * 10 + labels)) == len(np.unique(chunks)) and labels.min() == 1
    assert seglib.score(labels, truth).covering > 0.75


def test_impossible_counts_say_why():
    with pytest.raises(ValueError, match="constant"):
        seglib.chunk_ncut(np.zeros((30, 30)), n_segments=2)
    with pytest.raises(ValueError, match="only 2 chunks"):
        seglib.chunk_ncut(np.uint8([[0, 0, 200, 200]]), n_segments=3)
    assert seglib.chunk_ncut(np.zeros((1, 1)), n_segments=1).tolist() == [[1]]


@pytest.mark.bsds
def test_table_1_is_reached():
    names = ["24063", "42049", "118035", "135069", "189080", "241004", "296059"]
    scores = [
        seglib.score(seglib.chunk_ncut(berkeley.image(n), n_segments=15, setting="paper"), berkeley.truths(n))
        for n in names
    ]
    assert np.mean([s.pairwise_f for s in scores]) >= 0.77 and np.mean([s.f for s in scores]) >= 0.82


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("width", [0.03, 0.1])
def test_narrow_gaussian_affinities_do_not_stall_the_solver(seed, width):
    points = np.random.default_rng(seed).normal(size=(400, 1, 2))
    W = np.exp(-((points - points[:, 0]) ** 2).sum(axis=-1) / (2 * width**2))
    labels = seglib.normalized_cut(W, n_segments=4)
    assert labels.max() == 4 and W[labels[:, None] != labels].sum() < 1e-3
