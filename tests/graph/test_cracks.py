import numpy as np
import pytest

from seglib.graph.cracks import cracks


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (7, 9)])
def test_cracks_and_corners_match_their_definitions(shape):
    labels = np.random.default_rng(0).integers(0, 2, shape)
    found = cracks(labels)
    for y, x in np.ndindex(shape):
        assert found.right[y, x] == (len(set(labels[y, x : x + 2])) == 2)
        assert found.down[y, x] == (len(set(labels[y : y + 2, x])) == 2)
        assert found.corners()[y, x] == (len(np.unique(labels[y : y + 2, x : x + 2])) == 2)
