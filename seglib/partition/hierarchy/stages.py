"""`hierarchy`: cut the image into atoms, judge their borders, and merge them into a tree."""

import math
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ..graph.borders import measure
from ..graph.regions import contacts, given_regions
from ..image.canvas import AREA, Canvas, placed
from ..image.cues import Cues
from ..image.pixels import Reading, read
from .cascade import fitted_models, strengths
from .methods import kruskal
from .tree import Hierarchy
from .watershed import basins

ATOM = 16  # the least area of an atom, in pixels of the canvas
MAX_ATOMS = 1_000_000


def hierarchy(
    image: ArrayLike,
    *,
    boundaries: ArrayLike | None = None,
    atoms: ArrayLike | None = None,
    **reading: Unpack[Reading],
) -> Hierarchy:
    """A tree of nested, connected regions of a 2-D image.

    Parameters
    ----------
    boundaries : array the shape of the labels, optional
        Boundary strengths from 0 to 1, or uint8, to use in place of the built-in ones.
    atoms : label image, optional
        The finest regions. Each connected piece of each label becomes an atom.
    mask, channel_axis, value_range
        See `seglib.image.pixels.Reading`.

    Examples
    --------
    >>> tree = hierarchy(np.uint8([[10, 10, 90, 90]] * 2))
    >>> tree.cut(n_segments=2).tolist()
    [[1, 1, 2, 2], [1, 1, 2, 2]]
    """
    pixels = read(image, **reading)
    canvas = Canvas.of(pixels)
    if atoms is not None:
        atoms = _pieces(given_regions(atoms, pixels.shape, pixels.mask, "atoms"), 1)
        if atoms.max() > MAX_ATOMS:
            raise ValueError(f"atoms has {atoms.max():,} connected pieces; the limit is {MAX_ATOMS:,}")
    if boundaries is not None:
        relief = _checked_relief(boundaries, pixels.shape, pixels.mask)
        atoms = basins(relief, _least_area(relief.size), pixels.mask) if atoms is None else atoms
        touch = contacts(atoms)
        length = np.bincount(touch.pair)
        crest = np.maximum(relief.take(touch.first), relief.take(touch.second))
        return Hierarchy(atoms, touch, np.bincount(touch.pair, crest) / length, length)
    cues = Cues(canvas.lab())
    atoms = find_atoms(canvas, cues) if atoms is None else atoms[canvas.box]
    touch, strength, length = contacts(atoms), np.zeros(0), np.zeros(0, int)
    if len(touch.pairs):
        borders = measure(atoms, touch, cues)
        strength, length = strengths(borders, fitted_models()), borders.length
    if atoms.shape != pixels.shape:
        touch = contacts(atoms := placed(atoms, canvas.box, pixels.shape))
    return Hierarchy(atoms, touch, strength, length)


def find_atoms(canvas: Canvas, cues: Cues) -> np.ndarray:
    """Basins of the colour gradient, found on the canvas and carried to the original's pixels."""
    atoms = basins(
        cues.gradient[0] + 2 * cues.gradient[1], _least_area(cues.lab[0].size), canvas.mask, cues.lab
    )
    if canvas.shape == canvas.pixels.shape:
        return atoms
    return _pieces(canvas.enlarge(atoms), 4 * math.prod(canvas.pixels.shape) // atoms.size)


def _least_area(size: int) -> int:
    return max(min(ATOM * max(size, AREA) // AREA, size // 64), 1)


def _pieces(labels: np.ndarray, min_size: int) -> np.ndarray:
    """The connected pieces of each label: at scale 0, Algorithm K joins only equal neighbours."""
    return kruskal(
        labels, scale=0, sigma=0, min_size=min_size, connectivity=4, mask=labels > 0, value_range=(0, 255)
    )


def _checked_relief(boundaries: ArrayLike, shape: tuple[int, ...], mask: np.ndarray | None) -> np.ndarray:
    relief = np.asarray(boundaries)
    if relief.shape != shape:
        raise ValueError(f"boundaries has shape {relief.shape}, but the image's pixels have shape {shape}")
    relief = np.where(True if mask is None else mask, relief, 0) / (255 if relief.dtype == np.uint8 else 1)
    if not (relief.min() >= 0 and relief.max() <= 1):
        raise ValueError("boundaries must be uint8 or lie from 0 to 1, without NaN; divide it by its maximum")
    return relief
