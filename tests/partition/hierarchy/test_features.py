import inspect
import textwrap
from dataclasses import replace

import numpy as np
import pytest

import seglib
from seglib.course import samples
from seglib.partition.hierarchy import features

STAGES = seglib.HierarchyStages(samples.photo("coffee", (200, 260)))


def test_three_flat_blocks_by_hand():
    atoms = np.ones((48, 72), int)
    atoms[:, 24:], atoms[24:, 24:] = 2, 3
    stages = seglib.HierarchyStages(
        np.uint8([0, 0, 119, 119])[atoms], atoms=atoms, resolution=1, value_range=(0, 255)
    )
    found = features.features(stages.first_round)
    assert stages.first_round.borders.pairs.tolist() == [[0, 1], [0, 2], [1, 2]]
    expected = {
        "geometry: length": np.multiply([24, 24, 48], 1.2),
        "geometry: lesser area": [1152] * 3,
        "geometry: flatness": [0, 0, 1],
        "geometry: height": [11.5 / 48, 35.5 / 48, 23.5 / 48],
        "geometry: lesser share of outline": [1 / 3, 1 / 3, 2 / 3],
        "geometry: greater share of outline": [1 / 2, 1 / 2, 2 / 3],
        "region_differences: mean L": [50, 50, 0],  # grey 119 has half the lightness of white
        "region_differences: L": [np.sqrt(2), np.sqrt(2), 0],  # histograms with no bin in common
        "region_differences: chroma": [0, 0, 0],
        "region_kinds: lesser mean L": [0, 0, 50],
        "region_kinds: greater L purity": [1, 1, 0.5],
    }
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, abs=0.05), name
    for name in ("gradients: fine", "gradients: light with", "half_discs: L difference at 2"):
        assert min(found[name][:2]) > 10 * found[name][2], name
    assert (found["gradients: light with"][:2] > 10 * found["gradients: light against"][:2]).all()


@pytest.mark.parametrize("number", [0, 2])
def test_every_column_is_finite_and_ignores_which_region_comes_first(number):
    now = STAGES.rounds[number]
    swapped = features.features(replace(now, borders=now.borders._replace(pairs=now.borders.pairs[:, ::-1])))
    for name, values in features.features(now).items():
        assert values.shape == (len(now.borders.pairs),) and np.isfinite(values).all(), name
        assert np.allclose(values, swapped[name], rtol=1e-3, atol=1e-4), name


def test_only_a_closed_border_parts_the_eigenvectors():
    rows, cols = np.indices((60, 60)) // 10
    first = seglib.HierarchyStages(np.zeros((60, 60)), atoms=6 * rows + cols).first_round
    a, b = first.borders.pairs.T
    closed, lone = (a % 6 == 2) & (b % 6 == 3), (a == 12) & (b == 13)
    distance = features.spectral(first.advance(0.9 * (closed | lone)))["few"]
    assert distance[closed].min() > 10 * distance[~closed].max()


def test_the_docstrings_block_works_and_leaves_the_fitted_model_alone(monkeypatch):
    monkeypatch.setattr(features, "BLOCKS", dict(features.BLOCKS))
    example = textwrap.dedent(inspect.getdoc(features).split("\n\n")[2])
    exec(example, dict(vars(features)))
    found = features.features(STAGES.rounds[1])
    assert np.allclose(found["shade: lesser inside"], found["region_kinds: lesser mean L"], atol=0.01)
    assert np.array_equal(STAGES.rounds_of(STAGES.judges)[-1].strength, STAGES.rounds[-1].strength)
