"""A chunk that lies on a contour is weakly linked to all others, so the cut may put it in any class."""

import numpy as np

from ...graph.adjacency import groups, renumber
from .affinity import Statistics


def without_specks(
    classes: np.ndarray, touching: np.ndarray, statistics: Statistics, least_area: float
) -> np.ndarray:
    """Each chunk of a speck takes the class of its most alike neighbour, from the speck's rim inwards."""
    classes = classes.copy()
    settled = ~_in_speck(classes, touching, statistics.area, least_area)

    both_ways = np.concatenate([touching, touching[:, ::-1]])
    chunk, neighbour = both_ways[~settled[both_ways[:, 0]]].T
    unlike = ((statistics.mean[chunk] - statistics.mean[neighbour]) ** 2).sum(axis=1)
    order = np.argsort(unlike, kind="stable")
    chunk, neighbour = chunk[order], neighbour[order]

    while (on_rim := ~settled[chunk] & settled[neighbour]).any():
        joining, most_alike = np.unique(chunk[on_rim], return_index=True)
        classes[joining] = classes[neighbour[on_rim][most_alike]]
        settled[joining] = True
    return renumber(classes)


def _in_speck(classes: np.ndarray, touching: np.ndarray, area: np.ndarray, least_area: float) -> np.ndarray:
    """A speck is a small connected piece of a class. A class keeps its largest piece, so none is lost."""
    a, b = touching.T
    piece = groups(len(classes), touching[classes[a] == classes[b]])
    piece_area = np.bincount(piece, area)[piece]
    largest = np.zeros(classes.max() + 1)
    np.maximum.at(largest, classes, piece_area)
    return piece_area < np.minimum(least_area, largest[classes])
