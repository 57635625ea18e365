import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import seglib
from seglib.course import samples

IMAGE = samples.photo("astronaut", (90, 120))


@pytest.fixture(scope="module")
def stages():
    return seglib.HierarchyStages(IMAGE)


def clicks(places, numbers):
    markers = np.zeros((90, 120), int)
    markers.flat[places] = numbers
    return markers


@pytest.mark.parametrize("seed", range(8))
def test_it_is_the_reference_forest_on_the_atoms(stages, seed):
    tree, rng = stages.tree, np.random.default_rng(seed)
    level = squareform(cophenet(tree.linkage()))
    borders = sorted(
        (level[a, b], s, a, b) for (a, b), s in zip(stages.contacts.pairs, stages.rounds[-1].strength)
    )
    G = nx.Graph((a, b, {"weight": rank}) for rank, (*_, a, b) in enumerate(borders))
    marked = dict(zip(rng.permutation(tree.n_atoms)[: 2 + 3 * seed], rng.integers(1, 6, 99) * 100))
    expected = seglib.reference.spanning_forest(G, marked)
    places = [np.flatnonzero(tree.atoms == atom + 1)[0] for atom in marked]
    labels = tree.cut(markers=clicks(places, list(marked.values())))
    assert np.array_equal(labels, np.array([expected[atom] for atom in range(tree.n_atoms)])[tree.atoms - 1])


def test_a_click_in_each_region_of_a_cut_gives_that_cut(stages):
    cut = stages.tree.cut(n_segments=15)
    places = [np.random.default_rng(n).choice(np.flatnonzero(cut == n)) for n in range(1, 16)]
    assert np.array_equal(stages.tree.cut(markers=clicks(places, range(1, 16))), cut)


@pytest.mark.parametrize("count", [2, 300, 10_800])
def test_marked_pixels_keep_their_numbers_within_one_atom(stages, count):
    rng = np.random.default_rng(0)
    markers = clicks(rng.permutation(10_800)[:count], rng.integers(1, 4, count))
    markers[0, :2] = 7, 2**31 - 1
    for tree in (stages.tree, seglib.hierarchy(IMAGE * 0)):
        labels = tree.cut(markers=markers)
        assert np.array_equal(labels[markers > 0], markers[markers > 0])
        assert set(labels.flat) == set(markers.flat) - {0}


def test_a_mask_stays_0_and_an_unmarked_piece_takes_the_nearest():
    mask = np.indices((90, 120))[1] // 10 != 8
    labels = seglib.hierarchy(IMAGE, mask=mask).cut(markers=clicks([5, 85], [3, 4]))
    assert np.array_equal(labels, 3 * mask)


@pytest.mark.parametrize(
    "markers", [clicks([], []), clicks([3], [-1]), clicks([3], [1]) / 2, np.ones((3, 3))]
)
def test_bad_markers_are_named(stages, markers):
    with pytest.raises(ValueError, match="marke"):
        stages.tree.cut(markers=markers)


def test_a_trimap_keeps_its_two_sides_and_shares_out_the_rest(stages):
    markers = np.zeros((90, 120), int)
    markers[:, :55], markers[:, 58:] = 1, 2
    labels = stages.tree.cut(markers=markers)
    assert np.array_equal(labels[markers > 0], markers[markers > 0]) and set(labels.flat) == {1, 2}
