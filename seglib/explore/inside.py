"""Frames of `inside_the_cut`: a chunk's links, an eigenvector, and the classes."""

import math
from functools import lru_cache, partial

import numpy as np
from PIL import Image, ImageDraw

from ..image.working_copy import nearest
from ..partition.ncut.affinity import intervening_contours
from ..picture.views import RED, SKY
from .frame import Frame, Panel, Point, heat, marked
from .photo import KEPT, Photo

CLOSEUP = (480, 320)
SEEN = 0.3  # the close-up's width, as a share of the photo's longer side
LINES = 16  # more would hide the chunks
DECADES = 6  # of affinity that the colours span
STRONG = 2  # a contour is drawn if it divides an affinity by e this many times
LEGEND = (
    "The chunk is white. Its affinities run from yellow (strong) to dark blue (a millionth), and contours "
    "are black. An orange line crosses an intervening contour, and a light blue one does not."
)


class Inside:
    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.stages = photo.stages
        self.strong = STRONG * self.stages.setting.contour * self.stages.energy.max()
        self.marked = lru_cache(1)(partial(marked, photo.rgb))
        self.links = lru_cache(KEPT)(self._links)
        self.eigenvector = lru_cache(KEPT)(self._eigenvector)

    def frame(self, points: tuple[Point], eigenvector: int, n_segments: int) -> Frame:
        classes = self.photo.panel("chunk_ncut", "boundaries", n_segments=n_segments)
        panels = [
            Panel("click a chunk", self.marked(points)),
            self.links(points[0]),
            self.eigenvector(eigenvector),
            classes._replace(title=f"{n_segments} classes"),
        ]
        return Frame(panels, LEGEND, closeup=1)

    def _eigenvector(self, number: int) -> Panel:
        z = self.stages.spectrum.vectors[:, number - 1]
        low, high = np.quantile(z, [0.005, 0.995])
        colours = heat(np.insert((z - low) / max(high - low, 1e-12), 0, 0))
        return Panel(f"eigenvector {number}", colours.take(self.stages.chunks, axis=0))

    def _links(self, point: Point) -> Panel:
        """The surroundings of one chunk: its contours, and lines to the chunks that it is linked with."""
        picture = self.photo.rgb[self.stages.working_copy.box] // 2
        chunk = self.stages.chunks[point] - 1
        if chunk < 0:
            return Panel("that pixel is masked", picture)
        others, likeness = self.stages.links(chunk)
        self._shade(picture, chunk, others, likeness)
        title = f"chunk {chunk + 1} and its {len(others)} links, magnified"
        return Panel(title, self._closeup(picture, chunk, others))

    def _shade(self, picture: np.ndarray, chunk: int, others: np.ndarray, likeness: np.ndarray) -> None:
        chunks = self.stages.chunks[self.stages.working_copy.box]
        of_label = np.zeros(chunks.max() + 1)
        of_label[others + 1] = likeness
        linked = (of_label > 0)[chunks]
        colours = heat(1 + np.log10(of_label.clip(10.0**-DECADES)) / DECADES)
        picture[linked] = colours[chunks[linked]]
        energy = self.stages.energy[np.ix_(*nearest(chunks.shape, self.stages.energy.shape))]
        picture[linked & (energy > self.strong)] = 0
        picture[chunks == chunk + 1] = 255

    def _closeup(self, picture: np.ndarray, chunk: int, others: np.ndarray) -> np.ndarray:
        energy, centroid = self.stages.energy, self.stages.statistics.centroid
        xy = (centroid[:, ::-1] + 0.5) * len(picture) / len(energy)
        zoom = CLOSEUP[0] / (SEEN * max(picture.shape[:2]))
        size = np.divide(CLOSEUP, zoom)
        corner = (xy[chunk] - size / 2).round()
        box = (*corner, *(corner + size).round())
        closeup = Image.fromarray(picture).crop(box).resize(CLOSEUP, Image.Resampling.NEAREST)

        xy = (xy - corner) * zoom
        drawn = others[:: max(math.ceil(len(others) / LINES), 1)].copy()
        crossed = intervening_contours(energy, centroid, np.full_like(drawn, chunk), drawn)
        pen = ImageDraw.Draw(closeup)
        for other, contour in zip(drawn, crossed):
            pen.line([*xy[chunk], *xy[other]], RED if contour > self.strong else SKY, 2)
            pen.circle(tuple(xy[other]), 3, "white", "black")
        return np.asarray(closeup)
