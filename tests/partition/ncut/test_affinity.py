import itertools

import numpy as np

from seglib.partition.ncut.affinity import chunk_statistics, intervening_contours


def test_a_concave_chunk_holds_its_centroid():
    ring = np.pad(np.full((5, 5), 2), 1, constant_values=1)
    area, centroid, mean = chunk_statistics(ring, ring[None].astype(np.float32) * 10)
    assert area.tolist() == [24, 25] and mean.tolist() == [[10], [20]]
    assert ring[tuple(centroid[0])] == 1 and centroid[1].tolist() == [3, 3]


def test_no_line_slips_through_a_diagonal_ridge():
    points = np.array(list(np.ndindex(7, 7)))
    a, b = np.array(list(itertools.permutations(range(49), 2))).T.copy()
    side = points[:, 0] - points[:, 1]
    crossed = intervening_contours(np.eye(7, dtype=np.float32), points, a, b)
    assert crossed[side[a] * side[b] <= 0].all() and not crossed[(side[a] > 1) & (side[b] > 1)].any()
