"""Three planes in which equal distances look about equally different, from any number of channels."""

import numpy as np

from ..jit import in_strips

# From linear sRGB to CIE XYZ, with each row divided by the white of daylight (D65).
XYZ = np.array(
    [[0.433953, 0.376219, 0.189828], [0.212671, 0.715160, 0.072169], [0.017758, 0.109477, 0.872765]]
)
LUMA = (0.299, 0.587, 0.114)  # what red, green and blue add to grey, as in Pillow and OpenCV


def lab(levels: np.ndarray) -> np.ndarray:
    """CIELAB for grey or RGB, and the three principal components for other bands."""
    if len(levels) == 4 and np.ptp(levels[3]) < 0.01:  # RGB, and a channel that says nothing
        levels = levels[:3]
    if len(levels) in (1, 3):
        return in_strips(_cielab, np.broadcast_to(levels, (3, *levels.shape[1:])))
    return _principal_components(levels)


def grey(levels: np.ndarray) -> np.ndarray:
    """One plane of whole grey levels: the luma of RGB, or the mean of other bands."""
    weights = LUMA if len(levels) == 3 else None
    return np.average(levels, axis=0, weights=weights)[None].round().astype(np.float32)


def _cielab(levels: np.ndarray) -> np.ndarray:
    """The numbers are those of the two standards. scikit-image's rgb2lab takes several times as long."""
    rgb = levels / np.float32(255)
    linear = np.where(rgb > 0.04045, _power((rgb + 0.055) / 1.055, 2.4), rgb / 12.92)
    xyz = np.einsum("ij,jyx->iyx", XYZ.astype(np.float32), linear)
    x, y, z = np.where(xyz > 0.008856, _power(xyz, 1 / 3), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def _power(values: np.ndarray, exponent: float) -> np.ndarray:
    """Of positive values. numpy takes logarithms eight at a time, but powers one by one."""
    return np.exp(exponent * np.log(np.maximum(values, 1e-9)))


def _principal_components(levels: np.ndarray) -> np.ndarray:
    """Scaled so that the first, like lightness, lies from 0 to 100."""
    bands = levels.reshape(len(levels), -1).astype(float)
    bands -= bands.mean(axis=1, keepdims=True)
    axes = np.linalg.eigh(bands @ bands.T).eigenvectors.T[::-1][:3]
    signs = np.where(axes.sum(axis=1) < 0, -1, 1)  # so that brighter is greater
    planes = np.zeros((3, bands.shape[1]))
    planes[: len(axes)] = (axes * signs[:, None]) @ bands
    planes *= 100 / max(np.ptp(planes[0]), 255)
    planes[0] += 50 - (planes[0].min() + planes[0].max()) / 2
    return planes.reshape(3, *levels.shape[1:]).astype(np.float32)


def as_three(levels: np.ndarray) -> np.ndarray:
    """Grey levels that a network for photos can take as red, green and blue."""
    if len(levels) in (1, 3):
        return np.broadcast_to(levels, (3, *levels.shape[1:]))
    L, a, b = lab(levels)
    return 2.55 * np.array([L + a + b / 2, L - a + b / 2, L - b])
