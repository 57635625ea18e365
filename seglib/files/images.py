"""Image files as people save them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
from PIL import BmpImagePlugin, Image, JpegImagePlugin, PngImagePlugin, PpmImagePlugin, WebPImagePlugin

from ..image.pixels import MAX_PIXELS

SUFFIXES = {
    f".{end}"
    for end in ("png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "webp", "npy", "pbm", "pgm", "ppm", "pnm")
}
LABELS = ".labels.tif"  # how the label files of `seglib segment` end
# Image.open is passed over because its limit, a global, is below what some cameras make.
PLUGINS: dict[bytes, Any] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
    **{b"P%c" % kind: PpmImagePlugin.PpmImageFile for kind in b"123456f"},
}
ORIENTATION = 0x0112
YCBCR_JPEG = (6, 7)  # the TIFF colour model and compression that the decoder itself turns into RGB
ChannelAxis = int | None | Literal["auto"]


def load_image(path: str | Path) -> np.ndarray:
    """Read a PNG, JPEG, TIFF, BMP, WebP, PNM or .npy file, upright and at its full bit depth.

    The result is (rows, cols) if grey and (rows, cols, channels) if not; the pages of a TIFF are stacked in
    front. If some pixels are fully transparent it is a masked array, which every method honours.
    """
    return open_image(path)[0]


def open_image(path: str | Path, palette: bool = True) -> tuple[np.ndarray, ChannelAxis]:
    """The image and its `channel_axis`. Without `palette`, a palette image gives its indices."""
    with naming(path), open(path, "rb") as file:
        head = file.read(8)
        file.seek(0)
        if head.startswith(b"\x93NUMPY"):
            array = np.load(path, mmap_mode="r")
            _check_size(
                array.size // (array.shape[-1] if array.ndim > 2 and array.shape[-1] in (3, 4) else 1)
            )
            return np.array(array), "auto"
        if head.startswith((b"II", b"MM")):
            return _read_tiff(file, palette)
        for magic, plugin in PLUGINS.items():
            if head.startswith(magic):
                return _read_with_pillow(plugin(file), file, palette)
        raise ValueError("it is not a PNG, JPEG, TIFF, BMP, WebP, PNM or .npy image")


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Turn whatever a decoder raises into one line that names the file."""
    try:
        yield
    except Exception as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise ValueError(f"cannot read {path}: {cause}") from error


def _check_size(pixels: int, channels: int = 1) -> None:
    if pixels > MAX_PIXELS or pixels * channels > 8 * MAX_PIXELS:
        raise ValueError(
            f"its {pixels:,} pixels of {channels} channel(s) are over the limit of {MAX_PIXELS:,} pixels"
        )


def _read_with_pillow(image: Image.Image, file: BinaryIO, palette: bool) -> tuple[np.ndarray, ChannelAxis]:
    _check_size(image.width * image.height)
    if getattr(image, "n_frames", 1) > 1:
        raise ValueError("it is an animation; save its frames as a multi-page TIFF")
    layout = image.tile[0].args if image.tile else None  # type: ignore[attr-defined]
    file.seek(0)
    # Pillow keeps only 8 bits of each colour channel, and rescales the values of a PNM.
    if image.format == "PNG" and ";16" in layout:  # type: ignore[operator]
        import imagecodecs

        array = np.atleast_3d(imagecodecs.png_decode(file.read()))
    elif image.format == "PPM" and (
        image.mode == "I" or (isinstance(layout, tuple) and layout[-1] > 255 * palette)
    ):
        import netpbmfile

        array = np.atleast_3d(netpbmfile.imread(file))
    elif image.mode in ("I", "F") or (image.mode == "P" and not palette):
        array = np.atleast_3d(np.array(image))
    else:
        mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
        mode += "A" * image.has_transparency_data
        array = np.atleast_3d(np.array(image if image.mode == mode else image.convert(mode)))
    return _tidy(array, array.shape[-1] in (2, 4), image.getexif().get(ORIENTATION, 1))


def _read_tiff(file: BinaryIO, palette: bool) -> tuple[np.ndarray, ChannelAxis]:
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        file.seek(tiff.pages.next_page_offset or 0)
        if file.read(4) != bytes(4):  # tifffile would only log this, and return the pages before the break
            raise ValueError("the TIFF is truncated")
        series = [one for one in tiff.series if not one.keyframe.is_reduced] or tiff.series
        page, axes, shape = series[0].keyframe, series[0].axes, series[0].shape
        if any((one.shape, one.dtype) != (shape, page.dtype) for one in series):
            raise ValueError("its pages differ in size or type, so they do not form a stack")
        channels = math.prod(n for n, axis in zip(shape, axes) if axis in "CS")
        _check_size(len(series) * math.prod(shape) // channels, channels)
        array = np.stack([one.asarray() for one in series])
        orientation = page.tags.valueof(ORIENTATION, 1)
        colours: Any = (
            page.colormap
            if palette and page.bitspersample <= 8 and page.photometric == tifffile.PHOTOMETRIC.PALETTE
            else None
        )
    moved = [i + 1 for i, axis in enumerate(axes) if axis in "CS"]
    array = np.moveaxis(array, moved, range(-len(moved), 0))
    *stack, rows, cols = array.shape[: array.ndim - len(moved)]
    array = array.reshape(*[n for n in stack if n > 1], rows, cols, channels)
    if array.ndim > 4:
        raise ValueError(f"it has axes {axes} of shape {shape}; save one volume or clip in each file")
    kind, white = tifffile.PHOTOMETRIC, 2**page.bitspersample - 1
    if colours is not None:
        colours = colours >> 8 if colours.max() > 255 else colours
        array = np.concatenate(
            [colours.T.astype(np.uint8)[array[..., 0].astype(np.intp)], array[..., 1:]], -1
        )
    elif page.photometric == kind.MINISWHITE and array.dtype.kind in "bu":
        array[..., 0] = white - array[..., 0]
    elif page.photometric == kind.SEPARATED:
        light = (white - array[..., :3]) * (1 - array[..., 3:4] / white)
        array = np.concatenate([light.round().astype(array.dtype), array[..., 4:]], -1)
    elif page.photometric > kind.PALETTE and (page.photometric, page.compression) != YCBCR_JPEG:
        raise ValueError(f"its colour model is {page.photometric!r}; save it as RGB or grey")
    array, axis = _tidy(array, tuple(page.extrasamples)[-1:] in ((1,), (2,)), orientation)
    # tifffile writes a (rows, cols, bands) array as many narrow pages, unless it is told what the axes are.
    return array, "auto" if axes == "QYX" and shape[2] < min(shape[:2]) else axis


def _tidy(array: np.ndarray, alpha: bool, orientation: int) -> tuple[np.ndarray, ChannelAxis]:
    """Turn a (..., rows, cols, channels) array upright, make alpha a mask, and make grey one channel."""
    if orientation in (5, 6, 7, 8):
        array = array.swapaxes(-3, -2)
    flips = {2: (-2,), 3: (-3, -2), 4: (-3,), 6: (-2,), 7: (-3, -2), 8: (-3,)}
    array = np.flip(array, flips.get(orientation, ()))
    hidden = array[..., -1:] == 0 if alpha else np.zeros((1,) * array.ndim, bool)
    array = array[..., :-1] if alpha else array
    # A few rows settle it for nearly every colour photo.
    if array.shape[-1] == 3 and all(_is_grey(array[rows], hidden[rows]) for rows in (np.s_[::97], np.s_[:])):
        array = array[..., :1]
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    if hidden.any():
        array = np.ma.masked_array(array, hidden.repeat(array.shape[-1], -1))
    return (array[..., 0], None) if array.shape[-1] == 1 else (array, -1)


def _is_grey(array: np.ndarray, hidden: np.ndarray) -> bool:
    return bool(
        (((array[..., 0] == array[..., 1]) & (array[..., 0] == array[..., 2])) | hidden[..., 0]).all()
    )
