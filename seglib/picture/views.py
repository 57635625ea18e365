"""A segmentation as an RGB array. These need no matplotlib, so they are quick to import and to redraw."""

from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ..image.pixels import Pixels, Reading, read

View = Literal["boundaries", "mean colour", "random colour"]
# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, SKY, PINK, YELLOW = PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#F0E442",
)  # fmt: skip


def rgb(colour: str) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


def as_rgb(image: ArrayLike, **reading: Unpack[Reading]) -> np.ndarray:
    """The image as a new uint8 RGB array: its first three channels, or else its first as grey."""
    return rgb_of(read(image, **reading))


def rgb_of(pixels: Pixels) -> np.ndarray:
    out = np.empty((*pixels.shape, 3), np.uint8)
    for c in range(3):
        source = c if len(pixels.data) >= 3 else 0
        out[..., c] = pixels.levels((), slice(source, source + 1))[0].round().clip(0, 255)
    return out


def outline(labels: np.ndarray) -> np.ndarray:
    """The pixels whose right or lower neighbour has another label."""
    edge = np.zeros(labels.shape, bool)
    edge[..., :-1] = labels[..., :-1] != labels[..., 1:]
    edge[..., :-1, :] |= labels[..., :-1, :] != labels[..., 1:, :]
    return edge


def render(
    image: ArrayLike, labels: ArrayLike, view: View = "boundaries", **reading: Unpack[Reading]
) -> np.ndarray:
    """Draw labels, or one region's boolean mask, over the image. Label 0 is dimmed."""
    labels = np.asarray(labels)
    if labels.dtype.kind not in "bui" or labels.min(initial=0) < 0:
        raise ValueError("labels must be booleans, or whole numbers of at least 0")
    picture = as_rgb(np.ma.masked_invalid(image) if np.asarray(image).dtype.kind == "f" else image, **reading)
    if labels.shape != picture.shape[:-1]:
        raise ValueError(f"the labels have shape {labels.shape}, but the image has {picture.shape[:-1]}")
    if labels.dtype != bool and np.asarray(image).dtype != np.uint8 and not labels.all():
        reading["mask"] = labels > 0  # a no-data value under label 0 must not set the white level
        picture = as_rgb(image, **reading)
    return paint(picture, labels, view)


def paint(photo: np.ndarray, labels: np.ndarray, view: View = "boundaries") -> np.ndarray:
    """`render`, for an image that is RGB already."""
    if view == "boundaries":
        picture = photo.copy()
    elif view == "mean colour":
        flat = labels.ravel().astype(np.intp)
        sums = np.column_stack([np.bincount(flat, photo[..., c].ravel()) for c in range(3)])
        picture = (sums / np.bincount(flat).clip(1)[:, None]).round().astype(np.uint8).take(labels, axis=0)
    elif view == "random colour":
        picture = region_colours(int(labels.max()) + 1).take(labels, axis=0)
    else:
        raise ValueError(f"view must be 'boundaries', 'mean colour' or 'random colour', not {view!r}")
    if not labels.all():
        picture >>= (labels == 0).view(np.uint8).repeat(3).reshape(picture.shape)
    if view == "boundaries":
        edge, pixels = outline(labels), picture.reshape(-1, 3)
        for turn in range(
            min(labels.shape[-2:]) // 380
        ):  # a hairline would vanish when the picture is shrunk
            edge = _thicker(edge[..., ::-1, ::-1])[..., ::-1, ::-1] if turn % 2 else _thicker(edge)
        pixels[np.flatnonzero(_thicker(edge) & ~edge)] >>= 2  # a shadow, for light photos
        pixels[np.flatnonzero(edge)] = rgb(YELLOW)
    return picture


def _thicker(edge: np.ndarray) -> np.ndarray:
    thick = edge.copy()
    thick[..., 1:] |= edge[..., :-1]
    thick[..., 1:, :] |= edge[..., :-1, :]
    return thick


def region_colours(count: int) -> np.ndarray:
    """The safe palette, then random tints and shades of it, so that neighbours differ in lightness too."""
    base = np.resize([rgb(colour) for colour in np.roll(PALETTE, 1)], (count, 3)).astype(float)
    tint = (
        np.random.default_rng(0).uniform(-0.6, 0.8, (count, 1)) * (np.arange(count) > len(PALETTE))[:, None]
    )
    return (base + tint * np.where(tint > 0, 255 - base, base)).astype(np.uint8)
