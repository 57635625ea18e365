import networkx as nx

from seglib import reference as ref

METHODS = [ref.kruskal, ref.prim2, ref.prim1]


def path(*weights):
    return nx.Graph((i, i + 1, {"weight": w}) for i, w in enumerate(weights))


def set_partitions(items):
    if not items:
        yield []
        return
    for rest in set_partitions(items[1:]):
        yield [{items[0]}, *rest]
        for i in range(len(rest)):
            yield [*rest[:i], rest[i] | {items[0]}, *rest[i + 1 :]]


def test_int_dif_and_d_by_hand():
    G = path(1, 3, 8)
    G.add_edge(0, 2, weight=6)
    assert (ref.Int(G, {0, 1, 2}), ref.Int(G, {3}), ref.Dif(G, {0}, {1, 2})) == (3, 0, 1)
    assert ref.D(G, {0, 1, 2}, {3}, scale=14.9)
    assert not ref.D(G, {0, 1, 2}, {3}, scale=15)
    assert ref.D(G, {0}, {3}, scale=1e9)


def test_k_is_good_and_no_method_is_too_fine(random_graphs):
    for G, scale in random_graphs(200, 7):
        assert not ref.is_too_coarse(G, ref.kruskal(G, scale=scale), scale=scale)
        for method in METHODS:
            parts = method(G, scale=scale)
            assert not ref.is_too_fine(G, parts, scale=scale)
            assert all(nx.is_connected(G.subgraph(part)) for part in parts)


def test_the_pruned_search_agrees_with_listing_every_partition(random_graphs):
    outcomes = set()
    for G, scale in random_graphs(60, 5):
        parts = list(nx.connected_components(G))
        expected = any(
            len(finer) > len(parts)
            and all(nx.is_connected(G.subgraph(part)) for part in finer)
            and not ref.is_too_fine(G, finer, scale=scale)
            for finer in set_partitions(list(G))
        )
        assert ref.is_too_coarse(G, parts, scale=scale) == expected
        outcomes.add(expected)
    assert outcomes == {True, False}


def test_p2_can_be_too_coarse():
    G = path(4, 6)
    assert ref.prim2(G, scale=5) == [{0, 1, 2}]
    assert ref.find_refinement(G, [{0, 1, 2}], scale=5) == [{0, 1}, {2}]
