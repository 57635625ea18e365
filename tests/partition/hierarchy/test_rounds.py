import numpy as np
import pytest

import seglib
from seglib.course import samples

SHAPE = (321, 481)


@pytest.fixture(scope="module", params=["plain", "masked"])
def stages(request):
    mask = np.hypot(*(np.indices(SHAPE) - 220)) < 215 if request.param == "masked" else None
    return seglib.HierarchyStages(samples.photo("coffee", SHAPE), mask=mask)


def test_merged_regions_are_as_if_measured_afresh(stages):
    now = stages.rounds[2]
    assert len(now.regions.area) < len(stages.first_round.regions.area)
    labels = np.insert(now.region_of_atom + 1, 0, 0)[stages.atoms]
    again = seglib.HierarchyStages(samples.photo("coffee", SHAPE), atoms=labels, mask=labels > 0).first_round
    assert np.array_equal(again.borders.pairs, now.borders.pairs)
    assert np.allclose(again.regions.channels, now.regions.channels, rtol=1e-3, atol=0.1)


def test_any_plane_is_averaged_within_regions_and_along_borders(stages):
    now = stages.rounds[2]
    number = np.insert(now.region_of_atom, 0, -1)[stages.atoms][stages.working_copy.box].astype(float)
    assert np.allclose(now.within(number), np.arange(len(now.regions.area)))
    assert np.allclose(now.along(number), now.borders.pairs.mean(axis=1), rtol=1e-5)
    for average in (now.within, now.along):
        with pytest.raises(ValueError, match="shape"):
            average(number.repeat(2, axis=0))


def test_a_sure_border_is_never_merged_away_and_a_merged_one_keeps_its_last_opinion(stages):
    def always(value):
        return lambda now: np.full(len(now.borders.pairs), value)

    assert len(stages.rounds_of([always(0.5)] * 3)[-1].regions.area) == stages.atoms.max()
    _, second, last = stages.rounds_of([always(0.1), always(0.3)])
    assert (len(second.regions.area), len(last.regions.area)) == (700, 320)
    assert np.allclose(last.strength, np.where(second.border_of_atoms < 0, 0.1, 0.3))
