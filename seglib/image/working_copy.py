"""The copy on which contours are measured, and the way back from it.

A photo's is no larger than Berkeley's images, so filter widths and region sizes are a fixed share of the
picture, whatever camera took it. `resolution` says when a picture needs more.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ..jit import helper, in_threads, kernel
from .pixels import Index, Pixels
from .resolution import AREA, asked_area, needed_area

GAP = 2  # hidden rows and columns that are kept between two parts of a mask
STRIP = 128  # rows of the original that are converted at a time, to spare memory
# When labels are enlarged, a step away from the nearest pixel costs as much as this squared difference of
# grey levels, so that noise does not fray a border. The cost fades as the colours come to match exactly.
STEP_COST = 8.0
LEAST_STEP_COST = 1e-4
FADE = 1e3


@dataclass(frozen=True)
class WorkingCopy:
    pixels: Pixels  # the part of the original that is covered: the rows and columns that its mask uses
    box: Index  # where that part lies in the original
    levels: np.ndarray  # (channels, rows, cols); a hidden pixel repeats the nearest visible one
    mask: np.ndarray | None

    @classmethod
    def of(cls, pixels: Pixels, resolution: float | None = None, least_area: int = 1) -> "WorkingCopy":
        """Unless a `resolution` is given, a picture is enlarged to `least_area`, or shrunk as it allows."""
        check_plane(pixels)
        box: Index = pixels.whole
        if pixels.mask is not None:
            box = rows, cols = np.ix_(_rows_in_use(pixels.mask), _rows_in_use(pixels.mask.T))
            pixels = replace(pixels, data=pixels.data[:, rows, cols], mask=pixels.mask[box])
        size = math.prod(pixels.shape)
        if resolution is not None:
            return cls._resized(pixels, box, asked_area(resolution, size))
        copy = cls._resized(pixels, box, min(max(size, least_area), AREA))
        if size <= AREA or (area := needed_area(copy.levels, size)) == AREA:
            return copy
        # Objects that were mere specks in that copy may be grain. Look again, from nearer.
        return cls._resized(pixels, box, needed_area(cls._resized(pixels, box, area).levels, size))

    @classmethod
    def _resized(cls, pixels: Pixels, box: Index, area: float) -> "WorkingCopy":
        zoom = math.sqrt(math.prod(pixels.shape) / area)
        shape = tuple(min(max(round(n / zoom), 1), math.ceil(area)) for n in pixels.shape)
        levels = np.array(in_threads(lambda c: _resize(pixels.plane(c), shape), range(len(pixels.data))))
        if pixels.mask is None:
            return cls(pixels, box, levels, None)
        cover = _resize(pixels.mask, shape)
        return cls(pixels, box, _fill_hidden(levels, cover), cover > 0)

    @property
    def resolution(self) -> float:
        """This copy's size as a share of the original's, in length."""
        return math.sqrt(self.size / math.prod(self.pixels.shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.levels.shape[1:]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def strongest(self, plane: np.ndarray) -> np.ndarray:
        """A plane of the original's shape, shrunk by taking maxima so that a thin line stays whole."""
        plane = plane[self.box]
        for axis, (old, new) in enumerate(zip(plane.shape, self.shape)):
            plane = np.maximum.reduceat(plane, np.arange(new) * old // new, axis)
        return plane.astype(np.float32)

    def enlarge(self, labels: np.ndarray) -> np.ndarray:
        """Labels for `pixels`: each takes the label of the most similar pixel nearby in this copy."""
        if self.shape == self.pixels.shape:
            return labels
        large = np.empty(self.pixels.shape, np.int32)
        rows, cols = nearest(self.pixels.shape, self.shape)

        def fill(top: int) -> None:
            strip = slice(top, top + STRIP)
            levels = self.pixels.levels((strip,))
            _most_similar(levels, rows[strip], cols, self.levels, labels, large[strip])

        in_threads(fill, range(0, len(large), STRIP))
        return large if self.pixels.mask is None else large * self.pixels.mask


def check_plane(pixels: Pixels) -> None:
    if len(pixels.shape) != 2:
        raise ValueError(
            f"this method takes a 2-D image; a volume of shape {pixels.shape} needs kruskal, prim2 or prim1"
        )
    if pixels.mask is not None and not pixels.mask.any():
        raise ValueError("the mask hides every pixel")


def placed(labels: np.ndarray, box: Index, shape: tuple[int, ...]) -> np.ndarray:
    """The labels of one box within the whole image, which is 0 elsewhere."""
    if labels.shape == shape:
        return labels
    whole = np.zeros(shape, labels.dtype)
    whole[box] = labels
    return whole


def nearest(large: tuple[int, ...], small: tuple[int, ...]) -> list[np.ndarray]:
    """For each row and each column of one shape, the one that covers it in another."""
    return [(2 * np.arange(n) + 1) * m // (2 * n) for n, m in zip(large, small)]


def _rows_in_use(mask: np.ndarray) -> np.ndarray:
    """Long runs of hidden rows go, so that a stray pixel far away costs no detail."""
    used = np.flatnonzero(mask.any(axis=1))
    return np.unique((used[:, None] + np.arange(GAP + 1)).clip(max=used[-1]))


def _resize(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    picture = Image.fromarray(plane.astype(np.float32))
    enlarging = math.prod(shape) > plane.size  # then blending would only invent colours
    way = Image.Resampling.NEAREST if enlarging else Image.Resampling.BILINEAR
    return np.asarray(picture.resize((shape[1], shape[0]), way))


def _fill_hidden(levels: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Undo the darkening of partly hidden pixels, and give wholly hidden ones the nearest colour."""
    from scipy import ndimage

    rows, cols = ndimage.distance_transform_edt(cover == 0, return_distances=False, return_indices=True)
    return np.ascontiguousarray(levels[:, rows, cols] / cover[rows, cols])


@kernel
def _most_similar(
    levels: np.ndarray,
    rows: np.ndarray,
    cols: np.ndarray,
    small: np.ndarray,
    labels: np.ndarray,
    out: np.ndarray,
) -> None:
    for y in range(len(rows)):
        for x in range(len(cols)):
            if x == 0 or cols[x] != cols[x - 1]:
                is_inside = _is_inside(labels, rows[y], cols[x])
            out[y, x] = labels[rows[y], cols[x]]
            if is_inside:
                continue
            least = np.inf
            for j in _nearby(rows[y], labels.shape[0]):
                for i in _nearby(cols[x], labels.shape[1]):
                    unlike = 0.0
                    for c in range(len(levels)):
                        unlike += (levels[c, y, x] - small[c, j, i]) ** 2
                    steps = (j - rows[y]) ** 2 + (i - cols[x]) ** 2
                    cost = unlike + steps * min(LEAST_STEP_COST + FADE * unlike, STEP_COST)
                    if cost < least and labels[j, i]:
                        least = cost
                        out[y, x] = labels[j, i]


@helper
def _is_inside(labels: np.ndarray, row: int, col: int) -> bool:
    """Have all of this pixel's neighbours its label?"""
    for j in _nearby(row, labels.shape[0]):
        for i in _nearby(col, labels.shape[1]):
            if labels[j, i] != labels[row, col]:
                return False
    return True


@helper
def _nearby(place: int, length: int) -> range:
    return range(max(place - 1, 0), min(place + 2, length))
