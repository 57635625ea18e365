import subprocess
import sys

import networkx as nx
import pytest

from seglib import reference as ref

METHODS = [ref.kruskal, ref.prim2, ref.prim1]


def path(*weights):
    return nx.Graph((i, i + 1, {"weight": w}) for i, w in enumerate(weights))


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
