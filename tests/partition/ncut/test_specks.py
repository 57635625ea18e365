import numpy as np
import pytest

from seglib.partition.ncut.affinity import Statistics
from seglib.partition.ncut.specks import without_specks


@pytest.mark.parametrize(
    ("classes", "area", "grey", "expected"),
    [
        ([1, 2, 3, 2], [50, 1, 50, 50], [0, 2, 9, 9], [1, 1, 2, 3]),  # it joins the more alike neighbour
        ([1, 2, 3, 2], [50, 1, 50, 50], [0, 7, 9, 9], [1, 2, 2, 3]),
        ([1, 2, 3, 2], [50, 10, 50, 50], [0, 2, 9, 9], [1, 2, 3, 2]),  # large enough
        ([1, 2, 2, 1, 2], [50, 6, 6, 50, 50], [0] * 5, [1, 2, 2, 1, 2]),  # large enough together
        ([1, 2, 1], [50, 1, 50], [0, 0, 0], [1, 2, 1]),  # the only piece of its class
        ([1, 2, 2, 2, 3, 2], [50, 1, 1, 1, 50, 50], [0, 5, 8, 9, 9, 9], [1, 1, 2, 2, 2, 3]),  # from both ends
    ],
)
def test_chunks_in_a_row(classes, area, grey, expected):
    touching = np.column_stack([np.arange(len(classes) - 1), np.arange(1, len(classes))])
    statistics = Statistics(np.array(area, float), None, np.array(grey, float)[:, None])
    given = np.array(classes)
    assert without_specks(given, touching, statistics, least_area=10).tolist() == expected
    assert given.tolist() == classes
