"""Truths and results on disk: Berkeley's .mat files, label images and boundary maps."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.io import loadmat
from skimage.measure import label

from ..scoring.boundaries import boundary_map
from ..scoring.truths import Truths, label_image
from .decoded import naming
from .images import open_image
from .segment_outputs import LABELS

# A truth in which more pixels than this lie on a boundary is a photo, unless it is too small to tell.
PHOTO_EDGES, TOO_SMALL = 0.6, 1000
# The share of an image's set pixels that lie inside a flat area: lines have next to none, and regions most.
LINES, REGIONS = 0.02, 0.5


class Result(NamedTuple):
    kind: str  # "labels", "strength" or "ucm2"
    images: list[np.ndarray]  # only labels may be several


def load_labels(path: str | Path) -> np.ndarray:
    """Read a label image, or a stack of them, for `score`.

    Parameters
    ----------
    path : str or Path
        Any file that `load_image` reads.

    Returns
    -------
    labels : array
        Each grey value, palette index or colour is one region. Transparent pixels are one more, labelled 0
        unless that is taken.

    References
    ----------
    docs/scoring.md, "What `seglib score` reads".

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     np.save(f"{folder}/drawn.npy", [[1, 1, 2]])
    ...     load_labels(f"{folder}/drawn.npy").tolist()
    [[1, 1, 2]]
    """
    image, axis = open_image(path, palette=False)
    hidden = np.ma.getmaskarray(image)
    labels = np.asarray(image)
    with naming(path):
        if axis == -1:  # a colour's channels are the digits of one number
            digits = tuple(np.moveaxis(labels, -1, 0))
            labels = np.ravel_multi_index(digits, [int(labels.max()) + 1] * len(digits))
            hidden = hidden[..., 0]
        if hidden.any():
            unused = 0 if labels[~hidden].all() else int(labels.max()) + 1
            labels = np.where(hidden, unused, labels.astype(np.int64))
        label_image(labels.reshape(-1, labels.shape[-1]), "it")
    return labels


def read_truths(paths: list[Path], ignore: int | None = None) -> Truths:
    """One picture's annotations, from Berkeley's groundTruth files or from label images."""
    labels, boundaries = [], []
    for path in paths:
        if path.suffix.lower() == ".mat":
            _, cells = _variable(path, "groundTruth")
            with naming(path):
                if cells.dtype != object:
                    raise ValueError("groundTruth must be a cell array of structs, each with a Segmentation")
                drawn = [cell[0, 0] for cell in cells.ravel()]
                labels += [one["Segmentation"] for one in drawn]
                boundaries += [one["Boundaries"] for one in drawn if "Boundaries" in one.dtype.names]
        else:
            pages = _pages(path)
            if pages[0].size > TOO_SMALL and boundary_map(pages[0]).mean() > PHOTO_EDGES:
                raise ValueError(
                    f"{path} looks like a photo, not labels: most pixels differ from a neighbour"
                )
            labels += pages
    with naming(", ".join(map(str, paths))):
        return Truths(labels, ignore, boundaries if len(boundaries) == len(labels) else ())


def read_result(path: Path, kind: str | None = None) -> Result:
    """`kind`, "labels" or "strength", settles what an image file holds."""
    if path.suffix.lower() == ".mat":
        name, value = _variable(path, "ucm2", "segs")
        if name == "ucm2":
            return Result("ucm2", [_boundary_strengths(value, path)])
        with naming(path):
            return Result("labels", [label_image(labels, "each of segs") for labels in value.ravel()])
    if (kind or _evident_kind(path)) == "labels":
        return Result("labels", _pages(path))
    image = np.ma.filled(open_image(path).image, 0)
    strongest = np.iinfo(image.dtype).max if image.dtype.kind == "u" else 1
    return Result("strength", [_boundary_strengths(image / strongest, path)])


def _boundary_strengths(image: np.ndarray, path: Path) -> np.ndarray:
    if image.ndim != 2 or not (image.min() >= 0 and image.max() <= 1):
        raise ValueError(f"{path} is not a boundary map: one channel of uint8, uint16, or floats from 0 to 1")
    return image


def _variable(path: Path, *names: str) -> tuple[str, np.ndarray]:
    with naming(path):
        content = loadmat(path, variable_names=names)
        for name in content.keys() & set(names):
            return name, content[name]
        raise ValueError(f"it has no variable named {' or '.join(names)}")


def _evident_kind(path: Path) -> str:
    """What an image file holds, if only one reading is plausible."""
    image, axis = open_image(path, palette=False)
    image = np.ma.filled(image, 0)
    values = np.unique(image)
    if (values != values.round()).any():
        return "strength"
    wide_integers = image.dtype.kind in "ui" and image.dtype.itemsize > 2
    if path.name.endswith(LABELS) or axis == -1 or wide_integers:
        return "labels"
    if image.ndim == 2 and (len(values) > 2 or values[0] == 1):
        solid = (~boundary_map(image))[image > 0].mean()
        if solid < LINES and np.count_nonzero(image) < image.size / 2:
            return "strength"
        without_gap = values[0] <= 1 and values[-1] - values[0] == len(values) - 1
        if solid > REGIONS and without_gap and label(image, background=-1).max() <= 2 * len(values):
            return "labels"
    raise ValueError(f"{path} could hold labels or boundary strengths; pass --kind labels or --kind strength")


def _pages(path: Path) -> list[np.ndarray]:
    labels = load_labels(path)
    return list(labels) if labels.ndim == 3 else [labels]
