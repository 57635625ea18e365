import subprocess
import sys

import networkx as nx
import pytest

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


@pytest.mark.parametrize("method", METHODS)
def test_any_hashable_nodes_loops_and_parallel_edges(method):
    nodes = ["a", (1, 2), frozenset({3}), 4.5]
    G = nx.MultiGraph()
    G.add_weighted_edges_from(
        [(*nodes[:2], 50), (*nodes[:2], 1), (*nodes[1:3], 50), (*nodes[2:], 1), ("a", "a", 0)]
    )
    assert method(G, scale=2) == [set(nodes[:2]), set(nodes[2:])]


def test_steps_carry_the_numbers_of_the_test():
    first, second = ref.kruskal_steps(path(1, 9), scale=4)
    assert first == ((0, 1), 1, ((0, 1), (0, 1)), 4, True)
    assert second == ((1, 2), 9, ((1, 2), (0, 1)), 3, False)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ref.kruskal(path(1, -2), scale=1), r"edge \(1, 2\)"),
        (lambda: ref.prim2(path(float("nan")), scale=1), r"edge \(0, 1\)"),
        (lambda: ref.prim1(path(1), scale=-1), "scale"),
        (lambda: ref.kruskal(nx.DiGraph(), scale=1), "undirected"),
        (lambda: ref.grow(path(1), 7, scale=1), "seed"),
        (lambda: ref.is_too_fine(path(1), [{0}], scale=1), "every node"),
        (lambda: ref.is_too_coarse(path(*[1] * 20), [range(21)], scale=1), "max_nodes"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_the_reference_imports_no_numba():
    code = "import sys, seglib.reference; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
