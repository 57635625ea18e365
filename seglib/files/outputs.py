"""The files that describe one segmentation. docs/files.md gives their formats."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

from ..image.pixels import Pixels
from ..jit import kernel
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
    axes, count = ("plane", "row", "col")[-labels.ndim :], int(labels.max())
    volume, data = labels.reshape(-1, *labels.shape[-2:]), pixels.data
    area, centre, low, high = _geometry(volume, count + 1)
    columns = {"label": np.arange(count + 1), "area": area}
    for name, values in {"centroid": centre, "start": low, "stop": high + 1}.items():
        columns |= {f"{name}_{axis}": column for axis, column in zip(axes, values.T[-len(axes) :])}
    flat = labels.ravel().astype(np.intp)
    for c, plane in enumerate(data):
        columns[f"mean_{c}"] = np.bincount(flat, plane.ravel().astype(float)) / area.clip(1)
    formats = ["%d" if column.dtype.kind == "i" else "%.8g" for column in columns.values()]
    np.savetxt(
        path, np.column_stack(list(columns.values()))[1:], formats, ",", header=",".join(columns), comments=""
    )


WRITERS = {LABELS: write_labels, ".overlay.jpg": write_overlay, ".regions.csv": write_regions}


@kernel
def _geometry(labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    area, sums = np.zeros(count, np.int64), np.zeros((count, 3))
    low, high = np.full((count, 3), labels.size), np.zeros((count, 3), np.int64)
    for z in range(labels.shape[0]):
        for y in range(labels.shape[1]):
            start = 0
            for stop in range(1, labels.shape[2] + 1):
                if stop == labels.shape[2] or labels[z, y, stop] != labels[z, y, start]:  # a run ends
                    i = labels[z, y, start]
                    area[i] += stop - start
                    for axis, (first, last) in enumerate(((z, z), (y, y), (start, stop - 1))):
                        sums[i, axis] += (stop - start) * (first + last) / 2
                        low[i, axis], high[i, axis] = min(low[i, axis], first), max(high[i, axis], last)
                    start = stop
    return area, sums / area.reshape(-1, 1), low, high
