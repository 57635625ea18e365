import numpy as np
import pytest
from skimage import metrics
from sklearn.metrics import rand_score

import seglib
from seglib.course import samples


def test_region_scores_match_their_definitions():
    found, truth = samples.scene(1)[1], samples.scene(2)[1]
    scores = seglib.score(found, truth)
    covering = sum(
        (truth == t).mean()
        * max(
            ((truth == t) & (found == f)).sum() / ((truth == t) | (found == f)).sum()
            for f in np.unique(found)
        )
        for t in np.unique(truth)
    )
    assert scores.covering == pytest.approx(covering)
    assert scores.rand_index == pytest.approx(rand_score(truth.ravel(), found.ravel()))
    assert scores.variation_of_information == pytest.approx(
        metrics.variation_of_information(truth, found).sum()
    )
