"""Truths and results on disk: Berkeley's .mat files, label images and boundary maps."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from skimage.measure import label

from ..scoring.boundaries import boundary_map
from ..scoring.image import Truths, label_image
from .images import LABELS, naming, open_image


def load_labels(path: str | Path) -> np.ndarray:
    """Read a label image, or a stack of them, for `score`.

    Each grey value, palette index or colour is one region. Transparent pixels are one more, labelled 0
    unless that is taken.
    """
    image, axis = open_image(path, palette=False)
    hidden, image = np.ma.getmaskarray(image), np.asarray(image)
    with naming(path):
        if axis == -1:
            digits = tuple(np.moveaxis(image, -1, 0))
            image, hidden = np.ravel_multi_index(digits, [int(image.max()) + 1] * len(digits)), hidden[..., 0]
        if hidden.any():
            image = np.where(
                hidden, 0 if image[~hidden].all() else int(image.max()) + 1, image.astype(np.int64)
            )
        label_image(image.reshape(-1, image.shape[-1]), "it")
    return image


def read_truths(paths: list[Path], ignore: int | None = None) -> Truths:
    """One picture's annotations, from Berkeley's groundTruth files or from label images."""
    labels, boundaries = [], []
    for path in paths:
        if path.suffix.lower() == ".mat":
            cells = _variable(path, "groundTruth")[1].ravel()
            with naming(path):
                if cells.dtype != object:
                    raise ValueError("groundTruth must be a cell array of structs, each with a Segmentation")
                labels += [cell[0, 0]["Segmentation"] for cell in cells]
                boundaries += [cell[0, 0]["Boundaries"] for cell in cells if "Boundaries" in cell.dtype.names]
        else:
            labels += (pages := _pages(path))
            if pages[0].size > 1000 and boundary_map(pages[0]).mean() > 0.6:
                raise ValueError(
                    f"{path} looks like a photo, not labels: most pixels differ from a neighbour"
                )
    with naming(", ".join(map(str, paths))):
        return Truths(labels, ignore, boundaries if len(boundaries) == len(labels) else ())


def read_result(path: Path, kind: str | None = None) -> tuple[str, Any]:
    """("ucm2", array), ("strength", array) or ("labels", list). `kind` settles what an image file holds."""
    if path.suffix.lower() == ".mat":
        name, value = _variable(path, "ucm2", "segs")
        if name == "segs":
            with naming(path):
                return "labels", [label_image(labels, "each of segs") for labels in value.ravel()]
        kind, image = "ucm2", value
    elif (kind or _evident_kind(path)) == "labels":
        return "labels", _pages(path)
    else:
        kind, image = "strength", np.ma.filled(open_image(path)[0], 0)
        image = image / (np.iinfo(image.dtype).max if image.dtype.kind == "u" else 1)
    if image.ndim != 2 or not (image.min() >= 0 and image.max() <= 1):
        raise ValueError(f"{path} is not a boundary map: one channel of uint8, uint16, or floats from 0 to 1")
    return kind, image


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
    if path.name.endswith(LABELS) or axis == -1 or (image.dtype.kind in "ui" and image.dtype.itemsize > 2):
        return "labels"
    if image.ndim == 2 and (len(values) > 2 or values[0] == 1):
        solid = (~boundary_map(image))[image > 0].mean()
        if solid < 0.02 and np.count_nonzero(image) < image.size / 2:
            return "strength"  # nothing but thin lines
        counted = values[0] <= 1 and values[-1] - values[0] == len(values) - 1
        if solid > 0.5 and counted and label(image, background=-1).max() <= 2 * len(values):
            return "labels"  # solid regions, numbered without a gap
    raise ValueError(f"{path} could hold labels or boundary strengths; pass --kind labels or --kind strength")


def _pages(path: Path) -> list[np.ndarray]:
    labels = load_labels(path)
    return list(labels) if labels.ndim == 3 else [labels]
