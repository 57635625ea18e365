"""The files that describe one segmentation. docs/files.md gives their formats."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

from ..image.pixels import Pixels
from ..picture.views import paint, rgb_of
from .images import LABELS


def write_labels(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    tifffile.imwrite(
        path, labels.astype(np.uint16 if labels.max() < 2**16 else np.uint32), photometric="minisblack",
        compression="zlib", compressionargs={"level": 1}, metadata={"axes": "ZYX"[-labels.ndim :]},
    )  # fmt: skip


def write_overlay(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    middle = (len(labels) // 2,) * (labels.ndim - 2)
    picture = Image.fromarray(paint(rgb_of(pixels)[middle], labels[middle]))
    picture.thumbnail((65_000, 65_000))  # JPEG's limit
    picture.save(path, "JPEG", quality=90, subsampling=0)


def write_regions(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    flat, axes = labels.ravel(), ("plane", "row", "col")[-labels.ndim :]
    begins = np.append(True, flat[1:] != flat[:-1])
    begins[:: labels.shape[-1]] = True
    starts = np.flatnonzero(begins)  # runs along a row are far fewer than pixels
    length, owner = np.diff(starts, append=len(flat)), flat[starts]
    first, last = (np.unravel_index(at, labels.shape) for at in (starts, starts + length - 1))
    area = np.bincount(owner, length).astype(int).clip(1)

    def extreme(choose: np.ufunc, values: np.ndarray, initial: int) -> np.ndarray:
        choose.at(result := np.full(len(area), initial), owner, values)
        return result

    columns = {"label": np.arange(len(area)), "area": area}
    columns |= {
        f"centroid_{axis}": np.bincount(owner, length * (a + b) / 2) / area
        for axis, a, b in zip(axes, first, last)
    }
    columns |= {f"start_{axis}": extreme(np.minimum, a, len(flat)) for axis, a in zip(axes, first)}
    columns |= {f"stop_{axis}": extreme(np.maximum, b, 0) + 1 for axis, b in zip(axes, last)}
    for c, plane in enumerate(pixels.data):
        columns[f"mean_{c}"] = np.bincount(owner, np.add.reduceat(plane.ravel(), starts, dtype=float)) / area
    formats = ["%d" if column.dtype.kind == "i" else "%.8g" for column in columns.values()]
    np.savetxt(
        path, np.column_stack(list(columns.values()))[1:], formats, ",", header=",".join(columns), comments=""
    )


WRITERS = {LABELS: write_labels, ".overlay.jpg": write_overlay, ".regions.csv": write_regions}
