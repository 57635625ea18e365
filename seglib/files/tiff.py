"""TIFF files, which Pillow reads only in part: stacks, many bands, and every bit depth."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import BinaryIO

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from .decoded import ORIENTATION, Decoded, check_size, tidy

CHANNEL_AXES = "CS"  # tifffile's letters for channels, and for the samples of a pixel
ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_ONE_LOG = threading.Lock()  # tifffile has one log for all files


def open_tiff(file: BinaryIO) -> tifffile.TiffFile | None:
    try:
        with _logged_errors():
            return tifffile.TiffFile(file)
    except tifffile.TiffFileError:
        return None


def read_tiff(tiff: tifffile.TiffFile, palette: bool) -> Decoded:
    with tiff, _logged_errors() as errors:
        series = _full_size_series(tiff)
        page, axes, shape = series[0].keyframe, series[0].axes, series[0].shape
        channels = math.prod(n for n, axis in zip(shape, axes) if axis in CHANNEL_AXES)
        check_size(len(series) * math.prod(shape) // channels, channels)
        errors.clear()  # those so far were about tags
        array = np.stack([one.asarray() for one in series])
        if errors:  # tifffile fills what is missing with zeros
            raise ValueError("the TIFF is truncated or damaged: some of its pixels are missing")
        array = _as_rgb_or_grey(_channels_last(array, axes), page, palette)
        has_alpha = bool(page.extrasamples) and page.extrasamples[-1] in ALPHAS
        decoded = tidy(array, has_alpha, page.tags.valueof(ORIENTATION, 1))
    # tifffile writes a (rows, cols, bands) array as many narrow pages, unless it is told what the axes are.
    if axes == "QYX" and shape[2] < min(shape[:2]):
        return decoded._replace(channel_axis="auto")
    return decoded


@contextmanager
def _logged_errors() -> Iterator[list[logging.LogRecord]]:
    """By tifffile's convention, an error in its log means that the pixels may be wrong or incomplete."""
    listener = BufferingHandler(capacity=2**31)
    log = tifffile.logger()
    with _ONE_LOG:
        level = log.level
        log.setLevel(logging.ERROR)  # people often silence this log
        log.addHandler(listener)
        try:
            yield listener.buffer
        finally:
            log.removeHandler(listener)
            log.setLevel(level)


def _full_size_series(tiff: tifffile.TiffFile) -> list[tifffile.TiffPageSeries]:
    """The runs of pages that make up the image, less its previews."""
    file = tiff.filehandle
    file.seek(tiff.pages.next_page_offset or 0)
    if file.read(4) != bytes(4):  # the last page points on; tifffile would return the pages before the break
        raise ValueError("the TIFF is truncated")
    series = [one for one in tiff.series if not one.keyframe.is_reduced] or tiff.series
    if any((one.shape, one.dtype) != (series[0].shape, series[0].dtype) for one in series):
        raise ValueError("its pages differ in size or type, so they do not form a stack")
    return series


def _channels_last(array: np.ndarray, axes: str) -> np.ndarray:
    """From (series, *axes) to (rows, cols, channels), or to (planes, rows, cols, channels)."""
    moved = [i for i, axis in enumerate(axes, 1) if axis in CHANNEL_AXES]
    ordered = np.moveaxis(array, moved, range(-len(moved), 0))
    *outer, rows, cols = ordered.shape[: ordered.ndim - len(moved)]
    stack = [n for n in outer if n > 1]
    if len(stack) > 1:
        raise ValueError(
            f"it has axes {axes} of shape {array.shape[1:]}; save one volume or clip in each file"
        )
    return ordered.reshape(*stack, rows, cols, -1)


def _as_rgb_or_grey(array: np.ndarray, page: tifffile.TiffPage, palette: bool) -> np.ndarray:
    """Undo the page's colour model. Any further channels stay behind the colours."""
    model = page.photometric
    white = 2**page.bitspersample - 1
    if model == PHOTOMETRIC.PALETTE and palette and page.bitspersample <= 8 and page.colormap is not None:
        colours = page.colormap >> 8 if page.colormap.max() > 255 else page.colormap
        rgb = colours.T.astype(np.uint8)[array[..., 0].astype(np.intp)]
        return np.concatenate([rgb, array[..., 1:]], axis=-1)
    if model == PHOTOMETRIC.SEPARATED:
        inks, black, further = np.split(array, [3, 4], axis=-1)
        rgb = (white - inks) * (1 - black / white)
        return np.concatenate([rgb.round().astype(array.dtype), further], axis=-1)
    if model == PHOTOMETRIC.MINISWHITE and array.dtype.kind in "bu":
        array[..., 0] = white - array[..., 0]
    decoded_to_rgb = model == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
    if model > PHOTOMETRIC.PALETTE and not decoded_to_rgb:
        raise ValueError(f"its colour model is {model!r}; save it as RGB or grey")
    return array
