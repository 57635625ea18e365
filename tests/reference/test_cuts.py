import itertools

import networkx as nx
import numpy as np
import pytest

from seglib import reference as ref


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
