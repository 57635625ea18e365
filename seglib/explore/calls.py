"""Each explorer's controls. What they show is computed elsewhere, as a `Frame`."""

import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import get_args

import ipywidgets as w
import networkx as nx
import numpy as np

from .. import defaults
from ..course import samples
from ..files.images import load_image
from ..picture.views import View
from .deciding import Why
from .frame import Frame, Point
from .inside import Inside
from .photo import SLIDERS, Photo
from .stepping import ALGORITHMS, Stepper
from .widget import Explorer

MIN_SIZES = [1, 5, 10, 20, 50, 100, 200, 500, 1000]
SCALES = [round(10**power * step) for power in range(5) for step in (1, 1.5, 2, 3, 4, 5, 6, 8)]


def step_through(
    subject: nx.Graph | np.ndarray | None = None, *, algorithm: str = "K", scale: float = 6, step: int = 1
) -> Explorer:
    """Watch the reference code run on a small networkx graph, or on a tiny image with 4 neighbours.

    Parameters
    ----------
    subject : networkx graph or array, optional
        Up to 1,024 nodes or pixels. The default is the graph of lesson 1.
    algorithm : "K", "P2" or "P1"
    scale, step
        Where their sliders start.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Lessons 1 and 2 of the course.

    Examples
    --------
    >>> step_through(step=2).frame.panels[0].title
    'K: step 2 of 6'
    """
    stepper = Stepper(samples.six_nodes() if subject is None else subject)
    slider = w.IntSlider(step, max=step, description="step")
    play = w.Play(interval=600, show_repeat=False)
    back, forward = (w.Button(description=text, layout={"width": "85px"}) for text in ("Back", "Forward"))
    back.on_click(lambda _: setattr(slider, "value", slider.value - 1))
    forward.on_click(lambda _: setattr(slider, "value", slider.value + 1))

    def draw(algorithm: str, scale: float, step: int) -> Frame:
        slider.max = play.max = len(stepper.trace(algorithm, scale))
        return stepper.frame(algorithm, scale, step)

    controls = {
        "algorithm": _menu("algorithm", list(ALGORITHMS), algorithm),
        "scale": _scale(scale),
        "step": slider,
    }
    explorer = Explorer("steps", draw, controls, extras=[w.HBox([back, forward, play])])
    w.link((slider, "value"), (play, "value"))
    return explorer


def compare(image: np.ndarray | None = None, *, left: str = "kruskal", right: str = "prim2") -> Explorer:
    """Two methods side by side, on a sample, on `image` or on an upload, with the code that repeats them.

    Parameters
    ----------
    image : array, optional
        A 2-D image, offered beside the samples.
    left, right : str
        The names of two methods.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Notebook 0 of the course.

    Examples
    --------
    >>> compare(samples.photo("coffee", (60, 80)), right="prim1").controls["right"].value
    'prim1'
    """
    own = {} if image is None else {"your image": Photo(image)}
    sample = cache(lambda name: Photo(samples.photo(name), f"image = skimage.data.{name}()"))
    upload = w.FileUpload(accept="image/*,.tif,.tiff,.npy", description="Upload")
    controls = {
        "picture": _menu("image", [*own, *samples.PHOTOS], next(iter(own), "chelsea")),
        "left": _menu("left", list(SLIDERS), left),
        "right": _menu("right", list(SLIDERS), right),
        "view": _menu("view", get_args(View), "boundaries"),
        "scale": _scale(defaults.SCALE),
        "sigma": _sigma(),
        "min_size": _slider("min_size", MIN_SIZES, defaults.MIN_SIZE),
        "p1_scale": _slider("P1 scale", SCALES, defaults.P1_SCALE),
        "p1_min_size": _slider("P1 min_size", MIN_SIZES, defaults.P1_MIN_SIZE),
        "n_segments": _slider("n_segments", range(1, defaults.MAX_SEGMENTS + 1), defaults.N_SEGMENTS),
        "level": _level(),
    }

    def draw(picture: str, left: str, right: str, view: View, **values: float) -> Frame:
        needed = {*SLIDERS[left].values(), *SLIDERS[right].values()}
        for name in values:
            controls[name].layout.display = None if name in needed else "none"
        return (own.get(picture) or sample(picture)).compare(left, right, view, **values)

    def receive() -> None:
        name = Path(upload.value[0].name).name
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(upload.value[0].content)
            photo = Photo(load_image(Path(folder, name)), f"image = seglib.load_image({name!r})")
        entry = f"{len(own) + 1}. {name}"
        own[entry] = photo
        controls["picture"].options = [entry, *controls["picture"].options]
        controls["picture"].value = entry

    explorer = Explorer("compare", draw, controls, extras=[upload])
    upload.observe(lambda _: explorer.attempt(receive), "value")
    return explorer


def click_to_grow(image: np.ndarray, *, scale: float = defaults.SCALE) -> Explorer:
    """Click a seed and see its region. The slider asks what another `scale` would do.

    Parameters
    ----------
    image : array
        A 2-D image.
    scale : float
        Where its slider starts.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Lesson 2 of the course.

    Examples
    --------
    >>> explorer = click_to_grow(samples.photo("coffee", (60, 80)))
    >>> list(explorer.controls)
    ['scale', 'sigma']
    """
    photo = Photo(image)
    return Explorer(
        "grow", photo.grow, {"scale": _scale(scale), "sigma": _sigma()}, [_point(photo, 0.35, 0.5)]
    )


def why(image: np.ndarray, *, scale: float = defaults.SCALE) -> Explorer:
    """Click two points, and see the edge at which Algorithm K merged them or kept them apart.

    Parameters
    ----------
    image : array
        A 2-D image.
    scale : float
        Where its slider starts.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Lesson 1 of the course.

    Examples
    --------
    >>> explorer = why(samples.photo("coffee", (60, 80)))
    >>> list(explorer.controls)
    ['scale', 'sigma']
    """
    photo = Photo(image)
    points = [_point(photo, 0.35, 0.5), _point(photo, 0.8, 0.35)]
    return Explorer("why", Why(photo).frame, {"scale": _scale(scale), "sigma": _sigma()}, points)


def inside_the_cut(image: np.ndarray) -> Explorer:
    """Click a chunk for its affinities, browse the eigenvectors, and slide the number of classes.

    Parameters
    ----------
    image : array
        A 2-D image.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Lesson 5 of the course.

    Examples
    --------
    >>> explorer = inside_the_cut(samples.photo("coffee", (60, 80)))
    >>> list(explorer.controls)
    ['eigenvector', 'n_segments']
    """
    photo = Photo(image)
    counts = range(1, len(photo.stages.spectrum.values) + 1)
    controls = {
        "eigenvector": _slider("eigenvector", counts, 2),
        "n_segments": _slider("n_segments", counts, min(defaults.N_SEGMENTS, counts[-1])),
    }
    return Explorer("cut", Inside(photo).frame, controls, [_point(photo, 0.6, 0.6)])


def levels(image: np.ndarray) -> Explorer:
    """Slide through the levels of `seglib.hierarchy`, beside its contour map.

    Parameters
    ----------
    image : array
        A 2-D image.

    Returns
    -------
    explorer : widget
        Display it, or end a cell with it.

    References
    ----------
    Lesson 7 of the course.

    Examples
    --------
    >>> explorer = levels(samples.photo("coffee", (60, 80)))
    >>> list(explorer.controls)
    ['level', 'view']
    """
    controls = {"level": _level(), "view": _menu("view", get_args(View), "boundaries")}
    return Explorer("levels", Photo(image).levels, controls)


def _point(photo: Photo, down: float, across: float) -> Point:
    """The visible pixel nearest to those shares of the height and width."""
    rows, cols = np.nonzero(~np.atleast_3d(np.ma.getmaskarray(photo.image)).any(axis=2))
    best = np.hypot(rows - down * photo.rgb.shape[0], cols - across * photo.rgb.shape[1]).argmin()
    return int(rows[best]), int(cols[best])


def _menu(name: str, options: Sequence[str], value: str) -> w.Dropdown:
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}, not {value!r}")
    return w.Dropdown(description=name, options=options, value=value, layout={"width": "220px"})


def _slider(name: str, values: Sequence[float], value: float) -> w.SelectionSlider:
    return w.SelectionSlider(description=name, options=sorted({*values, value}), value=value)


def _scale(value: float) -> w.SelectionSlider:
    return _slider("scale", SCALES, value)


def _level() -> w.SelectionSlider:
    return _slider("level", [i / 40 for i in range(41)], defaults.LEVEL)


def _sigma() -> w.SelectionSlider:
    return _slider("sigma", [0, 0.5, 0.8, 1, 1.5, 2, 3, 5], defaults.SIGMA)
