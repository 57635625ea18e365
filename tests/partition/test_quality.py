"""The hierarchy's quality, on collages of the bundled photos, whose true regions are known."""

import numpy as np
import skimage.data

import seglib
from seglib.course import samples


def collage(seed):
    textures = [np.dstack([getattr(skimage.data, name)()] * 3) for name in ("grass", "gravel", "brick")]
    photos = [getattr(skimage.data, n)() for n in ("immunohistochemistry", "hubble_deep_field", "chelsea")]
    patches = [image[:200, :300] for image in textures + photos] + [skimage.data.retina()[300:500, 500:800]]
    truth = samples.scene(seed, (200, 300), 5)[1]
    order = np.random.default_rng(seed).permutation(len(patches))
    return np.choose(order[truth - 1][..., None], patches), truth


def test_quality_on_collages_has_not_dropped():
    cases = map(collage, range(6))
    scores = [seglib.score(seglib.hierarchy(image).cut(level=0.35), truth) for image, truth in cases]
    assert np.mean([one.f for one in scores]) > 0.56
    assert np.mean([one.covering for one in scores]) > 0.75
