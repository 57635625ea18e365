"""Evidence of a boundary at a point: how colour and texture differ between the two sides of a line."""

import numpy as np

from ..jit import in_threads, kernel
from .energy import orientation_energy
from .smoothing import gaussian

CELLS = (2, 4, 8, 16)  # the sizes, in pixels, at which the two sides are compared
# The channels that describe a patch: histograms, and then mean values.
GROUPS = {
    "L": 12,
    "a": 12,
    "b": 12,
    "orientation": 16,
    "spots": 8,
    "mean L": 1,
    "mean a": 1,
    "mean b": 1,
    "roughness": 1,
}
EDGES = np.cumsum([0, *GROUPS.values()])
HISTOGRAMS = 5
BINS = int(EDGES[HISTOGRAMS])


class Cues:
    """What is measured once for each pixel of the canvas."""

    def __init__(self, lab: np.ndarray) -> None:
        self.lab = lab
        self.energy = [orientation_energy(lab[:1], 1.2, 2.5), orientation_energy(lab[1:], 1.8, 2.5)]
        blurred = {sigma: gaussian(lab, sigma) for sigma in (1, 2)}
        self.gradient = [
            np.sqrt(sum(k * _slope(p) for k, p in zip((1, 2, 2), planes))) for planes in blurred.values()
        ]
        paired = self.energy[0][0::2] + self.energy[0][1::2]
        roughness, spots = np.log2(paired.max(axis=0) + 0.02), lab[0] - blurred[1][0]
        # Each pixel's place in each histogram. A fraction is shared between two bins.
        places = [
            lab[0] * 0.11, 5.5 + 2.2 * np.arcsinh(lab[1] / 9), 5.5 + 2.2 * np.arcsinh(lab[2] / 9),
            4 * paired.argmax(axis=0) + (roughness / 1.6 + 1.6).clip(0, 3),
            3.5 + 1.2 * np.arcsinh(spots * 1.5),
        ]  # fmt: skip
        places = [start + p.clip(0, size - 1.001) for p, start, size in zip(places, EDGES, GROUPS.values())]
        self.pixels = np.stack([*places, *lab, roughness], axis=-1, dtype=np.float32)

    def describe(self, labels: np.ndarray, count: int, rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
        """The channels summed over each label. `rows` and `cols` place the labels' pixels on the canvas."""
        return _describe(self.pixels, labels, count, rows, cols)

    def across(self, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """For each point, cell size and group: how the half-discs differ, that thinned, and their rims."""
        rows, cols = (np.minimum(np.arange(n + n % 2), n - 1) for n in self.lab.shape[1:])
        shape = (len(rows) // 2, len(cols) // 2)
        cell = (np.arange(len(rows)) // 2 * shape[1])[:, None] + np.arange(len(cols)) // 2
        pyramid = [self.describe(cell.astype(np.int32), shape[0] * shape[1], rows, cols).reshape(*shape, -1)]
        for _ in CELLS[1:]:
            pyramid.append(_halve(pyramid[-1]))
        measure = lambda k: _half_discs(pyramid[k], (points + 0.5) / CELLS[k] - 0.5, normals)  # noqa: E731
        return np.hstack(in_threads(measure, range(len(CELLS))))


def _slope(plane: np.ndarray) -> np.ndarray:
    padded = np.pad(plane, 1, "edge")
    return (padded[2:, 1:-1] - padded[:-2, 1:-1]) ** 2 + (padded[1:-1, 2:] - padded[1:-1, :-2]) ** 2


def _halve(cells: np.ndarray) -> np.ndarray:
    cells = np.pad(cells, [(0, len(cells) % 2), (0, cells.shape[1] % 2), (0, 0)], "edge")
    cells = cells[0::2] + cells[1::2]
    return (cells[:, 0::2] + cells[:, 1::2]) / 4


@kernel
def _describe(
    pixels: np.ndarray, labels: np.ndarray, count: int, rows: np.ndarray, cols: np.ndarray
) -> np.ndarray:
    sums = np.zeros((count, EDGES[-1]), np.float32)
    for y in range(len(rows)):
        for x in range(len(cols)):
            i = labels[y, x]
            for g in range(HISTOGRAMS):
                place = pixels[rows[y], cols[x], g]
                sums[i, int(place)] += 1 - (place - int(place))
                sums[i, int(place) + 1] += place - int(place)
            for g in range(HISTOGRAMS, len(EDGES) - 1):
                sums[i, EDGES[g]] += pixels[rows[y], cols[x], g]
    return sums


@kernel
def _half_discs(cells: np.ndarray, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    height, width, channels = cells.shape
    flat, groups = cells.ravel(), len(EDGES) - 1
    out = np.empty((len(points), groups, 3), np.float32)
    strips, terms = np.empty((6, channels), np.float32), np.empty((4, channels), np.float32)
    for p in range(len(points)):
        # Six strips lie parallel to the line, three on each side. Two neighbours make a half-disc.
        strips[:] = 0
        for s in range(6):
            for along in (-1.2, 0.0, 1.2):
                y = min(
                    max(points[p, 0] + 1.2 * (s - 2.5) * normals[p, 0] + along * normals[p, 1], 0), height - 1
                )
                x = min(
                    max(points[p, 1] + 1.2 * (s - 2.5) * normals[p, 1] - along * normals[p, 0], 0), width - 1
                )
                j, i = int(y), int(x)
                at, down, right = (
                    (j * width + i) * channels,
                    (j + 1 < height) * width * channels,
                    (i + 1 < width) * channels,
                )
                v, u = np.float32(y - j), np.float32(x - i)
                a, b, c, d = flat[at:], flat[at + right :], flat[at + down :], flat[at + down + right :]
                for k in range(channels):
                    top, bottom = a[k] + u * (b[k] - a[k]), c[k] + u * (d[k] - c[k])
                    strips[s, k] += top + v * (bottom - top)
        for k in range(channels):
            s0, s1, s2, s3, s4, s5 = (
                strips[0, k],
                strips[1, k],
                strips[2, k],
                strips[3, k],
                strips[4, k],
                strips[5, k],
            )
            terms[0, k] = _term(s1 + s2, s3 + s4, k)
            terms[1, k] = _term(s0 + s1, s2 + s3, k)
            terms[2, k] = _term(s2 + s3, s4 + s5, k)
            terms[3, k] = _term(s2, s3, k)
        for g in range(groups):
            t0 = t1 = t2 = t3 = np.float32(0)
            for k in range(EDGES[g], EDGES[g + 1]):
                t0, t1, t2, t3 = t0 + terms[0, k], t1 + terms[1, k], t2 + terms[2, k], t3 + terms[3, k]
            out[p, g, 0] = np.sqrt(t0)
            out[p, g, 1] = np.sqrt(t0) - np.sqrt(max(t1, t2))
            out[p, g, 2] = np.sqrt(t3)
    return out.reshape(len(points), -1)


@kernel
def _term(a: np.float32, b: np.float32, channel: int) -> np.float32:
    """One bin's share of the χ² distance, or the squared difference of two means."""
    return (a - b) * (a - b) / (a + b + np.float32(0.5) if channel < BINS else np.float32(100))
