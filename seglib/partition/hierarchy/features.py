"""The numbers by which a border is judged, in blocks.

A block is a function from a `Round` to named columns, each with a value for every one of `now.borders`.
A value must not depend on which of the border's two regions comes first. To add a block, write it here:

    @block
    def shade(now: Round) -> Columns:
        lightness = now.cues.lab[0]  # or any other plane of that shape
        inside = now.within(lightness)
        a, b = now.borders.pairs.T
        columns = {"on the border": now.along(lightness), "difference": np.abs(inside[a] - inside[b])}
        return columns | either_side(now, {"inside": inside})

`Round`, in rounds.py, says what else `now` holds. A model uses only the columns that it was fitted with, so
then refit, as docs/reproducing.md describes.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import sparse

from ...image.resolution import AREA
from ..ncut.spectral import spectrum
from .borders import GRADIENTS, PLACES
from .cues import CHANNELS, GROUPS, HISTOGRAMS, MEANS, N_BINS, STARTS
from .half_discs import NAMES as HALF_DISCS
from .learned import LAYERS
from .rounds import Round

Columns = dict[str, np.ndarray]
Block = Callable[[Round], Columns]
BLOCKS: dict[str, Block] = {}

SOFTNESS = 0.12  # the strength that divides an affinity by e
FEW_VECTORS, MANY_VECTORS = 5, 17  # enough for a photo's main objects, and for their parts
SELF_LOOP = 20.0  # pixels of area that count as one of border, in a region's link to itself
LEAST_AFFINITY = 1e-6  # keeps the graph in one piece
OVERLAP = 0.1  # how far a window sees beyond itself, as a share of its side


def block(function: Block) -> Block:
    BLOCKS[function.__name__] = function
    return function


def features(now: Round, blocks: Iterable[str] | None = None) -> Columns:
    """The columns of those blocks, or of all, each named "block: column"."""
    return {
        f"{name}: {column}": values
        for name in (BLOCKS if blocks is None else blocks)
        for column, values in BLOCKS[name](now).items()
    }


def either_side(now: Round, of_regions: Columns) -> Columns:
    """From values of the regions to values of the borders: the lesser of the two sides, and the greater."""
    a, b = now.borders.pairs.T
    lesser = {f"lesser {name}": np.minimum(values[a], values[b]) for name, values in of_regions.items()}
    greater = {f"greater {name}": np.maximum(values[a], values[b]) for name, values in of_regions.items()}
    return lesser | greater


@block
def gradients(now: Round) -> Columns:
    """How sharp the border is, and how sharp beside the image's other borders."""
    length = now.borders.length
    mean = now.borders.gradients / length[:, None]
    relative = mean / (length @ mean / length.sum() + 1e-3)
    return _named(GRADIENTS, mean) | _named([f"relative {name}" for name in GRADIENTS], relative)


@block
def half_discs(now: Round) -> Columns:
    """How the border's two sides differ close by."""
    return _named(HALF_DISCS, now.borders.half_discs / now.borders.length[:, None])


@block
def region_differences(now: Round) -> Columns:
    """How the two regions differ as wholes. For a histogram this is Hellinger's distance."""
    a, b = now.borders.pairs.T
    point = np.hstack([np.sqrt(now.means[:, :N_BINS]), now.means[:, N_BINS:]])
    unlike = {group: np.sqrt(total) for group, total in _group_sums((point[a] - point[b]) ** 2).items()}
    colour = unlike["L"] + unlike["a"] + unlike["b"]
    return unlike | {
        "colour": colour,
        "chroma": unlike["a"] + unlike["b"],
        "colour and texture": colour + unlike["orientation"] + unlike["spots"],
    }


@block
def region_kinds(now: Round) -> Columns:
    """What each region is like. Sky, grass and skin are drawn round in different ways."""
    area, means = now.regions.area, now.means
    fine = now.borders.gradients[:, GRADIENTS.index("fine")]
    purity = _group_sums(means**2)  # of a histogram: 1 if it is all in one bin
    colours = means[:, CHANNELS["L"].start : CHANNELS["b"].stop]
    overlap_with_image = np.sqrt(colours) @ np.sqrt(area @ colours / area.sum())  # up to 1 for each of three
    kinds = {
        "outline sharpness": now.around(fine) / now.perimeter,
        **_named(MEANS, means[:, N_BINS:]),
        **{f"{name} purity": purity[name] for name in HISTOGRAMS},
        "rarity": 1 - overlap_with_image / 3,
    }
    return either_side(now, kinds)


@block
def geometry(now: Round) -> Columns:
    """Where the border lies, and its size and shape beside those of its regions."""
    length, area = now.borders.length, now.regions.area
    lesser, greater = np.sort(length[:, None] / now.perimeter[now.borders.pairs], axis=1).T
    return {
        **_named(PLACES, now.borders.place / length[:, None]),
        **either_side(now, {"area": area, "raggedness": now.perimeter / np.sqrt(area)}),
        "length": length,
        "lesser share of outline": lesser,
        "greater share of outline": greater,
    }


@block
def earlier_rounds(now: Round) -> Columns:
    """What was said of this border before, and of the other borders of its two regions."""
    if not now.opinions:
        return {}
    length = now.borders.length.astype(float)
    weighted = length * now.history[:, -1]
    other_length = now.around(length)[now.borders.pairs] - length[:, None]
    other_weighted = now.around(weighted)[now.borders.pairs] - weighted[:, None]
    lesser, greater = np.sort(other_weighted / (other_length + 0.1), axis=1).T  # an island has no others
    said = _named([f"round {i + 1}" for i in range(len(now.opinions))], now.history)
    return said | {"lesser surroundings": lesser, "greater surroundings": greater}


@block
def learned_contours(now: Round) -> Columns:
    """What the deep model's map says along the border, and along the two regions' whole outlines."""
    if not (learned := now.survey.learned):
        return {}
    columns = {name: now.along(plane) for name, plane in learned.planes.items()}
    contour, length = columns["contour"], now.borders.length
    columns["relative contour"] = contour / (np.average(contour, weights=length) + 1e-3)
    of_regions = {
        "outline": now.around(contour * length) / now.perimeter,
        "inside": now.within(learned.contours),
    }
    return columns | either_side(now, of_regions)


@block
def learned_regions(now: Round) -> Columns:
    """How unlike the two regions look to each layer of the network. A mixed region has a short mean."""
    if not now.survey.learned:
        return {}
    a, b = now.borders.pairs.T
    means = now.regions.tokens / now.regions.area[:, None]
    columns = {}
    for layer, mean in zip(LAYERS, np.split(means, len(LAYERS), axis=1)):
        purity = np.linalg.norm(mean, axis=1)
        direction = mean / purity[:, None]
        distance = (1 - np.einsum("ij,ij->i", direction[a], direction[b])).clip(0)
        columns[f"distance at {layer}"] = distance
        columns[f"relative at {layer}"] = distance / (np.average(distance, weights=now.borders.length) + 1e-6)
        columns |= either_side(now, {f"purity at {layer}": purity})
    return columns


@block
def spectral(now: Round) -> Columns:
    """How far apart the two regions are in lesson 4's eigenvectors, with weak borders as strong links.

    A random walk gets round a strong border that has a gap, so only a long, closed one parts them.
    """
    if not now.opinions:
        return {}
    length = now.borders.length
    affinity = length * (np.exp(-now.history[:, -1] / SOFTNESS) + LEAST_AFFINITY)
    few, many, relative = np.zeros((3, len(length)))
    for own, seen in _windows(now):
        steps = _spectral_steps(now, seen, affinity[seen])
        distance = np.sqrt(steps.sum(axis=1))
        few[seen[own]] = np.sqrt(steps[own, :FEW_VECTORS].sum(axis=1))
        many[seen[own]] = distance[own]
        relative[seen[own]] = distance[own] / (np.average(distance, weights=length[seen]) + 1e-9)
    return {"few": few, "many": many, "relative": relative}


def _windows(now: Round) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A few eigenvectors describe only a photo's worth of objects, so a larger copy is seen in windows.

    Yield the borders that each window sees, after which of those are its own to describe.
    """
    shape = np.array(now.cues.shape)
    counts = np.rint(shape / np.sqrt(AREA)).clip(1).astype(int) if shape.prod() > 1.5 * AREA else (1, 1)
    place = now.borders.middle / now.borders.length[:, None] / shape * counts  # in windows
    home = place.astype(int).clip(0, np.subtract(counts, 1))
    for window in np.ndindex(*counts):
        seen = np.flatnonzero((np.abs(place - window - 0.5) <= 0.5 + OVERLAP).all(axis=1))
        if (own := (home[seen] == window).all(axis=1)).any():
            yield own, seen


def _spectral_steps(now: Round, seen: np.ndarray, affinity: np.ndarray) -> np.ndarray:
    """For each of those borders, the squared step across it in each eigenvector of their graph."""
    regions, ends = np.unique(now.borders.pairs[seen].ravel(), return_inverse=True)
    a, b = ends.reshape(-1, 2).T
    outline_seen = np.bincount(ends, now.borders.length[seen].repeat(2)) / now.perimeter[regions]
    loops = now.regions.area[regions] * outline_seen / SELF_LOOP
    each = np.arange(len(regions))
    places = np.hstack([(a, b), (b, a), (each, each)])
    W = sparse.csr_array((np.hstack([affinity, affinity, loops]), places))
    found = spectrum(W, min(len(regions), MANY_VECTORS))
    # The slower a walk evens an eigenvector out, the more it counts.
    return (found.vectors[a] - found.vectors[b]) ** 2 / (1 - found.values + 1e-5)


def _group_sums(channels: np.ndarray) -> Columns:
    """For each of the GROUPS, the sum over its channels."""
    return _named(GROUPS, np.add.reduceat(channels, STARTS[:-1], axis=1))


def _named(names: Iterable[str], table: np.ndarray) -> Columns:
    return dict(zip(names, table.T, strict=True))
