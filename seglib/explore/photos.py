"""Frames of a photo. Each class keeps the work that a change of one parameter leaves valid."""

import html
import time
from functools import lru_cache, partial
from typing import Any

import matplotlib
import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import maximum_filter

from ..graph.affinity import intervening_contours
from ..graph.grid import grid_graph
from ..graph.model import ABSENT, ends, weight
from ..image.canvas import nearest
from ..image.pixels import read
from ..jit import in_threads
from ..partition import merging, methods
from ..partition.chunks import ChunkCut
from ..partition.nested import hierarchy
from ..picture.views import RED, SKY, View, as_rgb, paint
from ..reference import Region, Step
from .frame import Frame, Point, inequality, marked

PAPER_1 = {"kruskal": methods.kruskal, "prim2": methods.prim2, "prim1": methods.prim1}
OPTIONS = dict.fromkeys(PAPER_1, ("scale", "sigma", "min_size")) | {
    "chunk_ncut": ("n_segments",),
    "hierarchy": ("level",),
}
MAX_SEGMENTS = 32


class Photo:
    """An image, what has been computed from it, and the frames that show it."""

    def __init__(self, image: Any, source: str = "") -> None:
        self.image, self.source, self.rgb = image, source, as_rgb(image)
        if self.rgb.ndim != 3:
            raise ValueError("the explorers take a 2-D image")
        self.stages = lru_cache(1)(lambda: ChunkCut(image, max_segments=MAX_SEGMENTS))
        self.tree = lru_cache(1)(partial(hierarchy, image))
        self.contours = lru_cache(1)(lambda: _colours(maximum_filter(self.tree().contours, 2)))
        self.marked = lru_cache(1)(partial(marked, self.rgb))
        for name in ("labels", "panel", "edges", "links", "eigenvector"):
            setattr(self, name, lru_cache(4)(getattr(self, name)))

    def labels(self, method: str, **options: Any) -> tuple[np.ndarray, float]:
        """The segmentation, and the seconds that it took."""
        if method in PAPER_1:
            PAPER_1[method](self.rgb[:2, :2])  # keep the loading of compiled code off the clock
        start = time.perf_counter()
        if method in PAPER_1:
            labels = PAPER_1[method](self.image, **options)
        else:
            labels = (self.tree() if method == "hierarchy" else self.stages()).cut(**options)
        return labels, time.perf_counter() - start

    def panel(self, method: str, view: View, **options: Any) -> tuple[str, np.ndarray]:
        labels, seconds = self.labels(method, **options)
        return f"{method}: {labels.max():,} regions, {1e3 * seconds:.0f} ms", paint(self.rgb, labels, view)

    def compare(self, left: str, right: str, view: View, **options: Any) -> Frame:
        chosen = {method: {name: options[name] for name in OPTIONS[method]} for method in (left, right)}
        panels = dict(zip(chosen, in_threads(lambda m: self.panel(m, view, **chosen[m]), chosen)))
        code = [self.source] * bool(self.source)
        for method, values in chosen.items():
            arguments = ", ".join(f"{name}={value}" for name, value in values.items())
            call = (
                f"hierarchy(image).cut({arguments})"
                if method == "hierarchy"
                else f"{method}(image, {arguments})"
            )
            code.append(f"seglib.show(image, seglib.{call}, view={view!r})")
        return Frame([panels[left], panels[right]], "<pre>{}</pre>".format(html.escape("\n".join(code))))

    def levels(self, level: float, view: View) -> Frame:
        panels = [("the contour map", self.contours()), self.panel("hierarchy", view, level=level)]
        return Frame(panels, f"<pre>seglib.hierarchy(image).cut(level={level})</pre>")

    def grow(self, points: tuple[Point], scale: float, sigma: float) -> Frame:
        region = methods.grow(self.image, points[0], scale=scale, sigma=sigma)
        title = f"{np.count_nonzero(region):,} pixels grown from {points[0]}"
        code = f"<pre>seglib.grow(image, {points[0]}, scale={scale}, sigma={sigma})</pre>"
        return Frame([(title, marked(paint(self.rgb, region), points))], "Click to move the seed." + code)

    def edges(self, sigma: float) -> tuple[Any, np.ndarray]:
        graph = grid_graph(read(self.image), sigma, None)
        return graph, merging.sorted_keys(graph, np.flatnonzero(graph.rank != ABSENT))

    def deciding_step(self, p: int, q: int, scale: float, sigma: float) -> tuple[Step, bool]:
        """The step of K that joined two pixels or kept them apart, and whether their regions touch."""
        graph, keys = self.edges(sigma)
        labels = self.labels("kruskal", scale=scale, sigma=sigma, min_size=1)[0].ravel()
        forest, touching = merging.Forest.singletons(len(labels)), True
        if labels[p] == labels[q]:
            while len(keys) > 1:  # halve the edges until only the one that joins them is left
                trial, (first, second) = merging.Forest(*map(np.copy, forest)), np.array_split(keys, 2)
                merging.merge_sorted(graph, first, scale, trial)
                joined = merging.find(trial.parent, p) == merging.find(trial.parent, q)
                keys, forest = (first, forest) if joined else (second, trial)
            key = keys[0]
        else:
            mine, theirs = labels == labels[p], labels == labels[q]
            leaving = np.concatenate(
                [
                    np.flatnonzero(mine[: -o or None] != mine[o:]) * len(graph.offsets) + j
                    for j, o in enumerate(graph.offsets)
                ]
            )
            leaving = merging.sorted_keys(graph, leaving[graph.rank[leaving] != ABSENT])
            between = leaving[theirs[np.array(ends(graph, leaving & merging.LOW))].any(axis=0)]
            if not len(leaving):
                raise ValueError("the mask parts these two pixels, so no edge decides")
            key, touching = (between[0], True) if len(between) else (leaving[0], False)
            merging.merge_sorted(graph, keys[: np.searchsorted(keys, key)], scale, forest)
        edge, w = tuple(map(int, ends(graph, key & merging.LOW))), float(weight(graph, key >> 32))
        roots = [forest.roots[merging.find(forest.parent, v)] for v in edge]
        sides = tuple(Region(float(weight(graph, inner)), int(size)) for size, inner in roots)
        threshold = min(side.threshold(scale) for side in sides)
        return Step((edge[0], edge[1]), w, sides, threshold, w <= threshold), touching

    def why(self, points: tuple[Point, Point], scale: float, sigma: float) -> Frame:
        labels, _ = self.labels("kruskal", scale=scale, sigma=sigma, min_size=1)
        a, b = (labels[point] for point in points)
        picture = paint(self.rgb, (labels == a) + 2 * (labels == b).view(np.uint8))
        if points[0] == points[1] or not (a and b):
            return Frame([("Click two different pixels of the image", marked(picture, points))])
        p, q = (row * labels.shape[1] + col for row, col in points)
        step, touching = self.deciding_step(p, q, scale, sigma)
        ring, other = (divmod(v, labels.shape[1]) for v in step.edge)  # type: ignore[call-overload]
        story = (
            "The ringed edge first joined them"
            if step.accepted
            else "The ringed edge is the lightest between their regions, and it was refused"
            if touching
            else "Their regions do not touch. The lightest edge out of the first, ringed, was refused"
        )
        sides = "; the other had ".join(
            f"{side.size:,} pixel(s) and Int = {side.inner:.4g}" for side in step.sides
        )
        text = (
            f"{story}:<br><b>{html.escape(inequality(step, scale))}</b><br>It runs from {ring} to {other}. "
            f"At that moment one side had {sides}.<br>This is K before the min_size pass. Click two points."
        )
        title = f"{points[0]} and {points[1]}: {'merged' if step.accepted else 'apart'}"
        return Frame([(title, marked(picture, points, [ring]))], text)

    def links(self, point: Point) -> tuple[str, np.ndarray]:
        """The surroundings of one chunk: its contours, and lines to the chunks that it is linked with."""
        stages = self.stages()
        chunks, picture = stages.chunks[stages.canvas.box], self.rgb[stages.canvas.box] // 2
        if (chunk := stages.chunks[point] - 1) < 0:
            return "that pixel is masked", picture
        area, centroid, _ = stages.statistics
        row = stages.affinity[[chunk]].tocoo()
        others, weights = row.col[row.col != chunk].astype(np.int64), row.data[row.col != chunk]
        likeness = np.zeros(len(area))
        likeness[others] = weights / (area[chunk] * area[others]) ** stages.setting.area_power
        shade = _colours(1 + np.log10(likeness.clip(1e-6)) / 6)
        near = stages.paint(likeness > 0)[stages.canvas.box]
        picture[near] = shade[chunks[near] - 1]
        energy = stages.energy[np.ix_(*nearest(near.shape, stages.energy.shape))]
        strong = 2 * stages.setting.contour * energy.max()
        picture[(energy > strong) & near], picture[chunks == chunk + 1] = 0, 255
        crossed = intervening_contours(stages.energy, centroid, np.full_like(others, chunk), others)
        zoom = len(near) / len(stages.energy)
        xy, reach = (centroid[:, ::-1] + 0.5) * zoom, max(picture.shape[:2]) / 10
        corner = (xy[chunk] - (1.5 * reach, reach)).round()
        box = (*corner, *(corner + (3 * reach, 2 * reach)).round())
        closeup = Image.fromarray(picture).crop(box).resize((480, 320), Image.Resampling.NEAREST)
        xy, pen = (xy - corner) * 160 / reach, ImageDraw.Draw(closeup)
        for k in range(0, len(others), -(-len(others) // 16) or 1):
            pen.line([*xy[chunk], *xy[others[k]]], RED if crossed[k] > strong else SKY, 2)
            pen.circle(tuple(xy[others[k]]), 3, "white", "black")
        return f"chunk {chunk + 1} and its {len(others)} links, magnified", np.asarray(closeup)

    def eigenvector(self, number: int) -> tuple[str, np.ndarray]:
        values, vectors = self.stages().spectrum[:2]
        z = vectors[:, min(number, len(values)) - 1]
        low, high = np.quantile(z, [0.005, 0.995])
        picture = _colours(np.r_[0, (z - low) / max(high - low, 1e-12)]).take(self.stages().chunks, axis=0)
        return f"eigenvector {min(number, len(values))}", picture

    def inside(self, points: tuple[Point], eigenvector: int, n_segments: int) -> Frame:
        classes = self.panel("chunk_ncut", "boundaries", n_segments=n_segments)[1]
        text = (
            "The chunk is white. Its affinities run from yellow (strong) to dark blue (a millionth), and "
            "contours are "
            "black. An orange line crosses an intervening contour, and a light blue one does not."
        )
        panels = [
            ("click a chunk", self.marked(points)),
            self.links(points[0]),
            self.eigenvector(eigenvector),
        ]
        return Frame([*panels, (f"{n_segments} classes", classes)], text, closeup=1)


def _colours(shares: np.ndarray) -> np.ndarray:
    return matplotlib.colormaps["cividis"](shares.clip(0, 1), bytes=True)[..., :3].copy()
