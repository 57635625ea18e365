import numpy as np
import pytest
from scipy.cluster import hierarchy as scipy_tree

from seglib.partition.hierarchy.linkage import average_linkage


def test_on_a_complete_graph_the_linkage_is_scipys():
    distances = np.random.default_rng(0).random(20 * 19 // 2)
    merges = average_linkage(20, np.column_stack(np.triu_indices(20, 1)), distances, np.ones(190))
    assert [level for *_, level in merges] == pytest.approx(scipy_tree.average(distances)[:, 2])
