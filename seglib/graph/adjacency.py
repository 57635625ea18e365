"""What a label image says of its regions. Region i has label i + 1, and label 0 belongs to none."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..jit import kernel


class Contacts(NamedTuple):
    """Every pair of side-by-side pixels in different regions."""

    pairs: np.ndarray  # (m, 2): the regions that touch, the lower first, in order
    pair: np.ndarray  # for each contact, its row of `pairs`
    first: np.ndarray  # its two pixels, as flat indices
    second: np.ndarray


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


def contacts(labels: np.ndarray) -> Contacts:
    flat, width, n = labels.ravel(), labels.shape[1], int(labels.max())
    right = np.flatnonzero(flat[:-1] != flat[1:])
    right, down = right[(right + 1) % width > 0], np.flatnonzero(flat[:-width] != flat[width:])
    first, second = np.concatenate([right, down]), np.concatenate([right + 1, down + width])
    a, b = flat[first].astype(np.int64) - 1, flat[second].astype(np.int64) - 1
    inside = (a >= 0) & (b >= 0)
    pairs, pair = distinct_pairs(a[inside], b[inside], n)
    return Contacts(pairs, pair, first[inside], second[inside])


def distinct_pairs(a: np.ndarray, b: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct unordered pairs among (a, b), and the row of each given pair among them."""
    names, row = np.unique(np.minimum(a, b) * n + np.maximum(a, b), return_inverse=True)
    return np.column_stack(np.divmod(names, n)), row


@kernel
def _renumber(flat: np.ndarray, highest: int) -> np.ndarray:
    new, out, count = np.zeros(highest + 1, np.int32), np.empty_like(flat), 0
    for i, label in enumerate(flat):
        if label and not new[label]:
            count += 1
            new[label] = count
        out[i] = new[label]
    return out
