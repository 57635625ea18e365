import numpy as np
import pytest

from seglib.scoring import boundaries, dataset
from seglib.scoring.thresholds import sweep_strength
from seglib.scoring.truths import Truths

HALVES = np.repeat([[0, 1]], 100, axis=1).repeat(200, axis=0)


def test_ois_picks_a_threshold_for_each_image():
    right, wrong = boundaries.boundary_map(HALVES), boundaries.boundary_map(HALVES.T)
    maps = [np.maximum(0.9 * right, 0.6 * wrong), np.maximum(0.4 * right, 0.1 * wrong)]
    scores = dataset.summary([sweep_strength(one, Truths(HALVES), 9) for one in maps])
    assert scores["OIS"] == 1 and scores["ODS"] == pytest.approx(0.8, abs=0.01)
