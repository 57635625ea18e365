"""One reading of any array as 8-bit grey levels, so that `scale` always means the same."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

MAX_PIXELS = 500_000_000
WHITES = (1, 255, 4095, 65535)
LEAST_FILLED = 1 / 16  # data that fill less of a standard range than this were not made for it
OVERSHOOT = 1.25  # resampling takes floats a little past their white
STEPS = 4096  # to a grey level. With its 8 bits that makes 20, which a float32 holds exactly

Window = tuple[slice, ...]
ChannelAxis = int | None | Literal["auto"]
ValueRange = tuple[float, float] | None


@dataclass(frozen=True)
class Pixels:
    """A checked view of the user's array. Nothing is converted until `levels` asks for it."""

    data: np.ndarray  # channels first
    mask: np.ndarray | None
    black: float
    white: float

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape[1:]

    @property
    def whole(self) -> Window:
        return tuple([slice(0, n) for n in self.shape])

    def plane(self, channel: int) -> np.ndarray:
        """The grey levels of one channel."""
        return self.levels(channels=slice(channel, channel + 1))[0]

    def levels(self, window: Window = (), channels: slice = slice(None)) -> np.ndarray:
        """A new float32 array of (channels, ...) grey levels, 0 outside the mask."""
        values = self.data[(channels, *window)]
        if values.dtype == np.uint8 and (self.black, self.white) == (0, 255):
            levels = values.astype(np.float32, order="C")
            return levels if self.mask is None else np.multiply(levels, self.mask[window], out=levels)
        levels = np.zeros_like(values, float, "C")
        visible = True if self.mask is None else self.mask[window]
        np.subtract(values, self.black, out=levels, where=visible, dtype=float)
        levels *= 255 / (self.white - self.black)
        return snap(levels).astype(np.float32)


def snap(levels: np.ndarray) -> np.ndarray:
    """Round in place to one of the STEPS, which removes the noise of conversion."""
    levels *= STEPS
    np.rint(levels, out=levels)
    levels /= STEPS
    return levels


def white_level(low: float, high: float, is_float: bool) -> float:
    """The span of values that counts as 255 grey levels, for data other than uint8.

    The data's reach runs from its least to its greatest value, zero included. White is the first of 1, 255,
    4095 and 65535 that holds the reach and is filled to more than a sixteenth; otherwise it is the reach
    itself. Floats may overshoot by a quarter, as they do after resampling.
    """
    reach = max(high, 0) - min(low, 0)
    slack = OVERSHOOT if is_float else 1
    for white in WHITES:
        if white * LEAST_FILLED < reach <= white * slack:
            return white
    return reach or 1


def read(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    channel_axis: ChannelAxis = "auto",
    value_range: ValueRange = None,
) -> Pixels:
    """Check an image and settle its channels, mask and white level. `seglib.kruskal` explains the options."""
    array = np.asarray(image)
    if array.dtype.kind not in "buif":
        hint = "; read a file with seglib.load_image" if array.ndim == 0 else ""
        raise TypeError(f"the image must be an array of real numbers, not of {array.dtype}{hint}")
    if array.size == 0:
        raise ValueError(f"the image is empty: its shape is {array.shape}")
    data = _channels_first(array, channel_axis)
    if data[0].size > MAX_PIXELS:
        raise ValueError(f"the image has {data[0].size:,} pixels; the limit is {MAX_PIXELS:,}, so crop it")
    mask = _checked_mask(mask, data.shape[1:])
    if hasattr(image, "mask") and np.ma.is_masked(image):  # spares plain arrays the import of numpy.ma
        hidden = _channels_first(np.ma.getmaskarray(np.asanyarray(image)), channel_axis)
        visible = ~reduce(np.logical_or, hidden)
        mask = visible if mask is None else mask & visible
    return Pixels(data, mask, *_black_and_white(data, mask, value_range))


def _channels_first(array: np.ndarray, axis: ChannelAxis) -> np.ndarray:
    if axis == "auto":
        if array.ndim > 2 and array.shape[-1] not in (1, 3, 4):
            raise ValueError(
                f"an array of shape {array.shape} could be a volume or have channels: "
                "pass channel_axis=None for a volume, or name the axis, as in channel_axis=-1"
            )
        axis = -1 if array.ndim > 2 else None
    if axis is not None and axis not in range(-array.ndim, array.ndim):
        raise ValueError(f"channel_axis={axis!r} is not an axis of an array of shape {array.shape}")
    data = array[None] if axis is None else np.rollaxis(array, int(axis))
    if data.ndim not in (3, 4):
        raise ValueError(
            f"an image needs 2 or 3 spatial axes, but shape {array.shape} with channel_axis={axis} "
            f"leaves {data.ndim - 1}"
        )
    return data


def _checked_mask(mask: ArrayLike | None, shape: tuple[int, ...]) -> np.ndarray | None:
    if mask is None:
        return None
    mask = np.asarray(mask, dtype=bool)
    if mask.shape != shape:
        raise ValueError(f"the mask has shape {mask.shape}, but the image's pixels have shape {shape}")
    return None if mask.all() else mask


def _black_and_white(
    data: np.ndarray, mask: np.ndarray | None, value_range: ValueRange
) -> tuple[float, float]:
    is_float = data.dtype.kind == "f"
    low, high = 0.0, 255.0
    if is_float or (data.dtype != np.uint8 and value_range is None):
        where = True if mask is None else mask
        low = float(data.min(where=where, initial=0))
        high = float(data.max(where=where, initial=0))
        if not np.isfinite(high - low):
            raise ValueError("the image holds NaN or infinity; leave those pixels out with mask=")
    if value_range is None:
        return low, low + white_level(low, high, is_float)
    if np.shape(value_range) != (2,) or not 0 < float(value_range[1]) - float(value_range[0]) < np.inf:
        raise ValueError(f"value_range must be (black, white) with black < white, not {value_range!r}")
    black, white = map(float, value_range)
    if is_float and max(high - black, white - low) > 1e12 * (white - black):
        raise ValueError("the image has values far outside value_range; leave them out with mask=")
    return black, white
