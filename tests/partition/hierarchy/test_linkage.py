import numpy as np
import pytest
from scipy.cluster import hierarchy as scipy_tree

from seglib.partition.hierarchy.linkage import average_linkage


def test_on_a_complete_graph_the_linkage_is_scipys():
    distances = np.random.default_rng(0).random(20 * 19 // 2)
    merges = average_linkage(20, np.column_stack(np.triu_indices(20, 1)), distances, np.ones(190))
    assert merges.means == pytest.approx(scipy_tree.average(distances)[:, 2])


@pytest.mark.parametrize("seed", range(5))
def test_on_a_sparse_graph_with_lengths_it_is_the_brute_force(seed):
    rng = np.random.default_rng(seed)
    pairs = np.argwhere(np.triu(rng.random((30, 30)) < 0.1, 1))
    strength, length = rng.random((2, len(pairs)))
    merges = average_linkage(30, pairs, strength, length)
    region = np.arange(30)
    for (a, b), mean in zip(*merges):
        sides = np.sort(region[pairs], axis=1)
        each = {(i, j): (sides == (i, j)).all(axis=1) for i, j in sides if i != j}
        means = {pair: np.average(strength[own], weights=length[own]) for pair, own in each.items()}
        assert min(means, key=means.get) == (min(a, b), max(a, b))
        assert mean == pytest.approx(min(means.values()))
        region[region == b] = a
    assert (region[pairs[:, 0]] == region[pairs[:, 1]]).all()
    assert np.array_equal(average_linkage(30, pairs, strength, length, 20).pairs, merges.pairs[:10])


@pytest.mark.parametrize("strength", [[0.5], [0.5, np.nan], [0.1, 0.2, 0.3]])
def test_strengths_that_do_not_fit_the_borders_are_refused(strength):
    with pytest.raises(ValueError, match="each of the 2 borders"):
        average_linkage(3, np.array([[0, 1], [1, 2]]), np.array(strength), np.ones(2))
