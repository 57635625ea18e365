"""Gaussian smoothing, as scipy.ndimage.gaussian_filter defines it, of any window of an image."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..checks import non_negative
from ..jit import kernel, loop
from .pixels import Pixels, Window, snap

MAX_SIGMA = 1000

Sigma = float | tuple[float, ...]  # in pixels: one width, or one for each axis
Spacing = Sequence[float] | None


def widths(sigma: float, spacing: Spacing, shape: tuple[int, ...]) -> Sigma:
    """The same blur in space is fewer pixels along an axis whose pixels lie further apart."""
    if spacing is None:
        return sigma
    lengths = np.asarray(spacing, float)
    if lengths.shape != (len(shape),) or not ((lengths > 0) & (lengths < np.inf)).all():
        raise ValueError(f"spacing must be {len(shape)} lengths above 0, one for each axis, not {spacing!r}")
    return tuple((non_negative("sigma", sigma) * (lengths.min() / lengths)).tolist())


def radius(sigma: Sigma) -> int:
    """How far the filter reaches."""
    widest = max(sigma) if isinstance(sigma, tuple) else sigma
    if non_negative("sigma", widest) > MAX_SIGMA:
        raise ValueError(f"sigma must be at most {MAX_SIGMA} pixels, not {widest}")
    return int(4 * widest + 0.5)


def smoothed(pixels: Pixels, sigma: Sigma, window: Window) -> np.ndarray:
    """The (channels, ...) grey levels inside `window`, to the bit as if the whole image had been smoothed."""
    r = radius(sigma)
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


def gaussian(planes: np.ndarray, sigma: Sigma) -> np.ndarray:
    """Smooth a stack of images or volumes in float32, mirroring at the borders."""
    planes = np.ascontiguousarray(planes, np.float32)
    if radius(sigma) == 0:
        return planes
    *_, deep, down, along = map(_taps, (0, *sigma) if isinstance(sigma, tuple) else [sigma] * 3)
    if planes.ndim == 4:
        planes = _blur_down(planes.reshape(*planes.shape[:2], -1), deep).reshape(planes.shape)
    out = _blur_down(planes.reshape(-1, *planes.shape[-2:]), down)
    padded_row = np.empty(out.shape[-1] + 2 * len(along), np.float32)
    _blur_along(out.reshape(-1, out.shape[-1]), along, padded_row)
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
    for y in range(len(rows)):
        row = rows[y]
        for x in range(length):
            middle[x] = row[x]
            row[x] *= taps[0]
        for k in range(1, r + 1):
            padded[r - k] = middle[_mirror(-k, length)]
            middle[length - 1 + k] = middle[_mirror(length - 1 + k, length)]
            _add_pair(row, taps[k], padded[r - k :], padded[r + k :])
