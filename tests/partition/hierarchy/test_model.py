from dataclasses import replace

import numpy as np
import pytest
import skimage.data

import seglib
from seglib.course import samples
from seglib.files import berkeley
from seglib.partition.hierarchy import features, model
from seglib.scoring.dataset import summary
from seglib.scoring.thresholds import sweep_labels

CLASSIC = model.load("classic").judges


def test_the_shipped_models_are_small_plain_arrays():
    assert (
        sum(array.nbytes for judge in CLASSIC for array in (judge.feature, judge.threshold, judge.leaf))
        < 500_000
    )


@pytest.mark.bsds
def test_it_beats_algorithm_k_on_val_photos():
    cases = [(berkeley.image(name), berkeley.truths(name)) for name in berkeley.names("val")[::10]]
    ours = summary(
        [sweep_labels([seglib.hierarchy(image).cut(level=0.35)], truths) for image, truths in cases]
    )
    k = summary(
        [sweep_labels([seglib.kruskal(image, scale=500, min_size=500)], truths) for image, truths in cases]
    )
    assert ours["ODS"] > max(k["ODS"] + 0.05, 0.68)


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


@pytest.fixture(scope="module")
def stages():
    return seglib.HierarchyStages(samples.photo("coffee", (90, 120)))


def test_the_shipped_model_was_fitted_with_every_feature(stages):
    for judge, now in zip(CLASSIC, stages.rounds):
        assert set(judge.columns) == set(features.features(now)), "refit: see docs/reproducing.md"


def test_the_order_of_the_blocks_does_not_matter(stages):
    judge, now = CLASSIC[1], stages.rounds[1]
    assert np.array_equal(judge.predict(features.features(now, reversed(features.BLOCKS))), judge(now))


def test_too_few_columns_are_refused(stages):
    five = dict(list(features.features(stages.first_round).items())[:5])
    with pytest.raises(ValueError, match="refit"):
        CLASSIC[0].predict(five)


def test_predict_equals_walking_each_tree_by_hand(stages):
    judge = CLASSIC[0]
    columns = judge.features(stages.first_round)
    for row in (0, 70, -1):
        total = 0
        for feature, threshold, leaf in zip(judge.feature, judge.threshold, judge.leaf):
            node = 0
            while node < len(feature):
                node = 2 * node + (2 if columns[judge.columns[feature[node]]][row] > threshold[node] else 1)
            total += float(leaf[node - len(feature)])
        assert judge.predict(columns)[row] == pytest.approx(np.clip(total, 0, 1))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda arrays: arrays.pop("1/columns"), "does not name its columns"),
        (lambda arrays: arrays["2/columns"].put(3, "shade: inside"), "'shade', which is gone"),
        (lambda arrays: arrays["3/feature"].put(0, 167), "under its 167 columns"),
        (lambda arrays: arrays.update({"4/leaf": arrays["4/leaf"][:, 1:]}), "complete trees"),
    ],
)
def test_a_model_is_checked_on_loading(tmp_path, spoil, message):
    model.load("classic").save(tmp_path / "a.npz")
    assert np.array_equal(model.load(tmp_path / "a.npz").judges[3].leaf, CLASSIC[3].leaf)
    arrays = dict(np.load(tmp_path / "a.npz"))
    spoil(arrays)
    np.savez(tmp_path / "b.npz", **arrays)
    with pytest.raises(ValueError, match=message):
        model.load(tmp_path / "b.npz")


def test_a_saved_model_is_used_by_its_path(tmp_path):
    image = samples.photo("coffee", (60, 80))
    model.Model([replace(judge, leaf=judge.leaf * 0) for judge in CLASSIC]).save(tmp_path / "blind.npz")
    assert not seglib.hierarchy(image, model=tmp_path / "blind.npz").levels.any()
    assert seglib.hierarchy(image).levels.any()
    with pytest.raises(ValueError, match="'classic', 'deep' or a .npz"):
        seglib.hierarchy(image, model="best")
