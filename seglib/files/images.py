"""Image files as people save them."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError, WebPImagePlugin

from ..image.arrays import pillow_colours, pillow_orientation, tidy, without_alpha
from .damage import check_jpeg, check_png
from .decoded import Decoded, check_size, naming

JPEGS = {".jpg", ".jpeg", ".jfif"}
HEICS = {".heic", ".heif"}
SUFFIXES = JPEGS | HEICS | {".png", ".tif", ".tiff", ".bmp", ".webp", ".npy", ".pbm", ".pgm", ".ppm", ".pnm"}
# Pillow has loaded the first four by itself. Asked for one that it has not, it loads all that it has.
PILLOW_FORMATS = ("PNG", "JPEG", "BMP", "PPM", WebPImagePlugin.WebPImageFile.format)
STRETCHED = {"1": 255, "1;I": 255, "L;2": 85, "L;4": 17}  # what Pillow multiplies a few bits by
_PILLOW_LIMIT = threading.Lock()


def load_image(path: str | Path) -> np.ndarray:
    """Read an image file, upright and at its full bit depth.

    Parameters
    ----------
    path : str or Path
        A PNG, JPEG, HEIC, TIFF, BMP, WebP, PNM or .npy file, whatever its suffix.

    Returns
    -------
    image : array
        (rows, cols) if grey and (rows, cols, channels) if not; the pages of a TIFF are stacked in front. If
        some pixels are fully transparent or hold no data it is a masked array, which every method honours.
        A stack, or an image of many bands, needs no `channel_axis`.

    References
    ----------
    docs/files.md, "What is read".

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Image.new("RGB", (6, 4), "red").save(f"{folder}/red.png")
    ...     load_image(f"{folder}/red.png").shape
    (4, 6, 3)
    """
    return open_image(path).remembering()


def open_image(path: str | Path, stored: bool = False, pages: bool = False) -> Decoded:
    """With `stored`, the values are those in the file, whatever palette or table it has for showing them.

    tifffile writes a stack of 3 or 4 planes as if they were colours. With `pages`, they are a stack again.
    """
    with naming(path), open(path, "rb") as file:
        start = file.read(np.lib.format.MAGIC_LEN)
        if start.startswith(np.lib.format.MAGIC_PREFIX):
            return _read_npy(path)
        if start[4:] == b"ftyp":
            return _read_heic(path)
        if image := _open_with_pillow(file):
            return _read_with_pillow(image, file, stored)
        from .tiff import open_tiff, read_tiff

        if tiff := open_tiff(path):
            return read_tiff(tiff, stored, pages)
        raise ValueError(
            "it is not a PNG, JPEG, HEIC, TIFF, BMP, WebP, PNM or .npy image, or its header is damaged"
        )


def read_mask(path: str | Path) -> np.ndarray:
    """True where a file's stored value is not 0. Lossy files ring, so there it must be over half the most."""
    image, axis, lossy, _ = open_image(path, stored=True, pages=True)
    values = np.nan_to_num(np.ma.filled(image, 0))
    inside = values > values.max() / 2 if lossy else values != 0
    return np.asarray(inside.any(axis=-1)) if axis == -1 else inside


def _open_with_pillow(file: BinaryIO) -> ImageFile.ImageFile | None:
    """Read the header. Pillow's limit, a global, is below what some cameras make, so ours stands in."""
    with _PILLOW_LIMIT, suppress(UnidentifiedImageError):
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            image = Image.open(file, formats=PILLOW_FORMATS)
        finally:
            Image.MAX_IMAGE_PIXELS = limit
        check_size(image.width * image.height)
        return image
    return None


def _read_with_pillow(image: ImageFile.ImageFile, file: BinaryIO, stored: bool) -> Decoded:
    # The further frames of a phone's JPEG, an "MPO", are previews and depth maps.
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise ValueError("it is an animation; save its frames as a multi-page TIFF")
    layout = image.tile[0].args if image.tile else None
    file.seek(0)
    data = file.read()
    file.seek(0)
    if image.format == "PNG" and ";16" in str(layout):  # Pillow keeps only 8 bits of each colour channel
        import imagecodecs

        array = imagecodecs.png_decode(data)
    elif image.format == "PPM" and _is_rescaled(image.mode, layout, stored):
        import netpbmfile

        array = netpbmfile.imread(file)
    elif image.mode == "P" and stored:
        array = np.array(image)
    else:
        array = pillow_colours(image)
        if stored and str(layout) in STRETCHED:
            array[..., 0] //= STRETCHED[str(layout)]

    is_jpeg = image.format in ("JPEG", "MPO")
    if is_jpeg:
        check_jpeg(data, array)
    if image.format == "PNG":
        check_png(data, image)
    lossy = is_jpeg or (image.format == "WEBP" and b"VP8 " in data and b"VP8L" not in data)
    return Decoded.of(tidy(*without_alpha(np.atleast_3d(array)), pillow_orientation(image)), lossy)


def _is_rescaled(mode: str, layout: object, stored: bool) -> bool:
    """Would Pillow spoil a PNM's values? It fits them to 8 or 16 bits, which suits a dim picture alone."""
    if mode == "I":
        return True
    if not isinstance(layout, tuple):
        return False
    greatest = layout[-1]
    return greatest > 0 if stored else greatest > 255


def _read_npy(path: str | Path) -> Decoded:
    array = np.load(path, mmap_mode="r")
    # If it has bands, they are on the shortest axis.
    bands = min(array.shape) if array.ndim > 2 and array.size else 1
    check_size(array.size // bands, bands)
    return Decoded(np.array(array), "auto")


def _read_heic(path: str | Path) -> Decoded:
    import pillow_heif

    photo = pillow_heif.open_heif(path, convert_hdr_to_8bit=False)  # its main picture, already upright
    check_size(photo.size[0] * photo.size[1])
    return Decoded.of(tidy(*without_alpha(np.atleast_3d(np.array(photo)))), lossy=True)
