"""Gaussian smoothing, as scipy.ndimage.gaussian_filter defines it, of any window of an image."""

from collections.abc import Iterator

import numpy as np

from ..jit import loop
from .pixels import Pixels, Window, snap


def radius(sigma: float) -> int:
    return int(4 * sigma + 0.5)


def smoothed(pixels: Pixels, sigma: float, window: Window) -> Iterator[np.ndarray]:
    """Each channel inside `window`, to the bit as if the whole image had been smoothed."""
    r = radius(sigma)
    outer = tuple(slice(max(w.start - r, 0), min(w.stop + r, n)) for w, n in zip(window, pixels.shape))
    inner = tuple(slice(w.start - o.start, w.stop - o.start) for w, o in zip(window, outer))
    if pixels.mask is not None:
        # Near the mask's edge, average over the visible pixels alone.
        near = (gaussian(~pixels.mask[outer], sigma)[inner] > 0) & pixels.mask[window]
        cover = gaussian(pixels.mask[outer], sigma)[inner][near]
    for channel in range(len(pixels.data)):
        plane = np.ascontiguousarray(gaussian(pixels.levels(channel, outer), sigma)[inner])
        if pixels.mask is not None:
            plane[near] = snap(plane[near] / cover)
        yield plane


def gaussian(plane: np.ndarray, sigma: float) -> np.ndarray:
    """Smooth along every axis in float32, mirroring at the borders."""
    plane = np.ascontiguousarray(plane, np.float32)
    if radius(sigma) == 0:
        return plane
    taps = np.exp(-0.5 * (np.arange(radius(sigma) + 1) / sigma) ** 2)
    taps = (taps / (2 * taps.sum() - 1)).astype(np.float32)
    for axis, length in enumerate(plane.shape):
        source, plane = plane, np.empty_like(plane)
        if axis < plane.ndim - 1:
            shape = (-1, length, plane[(0,) * (axis + 1)].size)
            _blur_across(source.reshape(shape), taps, plane.reshape(shape))
        else:
            padded = np.empty(length + 2 * radius(sigma), np.float32)
            _blur_along(source.reshape(-1, length), taps, padded, plane.reshape(-1, length))
    return plane


@loop
def _mirror(i: int, length: int) -> int:
    i %= 2 * length
    return min(i, 2 * length - 1 - i)


@loop
def _add_pair(total: np.ndarray, tap: float, left: np.ndarray, right: np.ndarray) -> None:
    for x in range(len(total)):
        total[x] += tap * (left[x] + right[x])


@loop
def _blur_across(source: np.ndarray, taps: np.ndarray, out: np.ndarray) -> None:
    blocks, length, width = source.shape
    for b in range(blocks):
        for y in range(length):
            for x in range(width):
                out[b, y, x] = taps[0] * source[b, y, x]
            for k in range(1, len(taps)):
                _add_pair(
                    out[b, y], taps[k], source[b, _mirror(y - k, length)], source[b, _mirror(y + k, length)]
                )


@loop
def _blur_along(source: np.ndarray, taps: np.ndarray, padded: np.ndarray, out: np.ndarray) -> None:
    r, length = len(taps) - 1, source.shape[1]
    middle = padded[r:]
    for y in range(len(source)):
        for x in range(length):
            middle[x] = source[y, x]
            out[y, x] = taps[0] * source[y, x]
        for k in range(1, r + 1):
            padded[r - k] = source[y, _mirror(-k, length)]
            middle[length - 1 + k] = source[y, _mirror(length - 1 + k, length)]
            _add_pair(out[y], taps[k], padded[r - k :], padded[r + k :])
