"""The hierarchy's pipeline, from an image to a tree."""

import math
import operator
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ...graph.adjacency import Contacts, contacts, given_regions
from ...image import colour
from ...image.pixels import ChannelAxis, Pixels, ValueRange, read
from ...image.resolution import checked_resolution
from ...image.strengths import checked_strengths
from ...image.working_copy import WorkingCopy, check_plane, placed
from ...jit import in_threads
from ..drawing import shapes, step_strengths
from ..stage import Staged, stage
from .atoms import basins, connected_pieces, find_atoms, least_area
from .borders import Survey
from .cues import Cues
from .half_discs import NAMES, half_discs
from .learned import Learned
from .model import load
from .rounds import Round, run_rounds
from .tree import Hierarchy
from .weights import locate

MAX_ATOMS = 1_000_000
LEAST_WORKING_AREA = 64**2  # the cues need this much room, so a smaller image is enlarged


def hierarchy(
    image: ArrayLike,
    *,
    model: str | Path = "classic",
    resolution: float | None = None,
    boundaries: ArrayLike | None = None,
    atoms: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> Hierarchy:
    """A tree of nested, connected regions of a 2-D image.

    Parameters
    ----------
    image : array
        Grey, RGB or other bands.
    model : "classic", "deep" or a path
        "deep" adds a pretrained network. It is better and slower, and needs the extra `.[deep]`. A path is
        a model that notebook 12 fitted to your own images.
    resolution : float, optional
        The size at which contours are measured, as a share of the image's: 1 is native. By default a photo
        is shrunk to the area of 481×321, and a field of small objects only as far as they allow.
    boundaries : array the shape of the labels, optional
        Boundary strengths from 0 to 1, or uint8, to use in place of the built-in ones.
    atoms : label image, optional
        The finest regions. Each connected piece of each label becomes an atom.
    mask, channel_axis, value_range
        As for `kruskal`.

    Returns
    -------
    tree : Hierarchy
        Its `cut` gives labels, and its `contours` a map of boundary strengths.

    References
    ----------
    Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011, for half-discs and the contour map. Lesson 7 of the
    course explains the rest.

    Examples
    --------
    >>> tree = hierarchy(np.uint8([[10, 10, 90, 90]] * 2))
    >>> tree.cut(n_segments=2).tolist()
    [[1, 1, 2, 2], [1, 1, 2, 2]]
    """
    stages = HierarchyStages(
        image,
        model=model,
        resolution=resolution,
        atoms=atoms,
        mask=mask,
        channel_axis=channel_axis,
        value_range=value_range,
    )
    return stages.tree if boundaries is None else stages.tree_of_boundaries(boundaries)


class HierarchyStages(Staged):
    """The stages of `hierarchy`, each computed when it is first asked for and then kept.

    In order: `working_copy`, `cues`, `learned`, `atoms`, `contacts`, `first_round`, `rounds` and `tree`.
    `judges` holds the model's decision trees, one `Judge` for each round. If you assign to a stage, those
    after it are computed anew.

    Parameters
    ----------
    image, model, resolution, atoms, mask, channel_axis, value_range
        As for `hierarchy`.

    References
    ----------
    Lesson 7 of the course goes through the stages.

    Examples
    --------
    >>> stages = HierarchyStages(np.uint8([[10, 10, 90, 90]] * 2))
    >>> stages.first_round.borders.pairs.tolist(), stages.tree.n_atoms
    ([[0, 1]], 2)
    """

    def __init__(
        self,
        image: ArrayLike,
        *,
        model: str | Path = "classic",
        resolution: float | None = None,
        atoms: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        channel_axis: ChannelAxis = "auto",
        value_range: ValueRange = None,
    ) -> None:
        self.pixels = read(image, mask, channel_axis, value_range, brighten=True)
        check_plane(self.pixels)
        self._resolution = checked_resolution(resolution)
        self.judges, self.heads = load(model)
        self._given_atoms = None if atoms is None else _checked_atoms(atoms, self.pixels)

    @stage
    def working_copy(self) -> WorkingCopy:
        return WorkingCopy.of(self.pixels, self._resolution, LEAST_WORKING_AREA)

    @property
    def resolution(self) -> float:
        """The one that is used. A flat drawing is always taken at full size."""
        return 1 if self.shapes is not None else min(self.working_copy.resolution, 1)

    @stage
    def cues(self) -> Cues:
        """Colour, gradients and energy at each pixel of the working copy."""
        return Cues(colour.lab(self.working_copy.levels))

    @stage
    def learned(self) -> Learned | None:
        """With a deep model, its map of `contours` and the network's `tokens`."""
        if not self.heads:
            return None
        locate()  # which says what is missing, where the import would only fail
        from .head import inputs, look

        return look(inputs(colour.as_three(self.working_copy.levels)), self.heads, self.working_copy.shape)

    @stage
    def shapes(self) -> np.ndarray | None:
        """If the image is a flat drawing, its areas of one colour."""
        return shapes(self.pixels) if self._given_atoms is None else None

    @stage
    def atoms(self) -> np.ndarray:
        """The finest regions, as labels of the whole image."""
        if self._given_atoms is not None:
            return self._given_atoms
        if self.shapes is not None:
            return self.shapes
        found = find_atoms(self.working_copy, self.cues, self.learned.contours if self.learned else None)
        return placed(found, self.working_copy.box, self.pixels.shape)

    @stage
    def contacts(self) -> Contacts:
        """Where atoms touch. Its `pairs` are the borders between atoms."""
        return contacts(self.atoms)

    @stage
    def first_round(self) -> Round:
        """The atoms and their borders, measured but not yet judged."""
        cues, learned = self.cues, self.learned
        in_threads(operator.call, [lambda: self.contacts, lambda: cues.entries])  # neither needs the other
        covered = np.ascontiguousarray(self.atoms[self.working_copy.box])
        touch = self.contacts if covered.shape == self.atoms.shape else contacts(covered)
        return Round.first(Survey(covered, touch, cues, learned))

    @stage
    def rounds(self) -> list[Round]:
        """What each judge meets, and then what the last one leaves."""
        return self.rounds_of(self.judges)

    @stage
    def tree(self) -> Hierarchy:
        if self.shapes is None:
            return self.tree_of(self.rounds[-1].strength)
        sides = np.array([self.contacts.first, self.contacts.second])
        return _tree_of_crest(self.atoms, self.contacts, step_strengths(self.pixels, sides))

    def rounds_of(self, judges: Iterable[Callable[[Round], np.ndarray]]) -> list[Round]:
        """`rounds` under other judges, each a function from a round to a strength for each of its borders."""
        return run_rounds(self.first_round, judges)

    def tree_of(self, strength: np.ndarray) -> Hierarchy:
        """`tree` under another strength for each border between atoms."""
        return Hierarchy.merged(self.atoms, self.contacts, strength, self.first_round.borders.length)

    def tree_of_boundaries(self, boundaries: ArrayLike) -> Hierarchy:
        """`tree` from a map of boundary strengths alone. Unless atoms were given, they are its basins."""
        relief = checked_strengths(boundaries, self.pixels)
        atoms = self._given_atoms
        if atoms is None:
            least = least_area(self.working_copy, math.prod(self.working_copy.pixels.shape))
            atoms = basins(relief, least, self.pixels.mask)
        touch = contacts(atoms)
        return _tree_of_crest(atoms, touch, relief.take([touch.first, touch.second]))

    def half_discs(self, points: ArrayLike, normals: ArrayLike) -> dict[str, np.ndarray]:
        """Each half-disc cue at (row, col) points of the working copy, across lines with those normals."""
        places, directions = np.broadcast_arrays(np.asarray(points, float), np.asarray(normals, float))
        if places.shape[1:] != (2,) or not np.isfinite([places, directions]).all():
            raise ValueError("points and normals must be rows of two finite numbers")
        return dict(zip(NAMES, half_discs(self.cues, places, directions.copy()).T))

    def paint(self, values: np.ndarray) -> np.ndarray:
        """An image in which each border between atoms has its value, and all else 0."""
        picture = np.zeros(self.atoms.shape)
        np.put(picture, self.contacts.first, values[self.contacts.pair])
        return picture


def _tree_of_crest(atoms: np.ndarray, touch: Contacts, sides: np.ndarray) -> Hierarchy:
    """Each contact is as strong as the stronger of its two pixels."""
    return Hierarchy.merged(atoms, touch, touch.mean(sides.max(axis=0)), np.bincount(touch.pair))


def _checked_atoms(atoms: ArrayLike, pixels: Pixels) -> np.ndarray:
    pieces = connected_pieces(given_regions(atoms, pixels.shape, pixels.mask, "atoms"))
    if pieces.max() > MAX_ATOMS:
        raise ValueError(f"atoms has {pieces.max():,} connected pieces; the limit is {MAX_ATOMS:,}")
    return pieces
