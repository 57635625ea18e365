import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.spatial import KDTree
from threadpoolctl import threadpool_info, threadpool_limits

import seglib
from seglib.partition.ncut import eigen
from seglib.partition.ncut.spectral import MAX_NODES, spectrum


def neighbours(n, dimensions):
    points = np.random.default_rng(0).normal(size=(n, dimensions))
    nearest = KDTree(points).query(points, 11)[1][:, 1:]
    W = sparse.csr_array((np.ones(nearest.size), (np.arange(n).repeat(10), nearest.ravel())), (n, n))
    return W.maximum(W.T)


def barely_joined_copies():
    """Five eigenvalues are 1 but for rounding, and each of the others comes five times."""
    links = sparse.coo_array((np.full(4, 1e-11), (np.zeros(4, int), 250 * np.arange(1, 5))), (1250, 1250))
    return sparse.csr_array(sparse.block_diag([neighbours(250, 10)] * 5) + links + links.T)


GRAPHS = {
    "points": lambda: neighbours(1200, 10),
    "copies": barely_joined_copies,
    "hypercube": lambda: nx.to_scipy_sparse_array(nx.hypercube_graph(10), dtype=float),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_plain_lanczos_finds_what_a_dense_solver_does(name, monkeypatch):
    W = GRAPHS[name]()
    monkeypatch.setattr(eigen, "_affordable_steps", lambda *_: eigen.MOST_STEPS)
    monkeypatch.delattr(eigen, "_inverted")
    found = spectrum(W, 8)
    degree = W.sum(axis=1)
    expected = linalg.eigvalsh(W.toarray() / np.sqrt(np.outer(degree, degree)))[::-1][:8]
    assert found.values == pytest.approx(expected, abs=1e-6)
    assert (found.vectors.T * degree) @ found.vectors / degree.sum() == pytest.approx(np.eye(8), abs=1e-3)


@pytest.mark.parametrize(("dimensions", "unused"), [(2, "_plain"), (10, "_inverted")])
def test_the_graphs_shape_chooses_the_solver(dimensions, unused, monkeypatch):
    monkeypatch.delattr(eigen, unused)
    assert seglib.normalized_cut(neighbours(3000, dimensions), n_segments=4).max() == 4


def test_the_inverse_takes_over_when_the_steps_run_out(monkeypatch):
    W = neighbours(3000, 2)
    expected = seglib.normalized_cut(W, n_segments=9)
    monkeypatch.setattr(eigen, "_affordable_steps", lambda *_: 40)
    monkeypatch.setattr(eigen, "FEWEST_STEPS", 0)
    assert np.array_equal(seglib.normalized_cut(W, n_segments=9), expected)


def test_too_many_nodes_are_refused():
    with pytest.raises(ValueError, match="5,000,001 nodes; the limit is 5,000,000"):
        seglib.normalized_cut(sparse.coo_array((MAX_NODES + 1, MAX_NODES + 1)), n_segments=2)


def test_the_cut_leaves_the_threads_as_it_found_them():
    with threadpool_limits(2):
        before = threadpool_info()
        seglib.normalized_cut(neighbours(100, 2), n_segments=3)
        assert threadpool_info() == before
