"""Image files as people save them."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError, WebPImagePlugin

from .decoded import ORIENTATION, Decoded, check_size, naming, tidy

SUFFIXES = {
    f".{end}"
    for end in ("png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "webp", "npy", "pbm", "pgm", "ppm", "pnm")
}
# Pillow has loaded the first four by itself. Asked for one that it has not, it loads all that it has.
PILLOW_FORMATS = ("PNG", "JPEG", "BMP", "PPM", WebPImagePlugin.WebPImageFile.format)
_PILLOW_LIMIT = threading.Lock()


def load_image(path: str | Path) -> np.ndarray:
    """Read an image file, upright and at its full bit depth.

    Parameters
    ----------
    path : str or Path
        A PNG, JPEG, TIFF, BMP, WebP, PNM or .npy file, whatever its suffix.

    Returns
    -------
    image : array
        (rows, cols) if grey and (rows, cols, channels) if not; the pages of a TIFF are stacked in front. If
        some pixels are fully transparent it is a masked array, which every method honours.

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
    return open_image(path).image


def open_image(path: str | Path, palette: bool = True) -> Decoded:
    """The image and its `channel_axis`. Without `palette`, a palette image gives its indices."""
    with naming(path), open(path, "rb") as file:
        if image := _open_with_pillow(file):
            return _read_with_pillow(image, file, palette)
        file.seek(0)
        if file.read(np.lib.format.MAGIC_LEN).startswith(np.lib.format.MAGIC_PREFIX):
            return _read_npy(path)
        from .tiff import open_tiff, read_tiff

        file.seek(0)
        if tiff := open_tiff(file):
            return read_tiff(tiff, palette)
        raise ValueError(
            "it is not a PNG, JPEG, TIFF, BMP, WebP, PNM or .npy image, or its header is damaged"
        )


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


def _read_with_pillow(image: ImageFile.ImageFile, file: BinaryIO, palette: bool) -> Decoded:
    # The further frames of a phone's JPEG, an "MPO", are previews and depth maps.
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise ValueError("it is an animation; save its frames as a multi-page TIFF")
    layout = image.tile[0].args if image.tile else None
    file.seek(0)
    if image.format == "PNG" and ";16" in str(layout):  # Pillow keeps only 8 bits of each colour channel
        import imagecodecs

        array = imagecodecs.png_decode(file.read())
    elif image.format == "PPM" and _is_rescaled(image.mode, layout, palette):
        import netpbmfile

        array = netpbmfile.imread(file)
    elif image.mode in ("I", "F") or (image.mode == "P" and not palette):
        array = np.array(image)
    else:
        mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
        if image.has_transparency_data:
            mode += "A"
        array = np.array(image if image.mode == mode else image.convert(mode))
    array = np.atleast_3d(array)
    return tidy(array, array.shape[-1] in (2, 4), image.getexif().get(ORIENTATION, 1))


def _is_rescaled(mode: str, layout: object, palette: bool) -> bool:
    """Would Pillow spoil a PNM's values? It fits them to 8 or 16 bits, which suits a dim picture alone."""
    if mode == "I":
        return True
    if not isinstance(layout, tuple):
        return False
    greatest = layout[-1]
    return greatest > 255 if palette else greatest > 0


def _read_npy(path: str | Path) -> Decoded:
    array = np.load(path, mmap_mode="r")
    channels = array.shape[-1] if array.ndim > 2 and array.shape[-1] in (3, 4) else 1
    check_size(array.size // channels)
    return Decoded(np.array(array), "auto")
