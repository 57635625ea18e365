"""Average linkage: always merge the two touching regions whose border is weakest on average."""

import heapq
from collections.abc import Iterator

import numpy as np


def average_linkage(
    count: int, pairs: np.ndarray, strength: np.ndarray, length: np.ndarray
) -> Iterator[tuple[int, int, float]]:
    """Yield (a, b, mean strength) as region b is merged into region a. The strengths never fall."""
    borders: list[dict[int, tuple[float, float]]] = [{} for _ in range(count)]  # neighbour: (mean, length)
    heap = list(zip(strength.tolist(), *pairs.T.tolist()))
    for (mean, a, b), size in zip(heap, length.tolist()):
        borders[a][b] = borders[b][a] = (mean, size)
    heapq.heapify(heap)
    while heap:
        mean, a, b = heapq.heappop(heap)
        if b not in borders[a] or borders[a][b][0] != mean:
            continue  # this entry is out of date
        if len(borders[a]) < len(borders[b]):
            a, b = b, a  # move the fewer borders
        yield a, b, mean
        del borders[a][b], borders[b][a]
        for c, (mean, size) in borders[b].items():
            if c in borders[a]:
                other_mean, other_size = borders[a][c]
                mean = (mean * size + other_mean * other_size) / (size + other_size)
                size += other_size
            borders[a][c] = borders[c][a] = (mean, size)
            del borders[c][b]
            heapq.heappush(heap, (mean, a, c))
        borders[b] = {}
