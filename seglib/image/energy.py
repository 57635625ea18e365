"""Orientation energy: how much each pixel looks like an edge or a line (Malik and others, 2001)."""

from functools import lru_cache

import numpy as np
from scipy import fft

from ..jit import in_threads, kernel, loop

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

    energy = np.zeros((len(ANGLES), rows, cols), np.float32)

    def fill(k: int) -> None:
        pair = filter_pair(spectra.shape[1:], ANGLES[k], sigma, elongation)
        for spectrum in spectra:
            _add_square(fft.ifft2(spectrum * pair, overwrite_x=True), pad, energy[k])

    in_threads(fill, range(len(ANGLES)))
    return np.sqrt(energy, out=energy)


@loop
def _add_square(response: np.ndarray, pad: int, total: np.ndarray) -> None:
    for y in range(len(total)):
        row = response[pad + y, pad:]
        for x in range(total.shape[1]):
            total[y, x] += row[x].real * row[x].real + row[x].imag * row[x].imag


@kernel
def strongest(energy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each pixel, the greatest energy in a stack of planes, and which plane has it."""
    planes, rows, cols = energy.shape
    best, turn = np.zeros((rows, cols), energy.dtype), np.zeros((rows, cols), np.uint8)
    for k in range(planes):
        for y in range(rows):
            for x in range(cols):
                turn[y, x] = k if energy[k, y, x] > best[y, x] else turn[y, x]
                best[y, x] = max(best[y, x], energy[k, y, x])
    return best, turn


@kernel
def suppress(energy: np.ndarray) -> np.ndarray:
    """The strongest orientation's energy where it peaks across the edge, and 0 elsewhere."""
    _, rows, cols = energy.shape
    best, turn = strongest(energy)
    dy, dx = np.rint(np.sin(ANGLES)).astype(np.int64), np.rint(np.cos(ANGLES)).astype(np.int64)
    ridges = np.zeros_like(best)
    for y in range(rows):
        for x in range(cols):
            j, i = dy[turn[y, x]], dx[turn[y, x]]
            ahead = best[min(y + j, rows - 1), min(max(x + i, 0), cols - 1)]
            behind = best[max(y - j, 0), min(max(x - i, 0), cols - 1)]
            ridges[y, x] = best[y, x] if best[y, x] >= max(ahead, behind) else 0
    return ridges
