import logging

import numpy as np
import pytest
import tifffile
from PIL import Image

from seglib import load_image
from seglib.course import samples
from seglib.files.images import open_image

RGB = samples.photo("astronaut", (40, 56))


GREY, DEEP = RGB[..., 0], np.random.default_rng(0).integers(0, 65536, RGB.shape, dtype=np.uint16)


def test_tiff_layouts(tmp_path):
    path, stack = tmp_path / "a.tif", np.stack([GREY, GREY[::-1], GREY // 2])
    pages = list(map(Image.fromarray, stack))
    cases = [
        (
            lambda: pages[0].save(path, save_all=True, append_images=pages[1:], compression="tiff_lzw"),
            stack,
            None,
        ),
        (lambda: [tifffile.imwrite(path, page, append=True) for page in stack], stack, None),
        (lambda: tifffile.imwrite(path, np.stack([RGB] * 2)), np.stack([RGB] * 2), -1),
        (
            lambda: tifffile.imwrite(
                path, np.moveaxis(RGB, -1, 0), photometric="rgb", planarconfig="separate"
            ),
            RGB,
            -1,
        ),
        (
            lambda: tifffile.imwrite(path, stack, imagej=True, metadata={"axes": "CYX"}),
            np.moveaxis(stack, 0, -1),
            -1,
        ),
        (lambda: tifffile.imwrite(path, 255 - GREY, photometric="miniswhite"), GREY, None),
        (lambda: tifffile.imwrite(path, np.tile(DEEP, 2)), np.tile(DEEP, 2), "auto"),
    ]
    for write, expected, axis in cases:
        path.unlink(missing_ok=True)
        write()
        assert np.array_equal(load_image(path), expected) and open_image(path)[1] == axis


def test_ycbcr_is_never_taken_for_rgb(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", RGB, compression="jpeg", compressionargs={"level": 100})
    assert np.abs(load_image(tmp_path / "a.tif") - RGB.astype(float)).mean() < 4
    Image.fromarray(RGB).convert("YCbCr").save(tmp_path / "a.tif")
    with pytest.raises(ValueError, match="YCBCR"):
        load_image(tmp_path / "a.tif")


@pytest.mark.parametrize("compression", [None, "lzw", "packbits", "zlib"])
@pytest.mark.parametrize("layout", [{"rowsperstrip": 8}, {"tile": (16, 16)}], ids=["strips", "tiles"])
@pytest.mark.parametrize("damage", ["cut off", "short strip"])
def test_missing_pixels_are_never_filled_in(tmp_path, caplog, compression, layout, damage):
    caplog.set_level(logging.CRITICAL, "tifffile")
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, DEEP, compression=compression, **layout)
    if damage == "cut off":
        path.write_bytes(path.read_bytes()[:-700])
    else:
        with tifffile.TiffFile(path, mode="r+") as tiff:
            tag = tiff.pages[0].tags["TileByteCounts" if "tile" in layout else "StripByteCounts"]
            tag.overwrite([tag.value[0] // 2, *tag.value[1:]])
    with pytest.raises(ValueError, match="cannot read"):
        load_image(path)
    assert tifffile.logger().level == logging.CRITICAL
