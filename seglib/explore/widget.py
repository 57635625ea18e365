"""The one widget behind every explorer: controls, clickable pictures, and a line of text."""

import base64
import html
from collections.abc import Callable, Sequence

import anywidget
import ipywidgets as w
import numpy as np
import traitlets
from PIL import Image

from .frame import Frame, Point, encoded, sheet


class Picture(anywidget.AnyWidget):
    """A titled JPEG that reports clicks, as shares of its height and width."""

    _esm = """
    export default { render({ model, el }) {
      const title = document.createElement("div"), image = document.createElement("img");
      title.style = "text-align: center; font-size: 13px; color: var(--jp-ui-font-color1)";
      image.style = "width: 100%; cursor: crosshair; display: block";
      const update = () => {
        URL.revokeObjectURL(image.src);
        image.src = URL.createObjectURL(new Blob([model.get("jpeg")], { type: "image/jpeg" }));
      };
      const retitle = () => { title.textContent = image.alt = model.get("title"); };
      image.onclick = (event) => {
        const box = image.getBoundingClientRect();
        model.send([(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width]);
      };
      model.on("change:jpeg", update);
      model.on("change:title", retitle);
      update(); retitle();
      el.append(title, image);
    } }"""
    jpeg = traitlets.Bytes().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    array = np.zeros((0, 0, 3), np.uint8)

    def show(self, title: str, array: np.ndarray) -> None:
        with self.hold_sync():
            if array is not self.array:
                picture = Image.fromarray(array)
                picture.thumbnail((1200, 1200))
                self.array = array
                self.jpeg = encoded(picture, "JPEG", quality=90, subsampling=0)
            self.title = title


class Explorer(w.VBox):
    """Calls `draw` with the value of each control, and with the latest clicks as `points`."""

    def __init__(
        self,
        name: str,
        draw: Callable[..., Frame],
        controls: dict[str, w.ValueWidget],
        points: Sequence[Point] = (),
        extras: Sequence[w.Widget] = (),
    ) -> None:
        self.draw = draw
        self.controls = controls
        self.points = tuple(points)
        self.frame = self._current()
        self.pictures = [
            Picture(layout={"flex": "1 1 330px", "max_width": "560px", "margin": "0 3px"})
            for _ in self.frame.panels
        ]
        text_is_beside = len(self.pictures) == 1
        self.text = w.HTML(layout={"flex": "1 1 380px" if text_is_beside else "1 1 100%", "min_width": "0"})
        self.error = w.HTML()
        rows = [[*controls.values(), *extras], [*self.pictures, self.text]]
        top, body = (w.Box(row, layout={"flex_flow": "row wrap"}) for row in rows)
        super().__init__([top, self.error, body])
        self.add_class(f"seglib-{name}")
        for key, control in controls.items():
            control.add_class(f"seglib-{key}")
            control.observe(lambda _: self.attempt(self._refresh), "value")
        for picture in self.pictures:
            picture.on_msg(self._clicked)
        self._show()

    def attempt(self, action: Callable[[], object]) -> None:
        """Jupyter hides a callback's exception, so show it. It is raised too, which fails a headless run."""
        try:
            action()
            self.error.value = ""
        except Exception as error:
            self.error.value = (
                f"<b style='color: #D55E00'>{type(error).__name__}: {html.escape(str(error))}</b>"
            )
            raise

    def click(self, row: int, col: int) -> None:
        self.points = (*self.points[1:], (row, col))
        self.attempt(self._refresh)

    def _clicked(self, picture: Picture, shares: list[float], buffers: object) -> None:
        if self.points and self.pictures.index(picture) != self.frame.closeup:
            row, col = (min(max(int(share * n), 0), n - 1) for share, n in zip(shares, picture.array.shape))
            self.click(row, col)

    def _current(self) -> Frame:
        values = {key: control.value for key, control in self.controls.items()}
        if self.points:
            values["points"] = self.points
        return self.draw(**values)

    def _refresh(self) -> None:
        self.frame = self._current()
        self._show()

    def _show(self) -> None:
        for picture, panel in zip(self.pictures, self.frame.panels):
            picture.show(*panel)
        self.text.value = f"<div style='line-height: 1.45; overflow-x: auto'>{self.frame.text}</div>"

    def still(self, width: int = 481) -> Image.Image:
        """What is shown now, as one picture."""
        return sheet(self.frame.panels, width)

    def _repr_mimebundle_(self, **options: object) -> tuple[dict, dict]:
        """The widget and, for viewers that cannot run it, a picture."""
        alt = "; ".join(title for title, _ in self.frame.panels)
        png = base64.b64encode(encoded(self.still(), "PNG")).decode()
        caption = "A still of the explorer. It is live in JupyterLab."
        note = {"kind": "explorer", "alt": alt, "caption": caption, "text": self.frame.text}
        return super()._repr_mimebundle_(**options) | {"image/png": png, "text/plain": alt}, {"seglib": note}
