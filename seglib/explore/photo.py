"""Frames of a photo's segmentations. A `Photo` keeps the work that a change of one control leaves valid."""

import html
import time
from functools import lru_cache

import numpy as np
from scipy.ndimage import maximum_filter

from ..jit import in_threads
from ..methods import METHODS
from ..partition.hierarchy.stages import hierarchy
from ..partition.hierarchy.tree import Hierarchy
from ..partition.ncut.chunk_cut import ChunkCut
from ..partition.spanning.partial import grow
from ..partition.stage import stage
from ..picture.views import View, as_rgb, paint
from .frame import Frame, Panel, Point, heat, marked

# The slider for each option whose default is a number. P1 needs other values than K and P2, which share.
SLIDERS = {
    name: {option: option for option, default in method.defaults.items() if isinstance(default, int | float)}
    for name, method in METHODS.items()
}
SLIDERS["prim1"] |= {"scale": "p1_scale", "min_size": "p1_min_size"}
KEPT = 4  # results of each kind: two panels, and the two before them


class Photo:
    """An image, and what has been computed from it. `source` is the code that loads it."""

    def __init__(self, image: np.ndarray, source: str = "") -> None:
        self.image = image
        self.source = source
        self.rgb = as_rgb(image)
        if self.rgb.ndim != 3:
            raise ValueError("the explorers take a 2-D image")
        self.labels = lru_cache(KEPT)(self._labels)
        self.panel = lru_cache(KEPT)(self._panel)

    @stage
    def stages(self) -> ChunkCut:
        return ChunkCut(self.image)

    @stage
    def tree(self) -> Hierarchy:
        return hierarchy(self.image)

    @stage
    def contours(self) -> np.ndarray:
        return heat(maximum_filter(self.tree.contours, 2))

    def _labels(self, method: str, **options: float) -> tuple[np.ndarray, float]:
        """The segmentation, and the seconds that it took."""
        kept = {"hierarchy": lambda: self.tree, "chunk_ncut": lambda: self.stages}
        if method not in kept:
            METHODS[method].function(self.rgb[:2, :2])  # keep the loading of compiled code off the clock
        start = time.perf_counter()
        if method in kept:
            labels = kept[method]().cut(**options)  # type: ignore[attr-defined]
        else:
            labels = METHODS[method].function(self.image, **options)
        return labels, time.perf_counter() - start

    def _panel(self, method: str, view: View, **options: float) -> Panel:
        labels, seconds = self.labels(method, **options)
        title = f"{method}: {labels.max():,} regions, {1e3 * seconds:.0f} ms"
        return Panel(title, paint(self.rgb, labels, view))

    def compare(self, left: str, right: str, view: View, **options: float) -> Frame:
        chosen = {
            method: {option: options[slider] for option, slider in SLIDERS[method].items()}
            for method in (left, right)
        }
        panels = dict(zip(chosen, in_threads(lambda m: self.panel(m, view, **chosen[m]), chosen)))
        lines = [f"seglib.show(image, {_call(method, chosen[method])}, view={view!r})" for method in chosen]
        code = "\n".join([self.source, *lines]).strip()
        return Frame([panels[left], panels[right]], f"<pre>{html.escape(code)}</pre>")

    def levels(self, level: float, view: View) -> Frame:
        panels = [Panel("the contour map", self.contours), self.panel("hierarchy", view, level=level)]
        return Frame(panels, f"<pre>{_call('hierarchy', {'level': level})}</pre>")

    def grow(self, points: tuple[Point], scale: float, sigma: float) -> Frame:
        (seed,) = points
        region = grow(self.image, seed, scale=scale, sigma=sigma)
        title = f"{np.count_nonzero(region):,} pixels grown from {seed}"
        code = f"<pre>seglib.grow(image, {seed}, scale={scale}, sigma={sigma})</pre>"
        return Frame(
            [Panel(title, marked(paint(self.rgb, region), points))], "Click to move the seed." + code
        )


def _call(method: str, options: dict[str, float]) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in options.items())
    if METHODS[method].makes_tree:
        return f"seglib.{method}(image).cut({arguments})"
    return f"seglib.{method}(image, {arguments})"
