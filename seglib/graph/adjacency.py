"""What a label image says of its regions. Region i has label i + 1, and label 0 belongs to none."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..jit import kernel
from .cracks import cracks
from .edges import pack, unpack


class Contacts(NamedTuple):
    """Every two side-by-side pixels in different regions."""

    pairs: np.ndarray  # (m, 2): the regions that touch, the lower first, in order
    pair: np.ndarray  # for each contact, its row of `pairs`
    first: np.ndarray  # its left or upper pixel, as a flat index
    second: np.ndarray  # its right or lower pixel

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each pair, the mean of a value of each of its contacts."""
        return np.bincount(self.pair, values) / np.bincount(self.pair)


def contacts(labels: np.ndarray) -> Contacts:
    right, down = map(np.flatnonzero, cracks(labels))
    first = np.concatenate([right, down])
    second = np.concatenate([right + 1, down + labels.shape[1]])
    a, b = labels.take(first) - 1, labels.take(second) - 1
    inside = (a >= 0) & (b >= 0)
    pairs, pair = distinct_pairs(a[inside], b[inside])
    return Contacts(pairs, pair, first[inside], second[inside])


def distinct_pairs(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct unordered pairs among (a, b), and the row of each given pair among them."""
    keys, row = np.unique(pack(np.minimum(a, b), np.maximum(a, b)), return_inverse=True)
    return np.column_stack(unpack(keys)), row


def groups(count: int, joined: np.ndarray) -> np.ndarray:
    """A group number, from 0, for each of `count` regions once the given pairs are joined."""
    links = sparse.csr_array((np.ones(len(joined), bool), joined.T), (count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)


def adder(group: np.ndarray, count: int) -> sparse.csc_array:
    """The matrix A for which `A @ rows` adds up the rows of each group. Group -1 is left out."""
    kept = group >= 0
    starts = np.append(0, np.cumsum(kept))
    return sparse.csc_array((np.ones(starts[-1], np.float32), group[kept], starts), (count, len(group)))


def paint_regions(labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """An image in which each region has its value, and label 0 stays 0."""
    return np.insert(values, 0, 0).take(labels)


def renumber(labels: np.ndarray) -> np.ndarray:
    """The same regions, numbered from 1 in order of first appearance. 0 stays 0."""
    return _renumber(labels.astype(np.int32, copy=False).ravel(), int(labels.max())).reshape(labels.shape)


def given_regions(
    labels: ArrayLike, shape: tuple[int, ...], mask: np.ndarray | None, name: str
) -> np.ndarray:
    """A user's label image in our numbering. Its 0 is a region like any other."""
    labels = np.asarray(labels)
    if labels.shape != shape or labels.dtype.kind not in "bui":
        raise ValueError(
            f"{name} must be whole numbers of shape {shape}, not {labels.dtype} of {labels.shape}"
        )
    dense = np.searchsorted(np.unique(labels), labels) + 1
    return renumber(dense if mask is None else dense * mask)


@kernel
def _renumber(flat: np.ndarray, highest: int) -> np.ndarray:
    new = np.zeros(highest + 1, np.int32)
    out = np.empty_like(flat)
    count = 0
    for i, label in enumerate(flat):
        if label and not new[label]:
            count += 1
            new[label] = count
        out[i] = new[label]
    return out
