"""What every reader of images shares: the limit, the error, and the last steps from a decoder to an array."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..image.pixels import MAX_PIXELS, ChannelAxis

MAX_VALUES = 8 * MAX_PIXELS  # over all channels
ORIENTATION = 0x0112  # the tag, in EXIF and in TIFF
# For each of its values: whether rows and columns swap, and which of them are then flipped.
ROWS, COLS = -3, -2
UPRIGHT = {
    2: (False, (COLS,)),
    3: (False, (ROWS, COLS)),
    4: (False, (ROWS,)),
    5: (True, ()),
    6: (True, (COLS,)),
    7: (True, (ROWS, COLS)),
    8: (True, (ROWS,)),
}
GLANCE = np.s_[::97]  # these few rows show nearly every colour photo not to be grey


class Decoded(NamedTuple):
    image: np.ndarray
    channel_axis: ChannelAxis


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Turn whatever a decoder raises into one line that names the file."""
    try:
        yield
    except Exception as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise ValueError(f"cannot read {path}: {cause}") from error


def check_size(pixels: int, channels: int = 1) -> None:
    if pixels > MAX_PIXELS or pixels * channels > MAX_VALUES:
        raise ValueError(
            f"its {pixels:,} pixels of {channels} channel(s) are over the limit of {MAX_PIXELS:,} pixels"
        )


def tidy(array: np.ndarray, has_alpha: bool, orientation: int) -> Decoded:
    """Turn a (..., rows, cols, channels) array upright, make alpha a mask, and make grey one channel."""
    swap, flips = UPRIGHT.get(orientation, (False, ()))
    array = np.flip(array.swapaxes(ROWS, COLS) if swap else array, flips)
    hidden = np.zeros((1,) * array.ndim, bool)
    if has_alpha:
        array, hidden = array[..., :-1], array[..., -1:] == 0
    if array.shape[-1] == 3 and _is_grey(array[GLANCE], hidden[GLANCE]) and _is_grey(array, hidden):
        array = array[..., :1]
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    if hidden.any():
        array = np.ma.masked_array(array, hidden.repeat(array.shape[-1], -1))
    return Decoded(array[..., 0], None) if array.shape[-1] == 1 else Decoded(array, -1)


def _is_grey(array: np.ndarray, hidden: np.ndarray) -> bool:
    red, green, blue = np.moveaxis(array, -1, 0)
    return bool(np.all((red == green) & (red == blue) | hidden[..., 0]))
