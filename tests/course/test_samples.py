import numpy as np
import pytest

from seglib.course import samples


@pytest.mark.parametrize("image", [samples.mosaic((1100, 1300)), samples.photo("chelsea", (700, 1000))])
def test_a_large_sample_holds_no_copies_mirrored_or_not(image):
    # A pixel and the sum of its four neighbours are the same in any mirror image.
    values = image.astype(np.int64) @ (1, 2**10, 2**20)
    ring = values[:-2, 1:-1] + values[2:, 1:-1] + values[1:-1, :-2] + values[1:-1, 2:]
    signatures = ring << 30 | values[1:-1, 1:-1]
    assert len(np.unique(signatures)) > 0.85 * signatures.size
