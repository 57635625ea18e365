import base64
import html
import io

import numpy as np
import pytest
import skimage
from PIL import Image

import seglib
from seglib import explore
from seglib.course import samples
from seglib.picture.views import render

IMAGE = samples.photo("coffee", (60, 80))


@pytest.mark.parametrize("right", ["prim1", "chunk_ncut", "hierarchy"])
def test_the_printed_call_reproduces_the_picture(right):
    explorer = explore.compare(right=right)
    explorer.controls["scale"].value = 800
    explorer.controls["view"].value = "mean colour"
    first, *calls = (
        html.unescape(explorer.frame.text).removeprefix("<pre>").removesuffix("</pre>").splitlines()
    )
    names = {"seglib": seglib, "skimage": skimage}
    exec(first, names)
    for call, (_, picture) in zip(calls, explorer.frame.panels, strict=True):
        assert np.array_equal(eval(call, names).images[0].get_array(), picture)


def test_only_what_a_control_affects_is_recomputed():
    explorer = explore.inside_the_cut(IMAGE)
    before = [picture for _, picture in explorer.frame.panels]
    explorer.controls["n_segments"].value = 3
    after = [picture for _, picture in explorer.frame.panels]
    assert [a is b for a, b in zip(before, after)] == [True, True, True, False]
    assert np.array_equal(after[3], render(IMAGE, seglib.chunk_ncut(IMAGE, n_segments=3)))


def test_an_error_is_shown_and_raised_and_then_clears():
    explorer = explore.click_to_grow(IMAGE)
    with pytest.raises(ValueError, match="outside"):
        explorer.click(500, 0)
    assert "outside the image" in explorer.error.value
    explorer.click(5, 6)
    assert explorer.error.value == ""
    assert explorer.frame.panels[0][0].startswith(f"{seglib.grow(IMAGE, (5, 6)).sum():,} pixels")


@pytest.mark.parametrize(
    "make", [explore.compare, explore.why, explore.click_to_grow, explore.inside_the_cut, explore.levels]
)
def test_headless_it_is_a_picture_even_of_a_masked_image(make):

    hidden = np.broadcast_to((np.arange(80) > 30)[:, None], IMAGE.shape)
    data, _ = make(np.ma.masked_array(IMAGE, hidden))._repr_mimebundle_()
    assert np.asarray(Image.open(io.BytesIO(base64.b64decode(data["image/png"])))).std() > 20
