"""Dividing atoms, for more regions or between markers. An atom is of one colour, so only its shape counts."""

import heapq

import numpy as np

from ...graph.adjacency import renumber
from ...jit import kernel, loop


def subdivided(atoms: np.ndarray, count: int) -> np.ndarray:
    """Halve the largest region until there are `count`. Both halves are connected."""
    if count > (pixels := np.count_nonzero(atoms)):
        raise ValueError(f"cannot make {count:,} regions of {pixels:,} pixel(s); lower n_segments")
    padded = np.pad(atoms, 1)  # so that every pixel has four neighbours
    _halve_largest(padded.ravel(), padded.shape[1], np.bincount(atoms.ravel()), count)
    return renumber(padded[1:-1, 1:-1])


def shared_out(atoms: np.ndarray, places: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """In each atom that holds some of those flat indices, every pixel takes the label of the nearest."""
    padded = np.pad(atoms, 1)
    rows, cols = np.unravel_index(places, atoms.shape)
    seeds, owner = (rows + 1) * padded.shape[1] + cols + 1, atoms.take(places)
    queue = np.empty(atoms.size, np.int64)
    np.put(padded, seeds, -labels)  # negative, so that none is taken for its atom's label
    order = np.argsort(owner, kind="stable")
    owners, starts = np.unique(owner[order], return_index=True)
    for atom, own in zip(owners, np.split(seeds[order], starts[1:])):
        queue[: len(own)] = own
        _flood(padded.ravel(), padded.shape[1], atom, queue, len(own))
    return np.abs(padded[1:-1, 1:-1])


@kernel
def _halve_largest(labels: np.ndarray, width: int, areas: np.ndarray, count: int) -> None:
    member = np.zeros(len(areas), np.int64)
    for pixel, label in enumerate(labels):
        member[label] = pixel
    heap = [(-areas[label], member[label]) for label in range(1, len(areas))]
    heapq.heapify(heap)
    queue = np.empty(areas[1:].max(), np.int64)
    for new in range(len(areas), count + 1):
        minus_area, pixel = heapq.heappop(heap)
        old = labels[pixel]
        # Two floods find two pixels that lie far apart, and a third shares the region out between them.
        queue[0], labels[pixel] = pixel, new
        one_end = _flood(labels, width, old, queue, 1)
        queue[0], labels[one_end] = one_end, -1
        other_end = _flood(labels, width, new, queue, 1)
        queue[0], labels[one_end] = one_end, old
        queue[1], labels[other_end] = other_end, new
        _flood(labels, width, -1, queue, 2)
        taken = np.count_nonzero(labels[queue[:-minus_area]] == new)
        heapq.heappush(heap, (minus_area + taken, one_end))
        heapq.heappush(heap, (-taken, other_end))


@loop
def _flood(labels: np.ndarray, width: int, over: int, queue: np.ndarray, size: int) -> int:
    """Spread the labels of the first `size` pixels in the queue over one label. Return the last reached."""
    head = 0
    while head < size:
        for step in (1, -1, width, -width):
            if labels[queue[head] + step] == over:
                queue[size] = queue[head] + step
                labels[queue[size]] = labels[queue[head]]
                size += 1
        head += 1
    return queue[size - 1]
