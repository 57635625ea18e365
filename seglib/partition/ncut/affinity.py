"""Paper 2's similarity graph: a node for each chunk, and weights that fall across contours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..image.canvas import AREA, nearest
from ..jit import kernel

MAX_PAIRS = 20_000_000


@dataclass(frozen=True)
class Setting:
    """The choices that the paper leaves open. Lengths and areas are for 481×321 pixels."""

    colour: float  # how much Lab's a and b count beside L; 0 works in grey levels instead
    scale: float  # Algorithm K's parameters for the chunks; the paper calls this one α
    sigma: float
    min_size: int
    filter_sigma: float
    elongation: float
    radius: float  # chunks are linked if they touch, or if their centroids are this near
    contour: float  # the energy, as a share of the image's greatest, that divides an affinity by e
    contrast: float  # the difference of mean colours that does the same
    area_power: float  # an affinity is multiplied by (|A||B|) to this power
    self_loop: float  # makes a tiny region costly to cut off
    floor: float  # the least affinity of touching chunks, which keeps the graph in one piece
    speck: float  # a detached piece of a class with less area than this joins what surrounds it


class Statistics(NamedTuple):
    """Of each chunk, in the units of the canvas."""

    area: np.ndarray
    centroid: np.ndarray  # (row, col), moved to the chunk's nearest pixel
    mean: np.ndarray


def chunk_statistics(chunks: np.ndarray, planes: np.ndarray) -> Statistics:
    """Measure chunks 1 to n on (channels, rows, cols) planes, which may be a smaller copy of the image."""
    area, centroid, mean = _statistics(
        chunks, int(chunks.max()), planes, *nearest(chunks.shape, planes.shape[1:])
    )
    return Statistics(area * planes[0].size / chunks.size, centroid, mean)


def affinity(
    touching: np.ndarray, statistics: Statistics, energy: np.ndarray, setting: Setting
) -> sparse.csr_array:
    """W[A, B] = (|A||B|)^p · (exp(-E/(contour·max E) - |μA - μB|²/contrast²) + floor).

    E is the intervening contour: the greatest energy on the line between the two centroids.
    """
    area, centroid, mean = statistics
    radius, tree = setting.radius * np.sqrt(energy.size / AREA), KDTree(centroid)
    if len(area) ** 2 > MAX_PAIRS and tree.count_neighbors(tree, radius) > MAX_PAIRS:
        raise ValueError(f"{len(area):,} chunks have over {MAX_PAIRS:,} links; use fewer or a smaller radius")
    near = tree.query_pairs(radius, output_type="ndarray")
    far = np.linalg.norm(centroid[touching[:, 0]] - centroid[touching[:, 1]], axis=1) > radius
    a, b = np.concatenate([near, touching[far]]).T
    crossed = intervening_contours(energy, centroid, a, b) / max(setting.contour * float(energy.max()), 1e-3)
    unlike = sum((plane[a] - plane[b]) ** 2 for plane in mean.T) / setting.contrast**2
    mass = area**setting.area_power
    weights = mass[a] * mass[b] * (np.exp(-crossed - unlike) + setting.floor)
    loops = setting.self_loop * mass * np.minimum(area, np.pi * radius**2) ** setting.area_power
    upper = sparse.csr_array((weights, (a, b)), (len(area),) * 2)
    return upper + upper.T + sparse.diags_array(loops)


@kernel
def intervening_contours(energy: np.ndarray, points: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The greatest energy between points[a] and points[b], on a path with no diagonal step to slip by."""
    flat, width, greatest = energy.ravel(), energy.shape[1], np.empty(len(a))
    for k in range(len(a)):
        dy, dx = points[b[k], 0] - points[a[k], 0], points[b[k], 1] - points[a[k], 1]
        down, right, dy, dx = width * np.sign(dy), np.sign(dx), abs(dy), abs(dx)
        at, error = points[a[k], 0] * width + points[a[k], 1], dy - dx
        most = flat[at]
        for _ in range(dy + dx):
            at += right if error < 0 else down
            error += 2 * dy if error < 0 else -2 * dx
            most = max(most, flat[np.uint64(at)])
        greatest[k] = most
    return greatest


@kernel
def _statistics(
    chunks: np.ndarray, n: int, planes: np.ndarray, rows: np.ndarray, cols: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    area, sums = np.zeros(n + 1), np.zeros((n + 1, 2 + len(planes)))
    for y in range(len(rows)):
        for x in range(len(cols)):
            i = chunks[y, x]
            area[i] += 1
            sums[i, 0] += rows[y]
            sums[i, 1] += cols[x]
            for c in range(len(planes)):
                sums[i, 2 + c] += planes[c, rows[y], cols[x]]
    means = sums / area.reshape(-1, 1)
    centroid, least = np.zeros((n + 1, 2), np.int64), np.full(n + 1, np.inf)
    for y in range(len(rows)):
        for x in range(len(cols)):
            i = chunks[y, x]
            distance = (rows[y] - means[i, 0]) ** 2 + (cols[x] - means[i, 1]) ** 2
            if distance < least[i]:
                least[i], centroid[i, 0], centroid[i, 1] = distance, rows[y], cols[x]
    return area[1:], centroid[1:], means[1:, 2:]
