import io
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import seglib
from seglib.course import samples
from seglib.picture.views import render

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("lab")]
lab = runpy.run_path(str(Path(__file__).with_name("lab.py")))
nudge, IMAGE = lab["nudge"], samples.photo("coffee", (321, 481))
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with lab["running_lab"](tmp_path_factory.mktemp("lab")) as page:
        yield page


def shown(box, index=0):
    """The pixels of the picture that the browser holds."""
    fetch = "async image => [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())]"
    return np.asarray(Image.open(io.BytesIO(bytes(box.locator("img").nth(index).evaluate(fetch)))), float)


def assert_shows(box, expected, index=0):
    assert (np.abs(shown(box, index) - expected).max(axis=-1) > 50).mean() < 0.002


def click(box, row, col):

    image = box.locator("img").first
    size, before = image.bounding_box(), image.get_attribute("src")
    image.click(position={"x": (col + 0.5) * size["width"] / 481, "y": (row + 0.5) * size["height"] / 321})
    expect(image).not_to_have_attribute("src", before)


def test_step_through(page):
    box = page.locator(".seglib-steps")
    first = shown(box)
    nudge(page, "steps", "step")
    assert not np.array_equal(first, shown(box))
    for button, step in [("Forward", 3), ("Back", 2), ("Back", 1)]:
        box.get_by_role("button", name=button).click()
        expect(box).to_contain_text(f"P2: step {step} of")
    assert np.array_equal(first, shown(box))
    box.locator(".widget-play button").first.click()
    expect(box).not_to_contain_text("P2: step 1 of")
    box.locator(".widget-play button").nth(1).click()


def test_compare_and_upload(page, tmp_path):
    box = page.locator(".seglib-compare")
    nudge(page, "compare", "scale")
    expect(box).to_contain_text("seglib.prim2(image, scale=400")
    assert_shows(box, render(IMAGE, seglib.kruskal(IMAGE, scale=400)))
    assert_shows(box, render(IMAGE, seglib.prim2(IMAGE, scale=400)), 1)
    mine = samples.photo("chelsea", (100, 150))
    Image.fromarray(mine).save(tmp_path / "mine.png")
    (tmp_path / "broken.png").write_text("no image")
    for name, text in [("broken.png", "it is not a PNG"), ("mine.png", "load_image('mine.png')")]:
        with page.expect_file_chooser() as chooser:
            box.locator(".widget-upload").click()
        chooser.value.set_files(tmp_path / name)
        expect(box).to_contain_text(text)
    assert_shows(box, render(mine, seglib.kruskal(mine, scale=400)))


def test_click_to_grow(page):
    box = page.locator(".seglib-grow")
    click(box, 250, 130)
    expect(box).to_contain_text(re.compile(r"grown from \((249|25[01]), (129|13[01])\)"))
    seed = tuple(map(int, re.search(r"from \((\d+), (\d+)", box.inner_text()).groups()))
    nudge(page, "grow", "scale", patience=3000)
    expect(box).to_contain_text("scale=400")
    assert_shows(box, render(IMAGE, seglib.grow(IMAGE, seed, scale=400)))


def test_why(page):
    box = page.locator(".seglib-why")
    expect(box).to_contain_text(": apart")
    click(box, 100, 225)
    click(box, 102, 235)
    expect(box).to_contain_text("first joined them")
    nudge(page, "why", "scale", patience=3000)
    expect(box).to_contain_text("+ 400/")


def test_inside_the_cut(page):
    box = page.locator(".seglib-cut")
    before = [shown(box, i) for i in range(4)]
    click(box, 100, 225)
    nudge(page, "cut", "eigenvector")
    nudge(page, "cut", "n_segments")
    assert not any(np.array_equal(before[i], shown(box, i)) for i in range(4))
    assert_shows(box, render(IMAGE, seglib.chunk_ncut(IMAGE, n_segments=9)), 3)


def test_levels(page):
    box = page.locator(".seglib-levels")
    for _ in range(4):
        nudge(page, "levels", "level", "ArrowLeft", patience=3000)
    expect(box).to_contain_text("level=0.25)")
    assert_shows(box, render(IMAGE, seglib.hierarchy(IMAGE).cut(level=0.25)), 1)
