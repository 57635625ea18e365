"""Paper 2's method: merge pixels into chunks, then cut the graph of chunks."""

from functools import cached_property
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import whole
from ..graph.affinity import Setting, Statistics, affinity, chunk_statistics
from ..graph.regions import contacts, given_regions, renumber
from ..image.canvas import AREA, Canvas, placed
from ..image.energy import orientation_energy, suppress
from ..image.pixels import Reading, read
from .methods import kruskal
from .spectral import Spectrum, spectrum

SETTINGS = {
    # Tuned on Berkeley's train split.
    "default": Setting(
        colour=2, scale=2.5, sigma=0, min_size=30, filter_sigma=2.1, elongation=3, radius=40,
        contour=0.08, contrast=5, area_power=0.58, self_loop=0.04, floor=1e-6, speck=200,
    ),
    # Grey, with 87% fewer nodes. What the paper leaves open was picked on the seven images of its Table 1.
    "paper": Setting(
        colour=0, scale=7, sigma=0, min_size=1, filter_sigma=1.5, elongation=3.3, radius=2.7,
        contour=0.056, contrast=9.5, area_power=1.2, self_loop=0.0041, floor=1.4e-6, speck=110,
    ),
}  # fmt: skip


class ChunkCut:
    """The stages of `chunk_ncut`, each computed when it is first asked for and then kept.

    One set of `max_segments` eigenvectors serves every `cut` up to that many classes.
    """

    def __init__(
        self,
        image: ArrayLike,
        *,
        max_segments: int = 32,
        setting: str | Setting = "default",
        chunks: ArrayLike | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        if not isinstance(setting, Setting) and setting not in SETTINGS:
            raise ValueError(f"setting must be 'default', 'paper' or a Setting, not {setting!r}")
        self.setting = setting if isinstance(setting, Setting) else SETTINGS[setting]
        self.max_segments = whole("max_segments", max_segments, 1)
        pixels = read(image, **reading)
        self.canvas = Canvas.of(pixels)
        weights = np.array([1, self.setting.colour, self.setting.colour], np.float32)[:, None, None]
        self.planes = self.canvas.lab() * weights if self.setting.colour else self.canvas.grey()
        self.chunks = (
            placed(self._merge(), self.canvas.box, pixels.shape)
            if chunks is None
            else given_regions(chunks, pixels.shape, pixels.mask, "chunks")
        )

    def _merge(self) -> np.ndarray:
        min_size = round(self.setting.min_size * self.planes[0].size / AREA)
        chunks = kruskal(
            self.planes, scale=self.setting.scale, sigma=self.setting.sigma, min_size=min_size,
            mask=self.canvas.mask, channel_axis=0, value_range=(0, 255),
        )  # fmt: skip
        return renumber(self.canvas.enlarge(chunks))

    @cached_property
    def energy(self) -> np.ndarray:
        """Orientation energy after non-maximum suppression, on the canvas."""
        planes = self.planes[:1] if len(self.canvas.levels) == 1 else self.planes
        ridges = suppress(orientation_energy(planes, self.setting.filter_sigma, self.setting.elongation))
        return ridges if self.canvas.mask is None else ridges * self.canvas.mask

    @cached_property
    def statistics(self) -> Statistics:
        return chunk_statistics(self.chunks[self.canvas.box], self.planes)

    @cached_property
    def touching(self) -> np.ndarray:
        return contacts(self.chunks).pairs

    @cached_property
    def affinity(self) -> sparse.csr_array:
        """W, whose row i is the chunk labelled i + 1."""
        return affinity(self.touching, self.statistics, self.energy, self.setting)

    @cached_property
    def spectrum(self) -> Spectrum:
        return spectrum(self.affinity, min(self.max_segments, int(self.chunks.max())))

    def paint(self, values: np.ndarray) -> np.ndarray:
        """An image in which each chunk has its value, and masked pixels 0."""
        return np.insert(values, 0, 0)[self.chunks]

    def cut(self, n_segments: int) -> np.ndarray:
        if whole("n_segments", n_segments, 1) > (count := self.chunks.max()):
            cause = (
                "is constant, or nearly, so it makes one chunk"
                if count == 1
                else f"makes only {count} chunks"
            )
            raise ValueError(f"cannot make {n_segments} classes: the image {cause}; lower n_segments")
        return self.paint(self._without_specks(self.spectrum.cut(n_segments)))

    def _without_specks(self, classes: np.ndarray) -> np.ndarray:
        """A chunk that lies on a contour is weakly linked to all others, so the cut may put it anywhere."""
        (area, _, mean), (a, b) = self.statistics, self.touching.T
        same = classes[a] == classes[b]
        piece = connected_components(sparse.csr_array((same[same], (a[same], b[same])), (len(area),) * 2))[1]
        size, largest = np.bincount(piece, area)[piece], np.zeros(classes.max() + 1)
        np.maximum.at(largest, classes, size)
        settled = size >= np.minimum(self.setting.speck * self.planes[0].size / AREA, largest[classes])
        a, b = np.r_[a, b], np.r_[b, a]
        a, b = a[~settled[a]], b[~settled[a]]
        order = np.argsort(((mean[a] - mean[b]) ** 2).sum(axis=1), kind="stable")
        while len(ready := order[~settled[a[order]] & settled[b[order]]]):
            chunk, most_alike = np.unique(a[ready], return_index=True)
            classes[chunk], settled[chunk] = classes[b[ready[most_alike]]], True
        return renumber(classes)


def chunk_ncut(
    image: ArrayLike,
    *,
    n_segments: int = 8,
    setting: str | Setting = "default",
    chunks: ArrayLike | None = None,
    **reading: Unpack[Reading],
) -> np.ndarray:
    """Segment a 2-D image into exactly `n_segments` classes by Monteiro and Campilho's method.

    Parameters
    ----------
    n_segments : int
        The paper's k. A class need not be connected.
    setting : "default", "paper" or Setting
        "paper" works in grey, with 87% fewer nodes than pixels.
    chunks : label image, optional
        Regions to group in place of Algorithm K's.
    mask, channel_axis, value_range
        See `seglib.image.pixels.Reading`.

    Examples
    --------
    >>> chunk_ncut(np.uint8([[10, 10, 90, 90]] * 2), n_segments=2).tolist()
    [[1, 1, 2, 2], [1, 1, 2, 2]]
    """
    count = whole("n_segments", n_segments, 1)
    return ChunkCut(image, max_segments=count, setting=setting, chunks=chunks, **reading).cut(count)
