"""A tree of nested regions, and the ways to read it."""

from functools import cached_property

import numpy as np

from ..checks import non_negative, whole
from ..graph.regions import Contacts
from .linkage import average_linkage, groups


class Hierarchy:
    """Nested, connected regions, made by merging atoms in order of the mean strength of their borders.

    Attributes
    ----------
    atoms : label image
        The finest regions.
    merges : (m, 2) array
        In order, the two regions of each merge. Each is named by one of its atoms, counted from 0.
    levels : (m,) array
        The strength at each merge, rising from 0 to 1.
    """

    def __init__(self, atoms: np.ndarray, touch: Contacts, strength: np.ndarray, length: np.ndarray) -> None:
        self.atoms, self.n_atoms, self._touch = atoms, int(atoms.max()), touch
        rows = np.array(list(average_linkage(self.n_atoms, touch.pairs, strength, length))).reshape(-1, 3)
        self.merges, self.levels = rows[:, :2].astype(np.int64), np.maximum.accumulate(rows[:, 2]).clip(0, 1)

    def cut(self, *, n_segments: int | None = None, level: float | None = None) -> np.ndarray:
        """Labels with exactly `n_segments` regions, or with every merge up to `level` made."""
        if n_segments is None and level is not None:
            done = int(np.searchsorted(self.levels, non_negative("level", level), "right"))
        elif n_segments is not None and level is None:
            done = self.n_atoms - whole("n_segments", n_segments, 1)
        else:
            raise TypeError("cut takes either n_segments or level")
        if done < 0:
            raise ValueError(
                f"cannot make {n_segments} regions: the image has only {self.n_atoms} atomic region(s)"
            )
        if done > len(self.merges):
            pieces = self.n_atoms - len(self.merges)
            raise ValueError(
                f"cannot make {n_segments} connected region(s): the mask has {pieces} separate pieces"
            )
        return np.insert(groups(self.n_atoms, self.merges[:done]) + 1, 0, 0).astype(np.int32).take(self.atoms)

    @cached_property
    def contours(self) -> np.ndarray:
        """The ultrametric contour map: `contours > t` is the scorer's boundary of `cut(level=t)`."""
        right, down = self._cracks()
        contours = np.maximum(right, down)
        np.maximum(contours[:-1], right[1:], out=contours[:-1])
        np.maximum(contours[:, :-1], down[:, 1:], out=contours[:, :-1])
        return contours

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
        roots = np.setdiff1d(np.arange(self.n_atoms), self.merges[:, 1]).tolist()
        steps = [*zip(*self.merges.T.tolist(), self.levels), *((roots[0], root, 1.0) for root in roots[1:])]
        node, size, rows = list(range(self.n_atoms)), [1] * self.n_atoms, []
        for new, (a, b, level) in enumerate(steps, self.n_atoms):
            rows.append([*sorted((node[a], node[b])), level, size[a] + size[b]])
            node[a], size[a] = new, size[a] + size[b]
        return np.array(rows, float).reshape(-1, 4)

    def _cracks(self) -> tuple[np.ndarray, np.ndarray]:
        """The level at which each pixel joins the one to its right, and the one below it."""
        parent, when = np.arange(self.n_atoms), np.full(self.n_atoms, len(self.merges))
        parent[self.merges[:, 1]], when[self.merges[:, 1]] = self.merges[:, 0], np.arange(len(self.merges))
        (a, b), joined = self._touch.pairs.T, np.zeros(len(self._touch.pairs), int)
        while (apart := a != b).any():  # climb from whichever end was merged away first
            a, b = np.where(when[a] < when[b], (a, b), (b, a))
            joined[apart], a = when[a[apart]], np.where(apart, parent[a], a)
        cracks, inside = np.zeros((2, *self.atoms.shape)), self.atoms > 0
        cracks[0, :, :-1], cracks[1, :-1] = inside[:, :-1] != inside[:, 1:], inside[:-1] != inside[1:]
        _, pair, first, second = self._touch
        cracks.reshape(2, -1)[(second - first == inside.shape[1]).astype(int), first] = self.levels[joined][
            pair
        ]
        return cracks[0], cracks[1]
