"""Atomic regions: basins of a relief, each of a least size."""

import numpy as np

from ..graph.grid import layout
from ..graph.model import Grid
from .merging import Forest, absorb_small, merge_sorted, number


def basins(
    relief: np.ndarray, min_size: int, mask: np.ndarray | None, colour: np.ndarray | None = None
) -> np.ndarray:
    """Flood `relief` from below, and let two basins merge only while one is under `min_size`.

    That is the `min_size` pass of Algorithm K, started from single pixels. With `colour`, an edge is lowered
    where its two pixels are alike, so that a border falls exactly on a sharp step.
    """
    weights = np.full((*relief.shape, 2), np.inf, np.float32)
    for j, (here, there) in enumerate(
        [(np.s_[..., :-1], np.s_[..., 1:]), (np.s_[..., :-1, :], np.s_[..., 1:, :])]
    ):
        height = relief[here] + relief[there] + np.float32(0)  # adding 0 clears the sign of -0.0
        if colour is not None:
            height *= ((colour[here] - colour[there]) ** 2).sum(axis=0) ** 0.125
        weights[..., j][here] = height if mask is None else np.where(mask[here] & mask[there], height, np.inf)
    _, offsets = layout(relief.shape, 4)
    graph = Grid(weights.reshape(-1).view(np.uint32), offsets, np.array(offsets))
    forest = Forest.singletons(relief.size)
    merge_sorted(graph, np.flatnonzero(graph.rank == 0), 0.0, forest)  # level ground is one basin
    absorb_small(graph, forest, min_size)
    return number(forest.parent, mask).reshape(relief.shape)
