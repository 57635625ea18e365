"""Average linkage: always merge the two touching regions whose border is weakest on average."""

import heapq
from typing import NamedTuple

import numpy as np

from ...graph.adjacency import renumber
from ...graph.edges import pack
from ...jit import helper, kernel


class Merges(NamedTuple):
    pairs: np.ndarray  # the region that stays, and the one that joins it
    means: np.ndarray  # the strength of the border between them. These never fall


def average_linkage(
    count: int, pairs: np.ndarray, strength: np.ndarray, length: np.ndarray, survivors: int = 1
) -> Merges:
    """Merge `count` regions until there are only `survivors`, or until no two touch."""
    if np.shape(strength) != (len(pairs),) or not np.isfinite(strength).all():
        raise ValueError(f"there must be a finite strength for each of the {len(pairs)} borders")
    copies = pairs.astype(np.int64).ravel(), np.array(strength, float), length.astype(float)
    return Merges(*_link(count, *copies, max(count - survivors, 0)))


def regions_after(count: int, pairs: np.ndarray) -> np.ndarray:
    """For each of `count` regions, its number from 0 once those `Merges.pairs` are made.

    No region joins twice, so following the pointers is enough, and is quicker than `adjacency.groups`.
    """
    stays, joins = pairs.T
    root = np.arange(count)
    root[joins] = stays
    while not np.array_equal(above := root[root], root):
        root = above
    return renumber(root + 1).astype(np.int64) - 1


@kernel
def _link(
    count: int, region: np.ndarray, mean: np.ndarray, length: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Border e has the sides 2e and 2e + 1, and `region` says whose each is."""
    sides = [[0] * 0 for _ in range(count)]  # empty lists, which numba can tell are for integers
    for side in range(len(region)):
        sides[region[side]].append(side)
    border = {_key(region[2 * e], region[2 * e + 1]): e for e in range(len(mean))}
    heap = [(mean[e], e) for e in range(len(mean))]
    heapq.heapify(heap)
    pairs, means, done = np.empty((most, 2), np.int64), np.empty(most), 0
    while heap and done < most:
        weakest, e = heapq.heappop(heap)
        if mean[e] != weakest:
            continue  # this entry is out of date
        a, b = region[2 * e], region[2 * e + 1]
        if len(sides[a]) < len(sides[b]):
            a, b = b, a  # move the fewer borders
        pairs[done, 0], pairs[done, 1], means[done] = a, b, weakest
        done += 1
        mean[e] = np.nan  # which marks a border that is gone
        for side in sides[b]:
            e = side // 2
            c = region[2 * e] + region[2 * e + 1] - b  # the region across it
            if np.isnan(mean[e]):
                continue
            f = border.setdefault(_key(a, c), e)
            if f == e:  # a did not touch c, so the border becomes a's
                region[side] = a
                sides[a].append(side)
            else:
                mean[f] = (mean[e] * length[e] + mean[f] * length[f]) / (length[e] + length[f])
                length[f] += length[e]
                mean[e] = np.nan
                heapq.heappush(heap, (mean[f], f))
    return pairs[:done], means[:done]


@helper
def _key(a: int, b: int) -> int:
    return pack(min(a, b), max(a, b))
