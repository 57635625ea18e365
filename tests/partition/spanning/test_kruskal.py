import networkx as nx
import numpy as np
import pytest

import seglib
from seglib import reference as ref


def as_labels(parts):
    index = {v: i for i, part in enumerate(parts, 1) for v in part}
    return [index[v] for v in range(len(index))]


@pytest.mark.parametrize("levels", [3, 10**6])
def test_k_equals_reference_on_a_graph_large_enough_for_bands(levels):
    G, rng = nx.gnm_random_graph(4000, 12_000, seed=0), np.random.default_rng(0)
    G = nx.from_scipy_sparse_array(nx.to_scipy_sparse_array(G))
    nx.set_edge_attributes(
        G, {edge: rng.integers(levels) ** 0.5 * (rng.random() > 0.05) for edge in G.edges}, "weight"
    )
    options = {"scale": levels**0.5 / 2, "min_size": 3}
    assert seglib.kruskal(nx.to_scipy_sparse_array(G), **options).tolist() == as_labels(
        ref.kruskal(G, **options)
    )
