"""What GDAL, ImageJ and OME add to a TIFF: pixels that hold no data, and places in the world."""

from functools import reduce
from xml.etree import ElementTree

import numpy as np
import tifffile

from .decoded import Calibration

NO_DATA = 42113
GEOTIFF = (33550, 33922, 34264, 34735, 34736, 34737, 50844)  # scale, tie points, matrix, three of keys, RPCs
MICRONS = {
    "Å": 1e-4,
    "nm": 1e-3,
    "µm": 1,
    "um": 1,
    "micron": 1,
    r"\u00B5m": 1,
    "mm": 1e3,
    "cm": 1e4,
    "m": 1e6,
}


def no_data_value(page: tifffile.TiffPage) -> float | None:
    if NO_DATA not in page.tags:
        return None
    value = float(page.tags.valueof(NO_DATA).replace(",", "."))
    if page.dtype and page.dtype.kind == "f" and np.isfinite(value):
        most = float(np.finfo(page.dtype).max)  # the value is text, and may be rounded just past this
        return min(max(value, -most), most)
    return value


def no_data(array: np.ndarray, value: float) -> np.ndarray:
    """Which pixels of a (..., channels) array hold that value."""
    if array.dtype.kind == "f":
        missing = np.isnan(array) | np.isclose(array, value, rtol=4 * np.finfo(array.dtype).eps, atol=0)
    else:
        missing = array == value
    # One dark or saturated band is a colour. A value such as -9999 in one band spoils the pixel.
    combine = np.logical_and if value == 0 or array.dtype == np.uint8 else np.logical_or
    return reduce(combine, np.moveaxis(missing, -1, 0))  # numpy is slow along a short last axis


def calibration(tiff: tifffile.TiffFile, page: tifffile.TiffPage, axes: str) -> Calibration:
    tags = tuple(_for_writing(tag) for tag in page.tags if tag.code in GEOTIFF)
    if tiff.is_ome and (sizes := _ome_sizes(tiff.ome_metadata or "")).keys() >= {"X", "Y"}:
        depth = sizes.get("Z") if "Z" in axes else None
        return Calibration(tags, (1 / sizes["X"], 1 / sizes["Y"]), unit="micron", depth=depth)
    fractions = [page.tags.valueof(name, (0, 0)) for name in ("XResolution", "YResolution")]
    resolution = page.resolution if np.all(fractions) else None
    notes = tiff.imagej_metadata or (tiff.shaped_metadata or [{}])[0]
    depth = notes.get("spacing", 1 if "unit" in notes else None)  # ImageJ leaves a spacing of 1 unsaid
    depth = abs(depth) if isinstance(depth, int | float) and set(axes) & set("ZQI") else None
    unit, depth_unit = notes.get("unit"), notes.get("zunit")
    if depth and unit in MICRONS and depth_unit in MICRONS:
        depth *= MICRONS[depth_unit] / MICRONS[unit]
    return Calibration(tags, resolution, page.resolutionunit, unit, depth, no_data_value(page))


def _for_writing(tag: tifffile.TiffTag) -> tuple:
    if isinstance(tag.value, str):
        return tag.astuple()  # as bytes, since tifffile writes only ASCII text
    return tag.code, tag.dtype, tag.count, np.ravel(tag.value).tolist(), True


def _ome_sizes(xml: str) -> dict[str, float]:
    """Of a voxel, in microns."""
    pixels = ElementTree.fromstring(xml).find(".//{*}Pixels")
    found = {} if pixels is None else pixels.attrib
    sizes = {
        axis: float(found.get(f"PhysicalSize{axis}", 0))
        * MICRONS.get(found.get(f"PhysicalSize{axis}Unit", "µm"), 0)
        for axis in "XYZ"
    }
    return {axis: size for axis, size in sizes.items() if size > 0}
