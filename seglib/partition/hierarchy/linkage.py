"""Average linkage: always merge the two touching regions whose border is weakest on average."""

import heapq
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def average_linkage(
    count: int, pairs: np.ndarray, strength: np.ndarray, length: np.ndarray
) -> Iterator[tuple[int, int, float]]:
    """Yield (a, b, mean strength) as region b is merged into region a. The strengths never fall."""
    borders: list[dict[int, tuple[float, float]]] = [{} for _ in range(count)]
    heap = list(zip(strength.tolist(), *pairs.T.tolist()))
    for (mean, a, b), size in zip(heap, length.tolist()):
        borders[a][b] = borders[b][a] = (mean, size)
    heapq.heapify(heap)
    while heap:
        mean, a, b = heapq.heappop(heap)
        if b not in borders[a] or borders[a][b][0] != mean:
            continue  # this entry is out of date
        a, b = (a, b) if len(borders[a]) >= len(borders[b]) else (b, a)
        yield a, b, mean
        del borders[a][b], borders[b][a]
        for c, (mean, size) in borders[b].items():
            if c in borders[a]:
                other, more = borders[a][c]
                mean, size = (mean * size + other * more) / (size + more), size + more
            borders[a][c] = borders[c][a] = (mean, size)
            del borders[c][b]
            heapq.heappush(heap, (mean, a, c))
        borders[b] = {}


def groups(count: int, joined: np.ndarray) -> np.ndarray:
    """A group number, from 0, for each region once the given pairs are joined."""
    links = sparse.csr_array((np.ones(len(joined), bool), joined.T), (count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)
