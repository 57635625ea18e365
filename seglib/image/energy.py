"""Orientation energy: how much each pixel looks like an edge or a line (Malik and others, 2001)."""

from functools import lru_cache

import numpy as np
from scipy import fft

from ..jit import in_threads, kernel

ANGLES = np.arange(8) * np.pi / 8  # of the direction across the edge


@lru_cache(2 * len(ANGLES))  # the photos of a batch mostly share one shape
def filter_pair(shape: tuple[int, ...], angle: float, sigma: float, elongation: float) -> np.ndarray:
    """The spectrum of even + i·odd: a Gaussian's second derivative, and its Hilbert transform."""
    fy, fx = ((2 * np.pi * sigma * fft.fftfreq(n)).astype(np.float32) for n in shape)
    sin, cos = np.float32(np.sin(angle)), np.float32(np.cos(angle))
    across = fy[:, None] * sin + fx * cos
    along = fy[:, None] * cos - fx * sin
    exponent = -(across**2 + (elongation * along) ** 2) / 2
    # Keeping one half of the spectrum adds the Hilbert transform. The floor avoids slow, subnormal floats.
    return across.clip(0) ** 2 * np.exp(exponent.clip(-40))


def orientation_energy(planes: np.ndarray, sigma: float = 1.5, elongation: float = 3) -> np.ndarray:
    """For each of the ANGLES, the root of even² + odd², summed over (channels, rows, cols) planes."""
    pad = int(3 * sigma * elongation)
    rows, cols = planes.shape[1:]
    widths = [(pad, fft.next_fast_len(n + 2 * pad, real=True) - n - pad) for n in (rows, cols)]
    spectra = fft.fft2(np.pad(planes.astype(np.float32), [(0, 0), *widths], "symmetric"))

    def energy(angle: float) -> np.ndarray:
        pair = filter_pair(spectra.shape[1:], angle, sigma, elongation)
        responses = (
            fft.ifft2(one * pair, overwrite_x=True)[pad : pad + rows, pad : pad + cols] for one in spectra
        )
        return np.sqrt(sum(response.real**2 + response.imag**2 for response in responses))

    return np.array(in_threads(energy, ANGLES))


@kernel
def suppress(energy: np.ndarray) -> np.ndarray:
    """The strongest orientation's energy where it peaks across the edge, and 0 elsewhere."""
    _, rows, cols = energy.shape
    best = energy[0].copy()
    turn = np.zeros((rows, cols), np.uint8)  # which of the ANGLES is the strongest
    for k in range(1, len(energy)):
        for y in range(rows):
            for x in range(cols):
                if energy[k, y, x] > best[y, x]:
                    best[y, x], turn[y, x] = energy[k, y, x], k
    dy, dx = np.rint(np.sin(ANGLES)).astype(np.int64), np.rint(np.cos(ANGLES)).astype(np.int64)
    ridges = np.zeros_like(best)
    for y in range(rows):
        for x in range(cols):
            j, i = dy[turn[y, x]], dx[turn[y, x]]
            ahead = best[min(y + j, rows - 1), min(max(x + i, 0), cols - 1)]
            behind = best[max(y - j, 0), min(max(x - i, 0), cols - 1)]
            ridges[y, x] = best[y, x] if best[y, x] >= max(ahead, behind) else 0
    return ridges
