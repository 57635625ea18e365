"""Frames that follow the reference code, one step at a time."""

import html
import inspect
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from PIL import Image, ImageDraw
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .. import reference
from ..graph.sparse import pixel_graph
from ..picture.views import RED, as_rgb, region_colours
from .frame import Frame, font, inequality

ALGORITHMS = {"K": reference.kruskal_steps, "P2": reference.prim2_steps, "P1": reference.prim1_steps}
MAX_NODES = 1024
WIDTH, HEIGHT = 960, 640  # drawn at twice the size that is shown, for smooth lines


class Moment(NamedTuple):
    step: reference.Step
    code: CodeType
    line: int
    queues: dict[str, list[str]]


class Stepper:
    """A small graph, or a tiny image, and the runs of the reference on it."""

    def __init__(self, subject: Any) -> None:
        self.image = None if isinstance(subject, nx.Graph) else as_rgb(subject)
        if not 0 < (count := len(subject) if self.image is None else self.image[..., 0].size) <= MAX_NODES:
            raise ValueError(
                f"stepping needs 1 to {MAX_NODES} nodes or pixels, not {count:,}; crop the image"
            )
        if self.image is None:
            self.G, places = subject, nx.get_node_attributes(subject, "pos") or nx.circular_layout(subject)
            xy = np.array([places[v] for v in subject], float)
            xy = (xy - (xy.min(axis=0) + xy.max(axis=0)) / 2) / np.ptp(xy, axis=0).clip(1e-9) * (0.82, -0.7)
        else:
            rows, cols = self.image.shape[:2]
            G = nx.from_scipy_sparse_array(pixel_graph(subject, sigma=0, connectivity=4))
            self.G = nx.relabel_nodes(G, dict(enumerate(np.ndindex(rows, cols))))
            self.cell = min(WIDTH / cols, HEIGHT / rows)
            xy = (np.array(list(self.G))[:, ::-1] + 0.5 - (cols / 2, rows / 2)) * self.cell / (WIDTH, HEIGHT)
        self.place = dict(zip(self.G, map(tuple, ((xy + 0.5) * (WIDTH, HEIGHT)).tolist())))
        self.trace = cache(self._trace)

    def _trace(self, algorithm: str, scale: float) -> list[Moment]:
        """Run the reference, and look inside its paused generator after every step."""
        run: Any = ALGORITHMS[algorithm](self.G, scale=scale)  # type: ignore[operator]
        moments = []
        for step in run:
            paused = (run.gi_yieldfrom or run).gi_frame
            queues = _queues(run.gi_frame.f_locals | paused.f_locals)
            moments.append(Moment(step, paused.f_code, paused.f_lineno, queues))
        return moments

    def frame(self, algorithm: str, scale: float, step: int) -> Frame:
        """The state after `step` steps."""
        run = self.trace(algorithm, scale)
        steps = [moment.step for moment in run[:step]]
        panels = [(f"{algorithm}: step {len(steps)} of {len(run)}", self._draw(steps))]
        if not steps:
            return Frame(panels, "Nothing has been tested yet. Step forward, or press play.")
        now, code, line, queues = run[len(steps) - 1]
        if now.sides:
            outcome = "accept" if now.accepted else "refuse"
            headline = "Edge {}–{}: {}, so {}".format(*now.edge, inequality(now, scale), outcome)
        else:
            headline = f"Plant a seed at {now.edge[0]}"
        lines = [
            f"{name}: {', '.join(items[:6]) or 'empty'}{' …' * (len(items) > 6)}"
            for name, items in queues.items()
        ]
        text = f"<b>{html.escape(headline)}</b><br>" + "<br>".join(map(html.escape, lines))
        return Frame(panels, text + _listing(code, line))

    def _draw(self, steps: list[reference.Step]) -> np.ndarray:
        page = Image.new("RGB", (WIDTH, HEIGHT), "white")
        pen, taken = ImageDraw.Draw(page), [step.edge for step in steps if step.accepted]
        order = {v: i for i, v in enumerate(dict.fromkeys(v for edge in taken for v in edge))}
        colours = region_colours(len(self.G) + 2)[1:].tolist()
        parts = nx.connected_components(nx.Graph(taken))
        # A region keeps the colour of its oldest node.
        fill = {
            v: tuple(colours[oldest])
            for part in parts
            for oldest in [min(order[u] for u in part)]
            for v in part
        }
        if self.image is None:
            radius = 36 if len(self.G) <= 20 else 16
            for u, v in self.G.edges():
                pen.line([self.place[u], self.place[v]], "#BBBBBB", 3)
        else:
            radius = max(int(self.cell / 5), 3)
            for v, (x, y) in self.place.items():
                half = self.cell / 2
                pen.rectangle((x - half, y - half, x + half, y + half), tuple(self.image[v].tolist()))
        for u, v in taken:
            pen.line([self.place[u], self.place[v]], fill[u], min(radius, 12))
        for step in steps[-1:]:
            colour, ends = "white" if step.accepted else RED, [self.place[v] for v in step.edge]
            pen.line(ends, "black", min(2 * radius, 24) + 6)
            pen.line(ends, colour, min(2 * radius, 24))
            for end in ends:
                pen.circle(end, radius + 12, "white", "black", 5)
        for v, place in self.place.items():
            if v in fill or self.image is None:
                pen.circle(place, radius, fill.get(v, "#EEEEEE"), "black", 2)
        if self.image is None:
            self._label(pen, radius, {v for v in fill if sum(fill[v]) < 320})
        return np.asarray(page.reduce(2))

    def _label(self, pen: ImageDraw.ImageDraw, size: int, dark: set[Any]) -> None:
        for u, v, w in self.G.edges(data="weight", default=1):
            middle = np.mean([self.place[u], self.place[v]], axis=0).tolist()
            pen.rectangle(pen.textbbox(middle, f" {w:.3g} ", font(size), "mm", stroke_width=5), "white")
            pen.text(middle, f"{w:.3g}", "black", font(size), "mm")
        for v, place in self.place.items():
            pen.text(place, str(v), "white" if v in dark else "black", font(size), "mm")


def _queues(names: dict[str, Any]) -> dict[str, list[str]]:
    if "edges" in names:
        after = names["edges"].index((names["u"], names["v"], names["w"])) + 1
        return {"Edges to come": [f"{u}–{v} ({w:.3g})" for u, v, w in names["edges"][after : after + 7]]}

    def waiting(heap: Any) -> list[str]:
        entries = sorted((key, v) for v in search.free if (key := heap.get(v)))
        return [f"{v} ({key[0]:.3g})" for key, v in entries[:7]]

    search = names["search"]
    seeds = waiting(names["border"]) if "border" in names else [v for v in search.Q2 if v in search.free][:7]
    return {"Q1, the frontier": waiting(names["Q1"]), "Possible seeds": list(map(str, seeds))}


@cache
def _listing(code: CodeType, line: int) -> str:
    lines, first = inspect.getsourcelines(code)
    style = "font-size: 11px; line-height: 1.3; margin: 6px 0; white-space: pre-wrap"
    formatter = HtmlFormatter(noclasses=True, hl_lines=[line - first + 1], prestyles=style, style="friendly")
    return highlight("".join(lines), PythonLexer(), formatter)
