"""Gaussian smoothing, as scipy.ndimage.gaussian_filter defines it, of any window of an image."""

from functools import lru_cache

import numpy as np

from ..checks import non_negative
from ..jit import kernel, loop
from .pixels import Pixels, Window, snap

MAX_SIGMA = 1000


def radius(sigma: float) -> int:
    """How far the filter reaches."""
    if non_negative("sigma", sigma) > MAX_SIGMA:
        raise ValueError(f"sigma must be at most {MAX_SIGMA} pixels, not {sigma}")
    return int(4 * sigma + 0.5)


def smoothed(pixels: Pixels, sigma: float, window: Window) -> np.ndarray:
    """The (channels, ...) grey levels inside `window`, to the bit as if the whole image had been smoothed."""
    r = len(_taps(sigma)) - 1
    outer = tuple([slice(max(w.start - r, 0), min(w.stop + r, n)) for w, n in zip(window, pixels.shape)])
    inner = (slice(None), *[slice(w.start - o.start, w.stop - o.start) for w, o in zip(window, outer)])
    planes = np.ascontiguousarray(gaussian(pixels.levels(outer), sigma)[inner])
    if pixels.mask is not None:
        # Near the mask's edge, average over the visible pixels alone.
        visible, hidden = gaussian(np.array([pixels.mask[outer], ~pixels.mask[outer]]), sigma)[inner]
        near = np.flatnonzero((hidden > 0) & pixels.mask[window])
        flat = planes.reshape(len(planes), -1)
        flat[:, near] = snap(flat[:, near] / visible.take(near))
    return planes


def gaussian(planes: np.ndarray, sigma: float) -> np.ndarray:
    """Smooth a stack of images or volumes in float32, mirroring at the borders."""
    planes = np.ascontiguousarray(planes, np.float32)
    taps = _taps(sigma)
    if len(taps) == 1:
        return planes
    if planes.ndim == 4:
        planes = _blur_down(planes.reshape(*planes.shape[:2], -1), taps).reshape(planes.shape)
    out = _blur_down(planes.reshape(-1, *planes.shape[-2:]), taps)
    padded_row = np.empty(out.shape[-1] + 2 * len(taps), np.float32)
    _blur_along(out.reshape(-1, out.shape[-1]), taps, padded_row)
    return out.reshape(planes.shape)


@lru_cache(16)
def _taps(sigma: float) -> np.ndarray:
    """The filter, from its middle outwards."""
    taps = np.exp(-0.5 * (np.arange(radius(sigma) + 1) / max(sigma, 0.1)) ** 2)
    return (taps / (2 * taps.sum() - 1)).astype(np.float32)


@loop
def _mirror(i: int, length: int) -> int:
    if 0 <= i < length:
        return i
    i %= 2 * length
    return min(i, 2 * length - 1 - i)


@loop
def _add_pair(total: np.ndarray, tap: float, left: np.ndarray, right: np.ndarray) -> None:
    for x in range(len(total)):
        total[x] += tap * (left[x] + right[x])


@kernel
def _blur_down(source: np.ndarray, taps: np.ndarray) -> np.ndarray:
    out = np.empty_like(source)
    blocks, length, width = source.shape
    for b in range(blocks):
        for y in range(length):
            for x in range(width):
                out[b, y, x] = taps[0] * source[b, y, x]
            for k in range(1, len(taps)):
                above, below = _mirror(y - k, length), _mirror(y + k, length)
                _add_pair(out[b, y], taps[k], source[b, above], source[b, below])
    return out


@loop
def _blur_along(rows: np.ndarray, taps: np.ndarray, padded: np.ndarray) -> None:
    r = len(taps) - 1
    length = rows.shape[1]
    middle = padded[r:]
    for row in rows:
        for x in range(length):
            middle[x] = row[x]
            row[x] *= taps[0]
        for k in range(1, r + 1):
            padded[r - k] = middle[_mirror(-k, length)]
            middle[length - 1 + k] = middle[_mirror(length - 1 + k, length)]
            _add_pair(row, taps[k], padded[r - k :], padded[r + k :])
