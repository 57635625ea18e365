"""The files that describe one segmentation. docs/files.md gives their formats."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

from ..graph.cracks import cracks
from ..image.pixels import Pixels
from ..picture.views import paint, rgb_of

LABELS = ".labels.tif"
JPEG_LIMIT = (65_000, 65_000)


def write_labels(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    tifffile.imwrite(
        path,
        labels.astype(np.uint16 if labels.max() < 2**16 else np.uint32),
        photometric="minisblack",
        compression="zlib",
        compressionargs={"level": 1},
        metadata={"axes": "ZYX"[-labels.ndim :]},
    )


def write_overlay(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    photo = rgb_of(pixels)
    if labels.ndim == 3:
        middle = len(labels) // 2
        photo, labels = photo[middle], labels[middle]
    picture = Image.fromarray(paint(photo, labels))
    picture.thumbnail(JPEG_LIMIT)
    picture.save(path, "JPEG", quality=90, subsampling=0)


def write_regions(path: Path, pixels: Pixels, labels: np.ndarray) -> None:
    columns = _region_table(pixels, labels)
    formats = ["%d" if column.dtype.kind == "i" else "%.8g" for column in columns.values()]
    rows = np.column_stack(list(columns.values()))[1:]  # label 0 is no region
    np.savetxt(path, rows, formats, ",", header=",".join(columns), comments="")


def _region_table(pixels: Pixels, labels: np.ndarray) -> dict[str, np.ndarray]:
    """As scikit-image's regionprops, but from runs along the rows, which are far fewer than pixels."""
    ends_run = cracks(labels).right
    ends_run[..., -1] = True
    stops = np.flatnonzero(ends_run) + 1
    starts = np.append(0, stops[:-1])
    length, owner = stops - starts, labels.take(starts)
    first, last = np.unravel_index(starts, labels.shape), np.unravel_index(stops - 1, labels.shape)
    area = np.bincount(owner, length).astype(int).clip(1)

    def extreme(choose: np.ufunc, values: np.ndarray, initial: int) -> np.ndarray:
        result = np.full(len(area), initial)
        choose.at(result, owner, values)
        return result

    axes = ("plane", "row", "col")[-labels.ndim :]
    columns = {"label": np.arange(len(area)), "area": area}
    for axis, a, b in zip(axes, first, last):
        columns[f"centroid_{axis}"] = np.bincount(owner, length * (a + b) / 2) / area
    for axis, a in zip(axes, first):
        columns[f"start_{axis}"] = extreme(np.minimum, a, labels.size)
    for axis, b in zip(axes, last):
        columns[f"stop_{axis}"] = extreme(np.maximum, b, 0) + 1
    for c, plane in enumerate(pixels.data):
        columns[f"mean_{c}"] = np.bincount(owner, np.add.reduceat(plane.ravel(), starts, dtype=float)) / area
    return columns


WRITERS = {LABELS: write_labels, ".overlay.jpg": write_overlay, ".regions.csv": write_regions}
