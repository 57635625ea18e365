"""Which values count as black and white, when the user does not say.

The rule is continuous in gain and offset, so a little more of either never changes a picture much.
"""

import math

import numpy as np

from .sampling import spread_evenly

SAMPLE = 2**14  # pixels that are looked at
TAIL = 0.5  # percent of them at each end that may be hot, dead or otherwise wild
GAP = 4  # one value that lies this many spans beyond all others is a filling, however many pixels have it
STANDARD_SPANS = (1, 255, 65535)  # those of an 8-bit picture's plain copies
# The share of its range that a picture fills. Nearly all of Berkeley's train photos are ORDINARY or more.
ORDINARY, TYPICAL = 0.6, 0.85
TOO_DIM, TOO_BRIGHT = 0.4, 1.5  # beyond these, the data were not made for that range
GRAINS = 16  # the span is at least this many steps of noise, so an empty background is not stretched
FEW = 100  # values, too few to tell noise from a pattern
UNLIKE = 8  # a band whose span is this many times less than that of all bands has its own unit or offset

Level = float | tuple[float, ...]  # one for all bands, or one for each
Bounds = tuple[float, float]


def black_and_white(
    data: np.ndarray, mask: np.ndarray | None, spans: Bounds | None = None
) -> tuple[Level, Level]:
    """Of (channels, ...) data that are finite wherever `mask` is true. `spans` bounds their distance."""
    here, beside = _sample(data, mask)
    if not here.size:
        return 0.0, 255.0
    if spans is None and _are_unlike(here):
        black, white = zip(*(_range(*band, mask, (0, math.inf)) for band in zip(data[:, None], here, beside)))
        return black, white
    return _range(data, here, beside, mask, spans or (0, math.inf))


def _are_unlike(bands: np.ndarray) -> bool:
    """Red, green and blue share a unit, so they must also lie apart."""
    if len(bands) == 1 or bands.shape[1] <= FEW:
        return False
    low, high = np.transpose([_tails(band, TAIL) for band in np.sort(bands)])
    is_narrow = (low < high) & (UNLIKE * (high - low) < high.max() - low.min())
    return bool(is_narrow.any() and (len(bands) != 3 or low.max() > high.min()))


def _range(
    data: np.ndarray, here: np.ndarray, beside: np.ndarray, mask: np.ndarray | None, spans: Bounds
) -> Bounds:
    noise = GRAINS * float(np.median(np.abs(here - beside))) if here.size > FEW else 0
    low, high = _tails(_without_filling(np.sort(here, axis=None), noise), TAIL)
    if low == high:  # nearly all is background, so the few other pixels are the picture
        others = data[(data != low) & (True if mask is None else mask)]
        if others.size:
            least, greatest = _tails(np.sort(others), 10 * TAIL)
            low, high = min(low, least), max(high, greatest)
    span = _span(high - low, min(max(noise, spans[0]), spans[1]))
    if low == high:  # a blank picture has only its shade to keep
        span = next((standard for standard in STANDARD_SPANS if abs(low) <= standard), abs(low))
    black = min(max(0.0, high - span), low)  # as near to 0 as leaves the picture inside
    return black, black + span


def _tails(ordered: np.ndarray, percent: float) -> Bounds:
    """The least and the greatest, once that share is dropped at each end."""
    cut = int(ordered.size * percent / 100)
    return float(ordered[cut]), float(ordered[-1 - cut])


def _without_filling(ordered: np.ndarray, noise: float) -> np.ndarray:
    """Less a no-data value or a saturated blot, if what is left is a picture and not mere noise."""
    for extreme in ordered[[0, -1]]:
        rest = ordered[ordered != extreme]
        if rest.size > FEW:
            low, high = _tails(rest, TAIL)
            is_far = max(low - extreme, extreme - high) > GAP * (high - low)
            if is_far and high - low > noise > 0:
                ordered = rest
    return ordered


def _span(filled: float, least: float) -> float:
    """A standard span if the data fill it as a picture would. Otherwise they are given a TYPICAL share."""
    own = max(filled / TYPICAL, least)
    for standard in STANDARD_SPANS:
        share = filled / standard
        if ORDINARY <= share <= 1:
            return standard
        if TOO_DIM < share < TOO_BRIGHT:  # pass gradually from the one rule to the other
            shares = (filled / own, ORDINARY, 1, filled / own)
            return filled / float(np.interp(share, (TOO_DIM, ORDINARY, 1, TOO_BRIGHT), shares))
    return own


def _sample(data: np.ndarray, mask: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The values of some visible pixels, and of the visible pixel before each."""
    visible = None if mask is None else np.flatnonzero(mask)
    count = data[0].size if visible is None else len(visible)
    chosen = np.arange(count) if count <= SAMPLE else spread_evenly(SAMPLE, count)
    pairs = np.array([chosen, np.maximum(chosen - 1, 0)])
    places = np.unravel_index(pairs if visible is None else visible[pairs], data.shape[1:])
    values = np.array([plane[places] for plane in data], float)
    return values[:, 0], values[:, 1]
