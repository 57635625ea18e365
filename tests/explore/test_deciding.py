import networkx as nx
import numpy as np

import seglib
from seglib import reference as ref
from seglib.course import samples
from seglib.explore.deciding import Why
from seglib.explore.photo import Photo


def test_why_names_the_step_that_the_reference_takes():
    image = samples.photo("astronaut", (14, 17))
    G = nx.from_scipy_sparse_array(seglib.pixel_graph(image))
    steps, labels = list(ref.kruskal_steps(G, scale=25)), seglib.kruskal(image, scale=25, min_size=1).ravel()
    why, outcomes = Why(Photo(image)), set()
    for p, q in np.random.default_rng(0).permutation(len(G)).reshape(-1, 2):
        step, touching = why.deciding_step(p, q, 25, 0.8)
        outcomes.add((step.accepted, touching))
        assert step in steps and step.accepted == (labels[p] == labels[q])
        if step.accepted:
            for count, together in enumerate((False, True), steps.index(step)):
                assert any({p, q} <= part for part in ref.partition(G, steps[:count])) == together
        elif touching:
            assert step.weight == ref.Dif(G, *(set(np.flatnonzero(labels == labels[v])) for v in (p, q)))
    assert len(outcomes) == 3
