import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import networkx as nx
import numpy as np
import pytest

from seglib.files import berkeley
from seglib.partition.hierarchy import weights

matplotlib.use("agg")


def pytest_runtest_setup(item):
    if item.get_closest_marker("bsds") and not os.environ.get("SEGLIB_BSDS"):
        pytest.skip(berkeley.MISSING)
    if item.get_closest_marker("deep") and not weights.is_installed():
        pytest.skip("needs the deep extra")


@pytest.fixture
def random_graphs():
    """Seeded graphs with ties, zero weights, isolated nodes and several components, each with a scale."""

    def make(count, most):
        for seed in range(count):
            rng = np.random.default_rng(seed)
            G = nx.gnp_random_graph(int(rng.integers(1, most + 1)), rng.uniform(0.05, 0.7), seed=seed)
            unit = rng.choice([1, 0.1, np.pi])
            for u, v in G.edges:
                G[u][v]["weight"] = float(unit * rng.integers(0, rng.choice([4, 12, 1000])))
            yield G, float(unit * rng.choice([0, 1, 2, 5, 12, 40]))

    return make


@pytest.fixture(scope="session")
def program():
    return Path(sys.executable).with_name("seglib")


@pytest.fixture
def cli(program, tmp_path):
    """Run the installed command in a scratch folder."""
    return lambda *args: subprocess.run(
        [program, *map(str, args)], cwd=tmp_path, capture_output=True, text=True
    )


@pytest.fixture(scope="session")
def documented():
    """The words of the one command in the docs that starts so."""
    text = "".join(page.read_text(encoding="utf-8") for page in Path(__file__).parents[1].glob("docs/*.md"))

    def find(start):
        (line,) = re.findall(rf"^ *`?({re.escape(start)}[^`#\n]*)", text, re.MULTILINE)
        return line.split()

    return find
