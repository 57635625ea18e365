"""The working copy on which contours are measured: Lab colour, and no larger than Berkeley's images.

Filter widths and region sizes are then a fixed share of the picture, whatever camera took it.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ..jit import in_threads, kernel
from .pixels import Pixels, Window

AREA = 481 * 321
XYZ = np.array(
    [[0.433953, 0.376219, 0.189828], [0.212671, 0.715160, 0.072169], [0.017758, 0.109477, 0.872765]]
)


@dataclass(frozen=True)
class Canvas:
    pixels: Pixels  # the part of the original that is covered: the bounding box of its mask
    box: Window
    levels: np.ndarray  # (channels, rows, cols); a hidden pixel repeats the nearest visible one
    mask: np.ndarray | None

    @classmethod
    def of(cls, pixels: Pixels) -> "Canvas":
        if len(pixels.shape) != 2:
            raise ValueError(f"this method takes a 2-D image, not a volume of shape {pixels.shape}")
        box: Window = (slice(0, None),) * 2
        if pixels.mask is not None:
            if not pixels.mask.any():
                raise ValueError("the mask hides every pixel")
            box = tuple(
                slice(seen.min(), seen.max() + 1)
                for seen in (np.flatnonzero(pixels.mask.any(a)) for a in (1, 0))
            )
            pixels = replace(pixels, data=pixels.data[(slice(None), *box)], mask=pixels.mask[box])
        zoom = max(math.sqrt(math.prod(pixels.shape) / AREA), 1)
        shape = tuple(min(max(round(n / zoom), 1), AREA) for n in pixels.shape)
        levels = np.array(
            in_threads(
                lambda c: resize(pixels.levels((), slice(c, c + 1))[0], shape), range(len(pixels.data))
            )
        )
        if pixels.mask is None:
            return cls(pixels, box, levels, None)
        from scipy import ndimage

        cover = resize(pixels.mask, shape)
        rows, cols = ndimage.distance_transform_edt(cover == 0, return_distances=False, return_indices=True)
        return cls(pixels, box, np.ascontiguousarray(levels[:, rows, cols] / cover[rows, cols]), cover > 0)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.levels.shape[1:]

    def lab(self) -> np.ndarray:
        """Three planes: CIELAB for grey or RGB, and the three principal components for other bands."""
        levels = self.levels
        if len(levels) == 4 and np.ptp(levels[3]) < 0.01:  # an opaque alpha channel
            levels = levels[:3]
        if len(levels) in (1, 3):
            return _cielab(np.broadcast_to(levels, (3, *self.shape)))
        bands = levels.reshape(len(levels), -1).astype(float)
        bands -= bands.mean(axis=1, keepdims=True)
        axes = np.linalg.eigh(bands @ bands.T)[1].T[::-1][:3]
        planes = np.zeros((3, bands.shape[1]))
        planes[: len(axes)] = (axes * np.where(axes.sum(axis=1) < 0, -1, 1)[:, None]) @ bands
        planes *= 100 / max(np.ptp(planes[0]), 255)
        planes[0] += 50 - (planes[0].min() + planes[0].max()) / 2
        return planes.reshape(3, *self.shape).astype(np.float32)

    def grey(self) -> np.ndarray:
        """One plane of whole grey levels: the luma of RGB, or the mean of other bands."""
        weights = [0.299, 0.587, 0.114] if len(self.levels) == 3 else None
        return np.average(self.levels, axis=0, weights=weights)[None].round().astype(np.float32)

    def enlarge(self, labels: np.ndarray) -> np.ndarray:
        """Labels for the original: each pixel takes the label of the most similar canvas pixel nearby."""
        if self.shape == self.pixels.shape:
            return labels
        large = np.empty(self.pixels.shape, np.int32)
        rows, cols = nearest(self.pixels.shape, self.shape)

        def fill(top: int) -> None:
            strip = slice(top, top + 128)
            levels = self.pixels.levels((strip,))
            _most_similar(levels, rows[strip], cols, self.levels, labels, large[strip])

        in_threads(fill, range(0, len(large), 128))
        return large if self.pixels.mask is None else large * self.pixels.mask


def placed(labels: np.ndarray, box: Window, shape: tuple[int, ...]) -> np.ndarray:
    """The labels of one box within the whole image, which is 0 elsewhere."""
    whole = np.zeros(shape, labels.dtype)
    whole[box] = labels
    return whole


def resize(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.asarray(
        Image.fromarray(plane.astype(np.float32)).resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
    )


def nearest(large: tuple[int, ...], small: tuple[int, ...]) -> list[np.ndarray]:
    """For each row and each column of one shape, the one that covers it in another."""
    return [(2 * np.arange(n) + 1) * m // (2 * n) for n, m in zip(large, small)]


def _cielab(levels: np.ndarray) -> np.ndarray:
    """sRGB under D65. scikit-image's rgb2lab is the same, in several times the time."""
    rgb = levels.clip(0) / np.float32(255)
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = np.einsum("ij,jyx->iyx", XYZ.astype(np.float32), linear)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@kernel
def _most_similar(
    levels: np.ndarray,
    rows: np.ndarray,
    cols: np.ndarray,
    small: np.ndarray,
    labels: np.ndarray,
    out: np.ndarray,
) -> None:
    for y in range(len(rows)):
        for x in range(len(cols)):
            least, out[y, x] = np.inf, 0
            for j in range(max(rows[y] - 1, 0), min(rows[y] + 2, labels.shape[0])):
                for i in range(max(cols[x] - 1, 0), min(cols[x] + 2, labels.shape[1])):
                    unlike = 0.0
                    for c in range(len(levels)):
                        unlike += (levels[c, y, x] - small[c, j, i]) ** 2
                    # Distance costs, so that noise does not fray a border, but an exact match always wins.
                    cost = unlike + ((j - rows[y]) ** 2 + (i - cols[x]) ** 2) * min(1e-4 + 1e3 * unlike, 8.0)
                    if cost < least and labels[j, i]:
                        least, out[y, x] = cost, labels[j, i]
