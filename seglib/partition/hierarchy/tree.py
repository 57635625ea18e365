"""A tree of nested regions, and the ways to read it."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...checks import non_negative, whole
from ...graph.adjacency import Contacts, contacts, paint_regions
from ...graph.cracks import Cracks, cracks
from ..stage import stage
from . import tree_file
from .linkage import average_linkage, regions_after
from .markers import marked_cut
from .splitting import subdivided


class Hierarchy:
    """Nested, connected regions, made by merging atoms in order of the mean strength of their borders.

    `seglib.hierarchy` makes one.

    Attributes
    ----------
    atoms : label image
        The finest regions, `n_atoms` of them.
    merges : (m, 2) array
        In order, the region that stays and the one that joins it. Each is named by an atom, counted from 0.
    levels : (m,) array
        The strength at each merge. They lie between 0 and 1, and never fall.

    References
    ----------
    Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011, for the ultrametric contour map.

    Examples
    --------
    >>> import seglib
    >>> tree = seglib.hierarchy(np.uint8([[10, 10, 90, 90]] * 2))
    >>> tree.n_atoms, tree.merges.tolist()
    (2, [[0, 1]])
    """

    def __init__(self, arrays: tree_file.Arrays, touch: Contacts) -> None:
        self.atoms, self.merges, self.levels = arrays.atoms, arrays.merges, arrays.levels
        self.n_atoms = int(self.atoms.max())
        self._arrays = arrays
        self._touch = touch

    @classmethod
    def merged(cls, atoms: np.ndarray, touch: Contacts, strength: np.ndarray, length: np.ndarray) -> Self:
        """From a strength and a length for each of `touch.pairs`."""
        merges, mean = average_linkage(int(atoms.max()), touch.pairs, strength, length)
        levels = np.maximum.accumulate(mean).clip(0, 1)  # rounding must not let a level fall
        return cls(tree_file.Arrays(atoms, strength, length, merges, levels), touch)

    def save(self, path: str | Path) -> None:
        """Write a .npz file, which `seglib.load_hierarchy` reads back exactly."""
        tree_file.write(self._arrays, Path(path))

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return tree_file.encode(self._arrays)

    def cut(
        self, *, n_segments: int | None = None, level: float | None = None, markers: ArrayLike | None = None
    ) -> np.ndarray:
        """One segmentation from the tree. Give one of the three options.

        Parameters
        ----------
        n_segments : int, optional
            Make exactly this many regions. Beyond `n_atoms`, the largest are halved.
        level : float, optional
            Make every merge up to this strength, from 0 to 1.
        markers : array the shape of the labels, optional
            0 is unmarked. Marked pixels keep their numbers, and every other pixel takes that of the marker
            which the tree joins it to first.

        Returns
        -------
        labels : array of int32
            From 1 in order of first appearance, or the markers' numbers. 0 is outside the mask.

        References
        ----------
        docs/library.md, "The hierarchy".

        Examples
        --------
        >>> import seglib
        >>> seglib.hierarchy(np.uint8([[10, 10, 90, 90]])).cut(level=1).tolist()
        [[1, 1, 1, 1]]
        """
        if sum(option is not None for option in (n_segments, level, markers)) != 1:
            raise TypeError("cut takes either n_segments, level or markers")
        if markers is not None:
            return marked_cut(self.atoms, self._touch, self._border_order, markers)
        if n_segments is not None:
            done = self.n_atoms - whole("n_segments", n_segments, 1)
        elif level is not None:
            done = int(np.searchsorted(self.levels, non_negative("level", level), "right"))
        if done < 0:
            return subdivided(self.atoms, self.n_atoms - done)
        if done > len(self.merges):
            pieces = self.n_atoms - len(self.merges)
            raise ValueError(
                f"cannot make {n_segments} connected region(s): the mask has {pieces} separate pieces"
            )
        region = regions_after(self.n_atoms, self.merges[:done]) + 1
        return paint_regions(self.atoms, region.astype(np.int32))

    @stage
    def _border_order(self) -> np.ndarray:
        """Each border's place: by the merge that removes it, and within one merge by its own strength."""
        return np.lexsort((self._arrays.strength, self._joining_merges(self._touch.pairs))).argsort()

    @stage
    def contours(self) -> np.ndarray:
        """The ultrametric contour map: `contours > t` is the scorer's boundary of `cut(level=t)`."""
        return self._cracks().corners()

    def ucm2(self) -> np.ndarray:
        """Berkeley's double-size form: pixels at odd places, with their sides and corners between."""
        grid = np.zeros([2 * n + 1 for n in self.atoms.shape])
        grid[1::2, 2::2], grid[2::2, 1::2] = self._cracks()
        grid[2::2, 2::2] = self.contours
        grid[0], grid[-1] = grid[1], grid[-2]
        grid[:, 0], grid[:, -1] = grid[:, 1], grid[:, -2]
        return grid

    def linkage(self) -> np.ndarray:
        """scipy's linkage matrix, in which leaf i is atom i + 1. Separate pieces of a mask join at 1."""
        stays, joins = self.merges.T.tolist()
        first_piece, *other_pieces = np.setdiff1d(np.arange(self.n_atoms), joins).tolist()
        steps = [*zip(stays, joins, self.levels), *((first_piece, piece, 1.0) for piece in other_pieces)]
        node = list(range(self.n_atoms))  # scipy's number for the region that each atom names
        size = [1] * self.n_atoms
        rows = []
        for new, (a, b, level) in enumerate(steps, self.n_atoms):
            size[a] += size[b]
            rows.append([*sorted((node[a], node[b])), level, size[a]])
            node[a] = new
        return np.array(rows, float).reshape(-1, 4)

    def _cracks(self) -> Cracks:
        """The level at which each pixel joins the one to its right, and the one below it."""
        right, down = (rim.astype(float) for rim in cracks(self.atoms > 0))  # a mask's rim never goes
        touch = self._touch
        level = self.levels[self._joining_merges(touch.pairs)][touch.pair]
        is_down = touch.second - touch.first == self.atoms.shape[1]
        np.put(down, touch.first[is_down], level[is_down])
        np.put(right, touch.first[~is_down], level[~is_down])
        return Cracks(right, down)

    def _joining_merges(self, pairs: np.ndarray) -> np.ndarray:
        """For each pair of atoms, the merge that first puts them in one region."""
        stays, joins = self.merges.T
        parent = np.arange(self.n_atoms)
        parent[joins] = stays
        merged_away = np.full(self.n_atoms, len(self.merges))
        merged_away[joins] = np.arange(len(self.merges))

        a, b = pairs.T
        joining = np.zeros(len(pairs), int)
        while (apart := a != b).any():  # climb from whichever was merged away first, until the two meet
            a, b = np.where(merged_away[a] < merged_away[b], (a, b), (b, a))
            joining[apart] = merged_away[a[apart]]
            a = np.where(apart, parent[a], a)
        return joining


def load_hierarchy(path: str | Path) -> Hierarchy:
    """Read a tree that `Hierarchy.save` or `seglib segment` wrote.

    Parameters
    ----------
    path : str or Path
        A .npz file. It holds plain arrays, so reading it runs no code.

    Returns
    -------
    tree : Hierarchy

    References
    ----------
    docs/files.md, "Trees".

    Examples
    --------
    >>> import seglib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     seglib.hierarchy(np.uint8([[10, 10, 90, 90]])).save(f"{folder}/tree.npz")
    ...     load_hierarchy(f"{folder}/tree.npz").cut(n_segments=2).tolist()
    [[1, 1, 2, 2]]
    """
    arrays = tree_file.read(path)
    touch = contacts(arrays.atoms)
    a, b = regions_after(int(arrays.atoms.max()), arrays.merges)[touch.pairs.T]
    if arrays.strength.shape != a.shape or (a != b).any():
        raise ValueError(f"cannot read {path}: its merges do not fit its atoms")
    return Hierarchy(arrays, touch)
