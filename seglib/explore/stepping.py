"""Frames of `step_through`, which follow the reference code one step at a time."""

import html
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType
from typing import NamedTuple

import networkx as nx
import numpy as np
from networkx.utils.heaps import MinHeap
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .. import reference
from ..course.listing import source_lines
from ..graph.sparse import pixel_graph
from ..picture.views import as_rgb
from .frame import Frame, Panel, inequality
from .sketch import Sketch

ALGORITHMS: dict[str, Callable] = {
    "K": reference.kruskal_steps,
    "P2": reference.prim2_steps,
    "P1": reference.prim1_steps,
}
MAX_NODES = 1024
SHOWN = 6  # entries of a queue


class Moment(NamedTuple):
    step: reference.Step
    code: CodeType
    line: int
    queues: dict[str, list[str]]


class Stepper:
    """A small graph, or a tiny image, and the runs of the reference on it."""

    def __init__(self, subject: nx.Graph | np.ndarray) -> None:
        image = None if isinstance(subject, nx.Graph) else as_rgb(subject)
        count = len(subject) if image is None else image[..., 0].size
        if not 0 < count <= MAX_NODES:
            raise ValueError(
                f"stepping needs 1 to {MAX_NODES} nodes or pixels, not {count:,}; crop the image"
            )
        self.G = subject
        if image is not None:
            grid = nx.from_scipy_sparse_array(pixel_graph(subject, sigma=0, connectivity=4))
            self.G = nx.relabel_nodes(grid, dict(enumerate(np.ndindex(image.shape[:2]))))
        self.sketch = Sketch(self.G, image)
        self.trace = cache(self._trace)

    def _trace(self, algorithm: str, scale: float) -> list[Moment]:
        """Run the reference, and look inside its paused generator after every step."""
        run = ALGORITHMS[algorithm](self.G, scale=scale)
        moments = []
        for step in run:
            paused = (run.gi_yieldfrom or run).gi_frame
            queues = _queues({**run.gi_frame.f_locals, **paused.f_locals})
            moments.append(Moment(step, paused.f_code, paused.f_lineno, queues))
        return moments

    def frame(self, algorithm: str, scale: float, step: int) -> Frame:
        """The state after `step` steps."""
        run = self.trace(algorithm, scale)
        steps = [moment.step for moment in run[:step]]
        panels = [Panel(f"{algorithm}: step {len(steps)} of {len(run)}", self.sketch.draw(steps))]
        if not steps:
            return Frame(panels, "Nothing has been tested yet. Step forward, or press play.")
        now = run[len(steps) - 1]
        lines = [f"<b>{html.escape(_headline(now.step, scale))}</b>"]
        lines += [html.escape(f"{name}: {_first_few(items)}") for name, items in now.queues.items()]
        return Frame(panels, "<br>".join(lines) + _listing(now.code, now.line))


def _headline(step: reference.Step, scale: float) -> str:
    u, v = step.edge
    if not step.sides:
        return f"Plant a seed at {u}"
    return f"Edge {u}–{v}: {inequality(step, scale)}, so {'accept' if step.accepted else 'refuse'}"


def _first_few(items: list[str]) -> str:
    text = ", ".join(items[:SHOWN]) or "empty"
    return f"{text} …" if len(items) > SHOWN else text


def _queues(names: Mapping) -> dict[str, list[str]]:
    """From the variables of the paused code. One entry more than is shown tells that there are more."""
    if "edges" in names:
        after = names["edges"].index((names["u"], names["v"], names["w"])) + 1
        to_come = names["edges"][after : after + SHOWN + 1]
        return {"Edges to come": [f"{u}–{v} ({w:.3g})" for u, v, w in to_come]}
    search = names["search"]

    def waiting(heap: MinHeap) -> list[str]:
        entries = sorted((key, v) for v in search.free if (key := heap.get(v)))
        return [f"{v} ({w:.3g})" for (w, _), v in entries[: SHOWN + 1]]

    if "border" in names:
        seeds = waiting(names["border"])
    else:
        seeds = [str(v) for v in search.Q2 if v in search.free][: SHOWN + 1]
    return {"Q1, the frontier": waiting(names["Q1"]), "Possible seeds": seeds}


@cache
def _listing(code: CodeType, line: int) -> str:
    lines = source_lines(code)
    lit = list(lines).index(line) + 1
    style = "font-size: 11px; line-height: 1.3; margin: 6px 0; white-space: pre-wrap"
    formatter = HtmlFormatter(noclasses=True, hl_lines=[lit], prestyles=style, style="friendly")
    return highlight("".join(lines.values()), PythonLexer(), formatter)
