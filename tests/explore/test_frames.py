import base64
import html
import io

import networkx as nx
import numpy as np
import pytest
import skimage
from PIL import Image

import seglib
from seglib import explore
from seglib import reference as ref
from seglib.course import samples
from seglib.explore.photos import Photo
from seglib.explore.stepping import Stepper
from seglib.picture.views import render

IMAGE = samples.photo("coffee", (60, 80))


def test_a_step_shows_its_numbers_its_queue_and_its_line():
    stepper = Stepper(samples.six_nodes())
    text = html.unescape(stepper.frame("K", 6, 5).text)
    assert "e–f: 7 > min(3 + 6/4, 2.5 + 6/2) = 4.5, so refuse" in text and "to come: b–c (9)" in text
    assert "frontier: e (4), c (9)" in stepper.frame("P2", 6, 3).text
    for algorithm in ("K", "P2", "P1"):
        for step, code, line, _ in stepper.trace(algorithm, 6):
            with open(code.co_filename, encoding="utf-8") as file:
                assert f"accepted={step.accepted}" in file.readlines()[line - 1]


def test_node_names_stay_text():
    assert "<script>" not in Stepper(nx.Graph([("<script>", 1)])).frame("P1", 6, 1).text


def test_why_names_the_step_that_the_reference_takes():
    image = samples.photo("astronaut", (14, 17))
    G = nx.from_scipy_sparse_array(seglib.pixel_graph(image))
    steps, labels = list(ref.kruskal_steps(G, scale=25)), seglib.kruskal(image, scale=25, min_size=1).ravel()
    photo, outcomes = Photo(image), set()
    for p, q in np.random.default_rng(0).permutation(len(G)).reshape(-1, 2):
        step, touching = photo.deciding_step(p, q, 25, 0.8)
        outcomes.add((step.accepted, touching))
        assert step in steps and step.accepted == (labels[p] == labels[q])
        if step.accepted:
            for count, together in enumerate((False, True), steps.index(step)):
                assert any({p, q} <= part for part in ref.partition(G, steps[:count])) == together
        elif touching:
            assert step.weight == ref.Dif(G, *(set(np.flatnonzero(labels == labels[v])) for v in (p, q)))
    assert len(outcomes) == 3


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
