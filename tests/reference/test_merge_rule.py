import networkx as nx
import numpy as np
import pytest

from seglib import reference as ref


def by_the_definitions(G, scale, order, intensity):
    """Every quantity is worked out afresh from the sets of nodes."""
    G, chunk = G.copy(), {v: frozenset([v]) for v in G}
    while True:
        before = len(set(chunk.values()))
        for A, B in ((chunk[u], chunk[v]) for u, v in order if chunk[u] != chunk[v]):
            if intensity:
                a, b = (sum(intensity[v] for v in C) / len(C) for C in (A, B))
                nx.set_edge_attributes(G, dict.fromkeys(nx.edge_boundary(G, A, B), abs(a - b)), "weight")
            inside = [max((w for *_, w in G.subgraph(C).edges(data="weight")), default=0) for C in (A, B)]
            if ref.Dif(G, A, B) <= min(inside[0] + scale / len(A), inside[1] + scale / len(B)):
                chunk.update(dict.fromkeys(A | B, A | B))
        if len(set(chunk.values())) == before:
            return set(chunk.values())


@pytest.mark.parametrize("by_means", [False, True])
def test_the_rule_equals_its_definitions(by_means, random_graphs):
    rng = np.random.default_rng(0)
    for G, scale in random_graphs(120, 12):
        order = rng.permutation(list(G.edges)).tolist()
        intensity = dict(enumerate(rng.integers(0, 12, len(G)).tolist())) if by_means else None
        found = ref.chunks(G, scale=scale, order=order, intensity=intensity)
        assert set(map(frozenset, found)) == by_the_definitions(G, scale, order, intensity)


def test_on_a_tree_it_is_algorithm_k_but_not_on_a_loop():
    for seed in range(30):
        G = nx.random_labeled_tree(15, seed=seed)
        nx.set_edge_attributes(
            G, dict(zip(G.edges, np.random.default_rng(seed).integers(0, 9, 14))), "weight"
        )
        assert ref.chunks(G, scale=6) == ref.kruskal(G, scale=6)
    G = nx.Graph()
    G.add_weighted_edges_from([(0, 1, 1), (1, 2, 1), (0, 2, 5), (2, 3, 4)])
    assert (len(ref.chunks(G, scale=4)), len(ref.kruskal(G, scale=4))) == (1, 2)
