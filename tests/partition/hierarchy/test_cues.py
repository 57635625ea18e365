import numpy as np
import pytest
from scipy import ndimage

import seglib
from seglib.course import samples
from seglib.partition.hierarchy.cues import CHANNELS, HISTOGRAMS, Cues

CUES = seglib.HierarchyStages(samples.photo("astronaut", (40, 50))).cues


def mean_channels(cues):
    rows, cols = map(np.arange, cues.shape)
    return cues.totals(np.zeros(cues.shape, np.int32), rows, cols)[0] / np.prod(cues.shape)


def test_the_gradients_equal_scipys():
    for gradient, sigma in [(CUES.fine_gradient, 1), (CUES.coarse_gradient, 2)]:
        smooth = ndimage.gaussian_filter(CUES.lab.astype(float), (0, sigma, sigma))
        slopes = sum(ndimage.correlate1d(smooth, [-1, 0, 1], axis, mode="nearest") ** 2 for axis in (1, 2))
        assert np.allclose(gradient, np.sqrt(np.tensordot([1, 2, 2], slopes, 1)), atol=1e-3)


def test_each_histogram_counts_each_pixel_once_and_the_means_are_means():
    channels = mean_channels(CUES)
    assert [channels[CHANNELS[name]].sum() for name in HISTOGRAMS] == pytest.approx([1] * 5, abs=1e-4)
    means = [channels[CHANNELS[f"mean {name}"]].item() for name in "Lab"]
    assert means == pytest.approx(CUES.lab.mean(axis=(1, 2)), rel=1e-4)


def test_a_flat_colour_is_shared_between_its_two_nearest_bins():
    channels = mean_channels(Cues(np.float32([20, 0, 500])[:, None, None] * np.ones((8, 8), np.float32)))
    assert channels[CHANNELS["L"]][2:4] == pytest.approx([0.8, 0.2], abs=1e-4)
    assert channels[CHANNELS["a"]][5:7] == pytest.approx([0.5, 0.5])
    assert channels[CHANNELS["b"]][-1] > 0.99


def test_stripes_fill_the_bins_of_their_orientation():
    stripes = np.tile(np.uint8(128 + 70 * np.sin(np.arange(48))), (48, 1))
    for image, orientation in [(stripes, 0), (stripes.T, 2)]:
        bins = mean_channels(seglib.HierarchyStages(image).cues)[CHANNELS["orientation"]]
        assert bins.reshape(4, 4)[orientation].sum() > 0.95
