"""Cutting a tree at markers: a spanning forest of the atoms. `reference.spanning_forest` is the algorithm."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, sparse

from ...graph.adjacency import Contacts, distinct_pairs, paint_regions
from ...graph.edges import pack, unpack
from ...graph.sparse import edge_list
from ..spanning.forest import Forest, number
from ..spanning.small import join_marked
from .splitting import shared_out


def marked_cut(atoms: np.ndarray, touch: Contacts, weight: np.ndarray, markers: ArrayLike) -> np.ndarray:
    """`weight` orders `touch.pairs`."""
    places, numbers = _marks(markers, atoms)
    parts, ends, weight = _unshared(atoms, touch, weight, places, numbers)
    count = max(int(parts.max()), 1)
    marked = parts.take(places).astype(np.int64) - 1

    forest = Forest.singletons(count)
    join_marked(edge_list(sparse.coo_array((weight, ends), (count, count))), forest, marked)
    tree = number(forest)
    number_of_tree = np.zeros(count + 1, np.int32)
    number_of_tree[tree[marked]] = numbers
    labels = paint_regions(parts, number_of_tree[tree])
    if not number_of_tree[tree].all():  # a piece of the mask with no marker takes the nearest one
        nearest = ndimage.distance_transform_edt(labels == 0, return_distances=False, return_indices=True)
        labels = labels[tuple(nearest)] * (atoms > 0)
    return labels


def _marks(markers: ArrayLike, atoms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The marked pixels inside the mask, as flat indices, and their numbers."""
    markers = np.ma.filled(np.asanyarray(markers), 0)
    if markers.shape != atoms.shape or markers.dtype.kind not in "buif":
        raise ValueError(
            f"markers must be numbers of shape {atoms.shape}, not {markers.dtype} of {markers.shape}"
        )
    places = np.flatnonzero(markers != 0)
    places = places[atoms.take(places) > 0]
    numbers = markers.take(places).astype(float)
    if not len(places):
        raise ValueError("no pixel is marked, or none inside the mask; 0 means unmarked")
    if not ((numbers == numbers.round()) & (numbers > 0) & (numbers < 2**31)).all():
        raise ValueError("markers must be whole numbers from 1 to 2^31 - 1, and 0 where unmarked")
    return places, numbers.astype(np.int32)


def _unshared(
    atoms: np.ndarray, touch: Contacts, weight: np.ndarray, places: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Divide any atom that holds two markers. Return the parts, and the ends and weights of their edges."""
    atom, count = atoms.take(places), int(atoms.max())
    any_number = np.zeros(count + 1, np.int32)
    any_number[atom] = numbers
    is_shared = np.bincount(atom[numbers != any_number[atom]], minlength=count + 1) > 0
    if not is_shared.any():
        return atoms, touch.pairs.T, weight

    # Each marker in a shared atom claims a part. The first keeps the atom's label; the others get new ones.
    inside = np.flatnonzero(is_shared[atom])
    claims, claim = np.unique(pack(atom[inside], numbers[inside]), return_inverse=True)
    part, _ = unpack(claims)
    is_later = np.diff(part, prepend=0) == 0
    part[is_later] = count + 1 + np.arange(is_later.sum())
    parts = shared_out(atoms, places[inside], part[claim])

    pairs, pair = distinct_pairs(parts.take(touch.first) - 1, parts.take(touch.second) - 1)
    inherited = np.empty(len(pairs), weight.dtype)
    inherited[pair] = weight[touch.pair]
    return parts, pairs.T, inherited
