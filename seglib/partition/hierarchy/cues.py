"""What is measured once for each pixel of the working copy.

The widths and ranges here and in the next files were tuned on Berkeley's train split. The fitted model
expects them, so a change calls for a new fit.
"""

from typing import NamedTuple

import numpy as np

from ...image.energy import orientation_energy
from ...image.smoothing import gaussian
from ...jit import kernel

FINE, COARSE = 1, 2  # the blurs, in pixels, under the two gradients
CHROMA_WEIGHT = 2  # a and b vary less than L does, yet mark objects better
# Filter widths for the energy. Cameras and JPEG blur colour more than they blur lightness.
LIGHT_SIGMA, COLOUR_SIGMA, ELONGATION = 1.2, 1.8, 2.5

# A patch is described by groups of channels: the bins of five histograms, and then four mean values.
HISTOGRAMS = {"L": 12, "a": 12, "b": 12, "orientation": 16, "spots": 8}
MEANS = ("mean L", "mean a", "mean b", "roughness")
GROUPS = (*HISTOGRAMS, *MEANS)
STARTS = np.cumsum([0, *HISTOGRAMS.values(), *[1] * len(MEANS)])  # each group's first channel, then the end
CHANNELS = {name: slice(STARTS[g], STARTS[g + 1]) for g, name in enumerate(GROUPS)}
N_HISTOGRAMS = len(HISTOGRAMS)
N_BINS = sum(HISTOGRAMS.values())
N_CHANNELS = N_BINS + len(MEANS)

LIGHT_STEP = 0.11  # bins for each unit of L, which runs to 100
# Most colours are dull and most spots faint, so the bins are narrow near 0 and widen beyond a knee.
COLOUR_KNEE, COLOUR_SPREAD = 9, 2.2
SPOT_GAIN, SPOT_SPREAD = 1.5, 1.2
# Each of four orientations has four grades of roughness, which is the logarithm of the energy.
GRADES = 4
GRADE_WIDTH = 1.6  # so a grade spans a factor of 3 in energy
LOWEST_GRADE = -1.6  # where the first begins, in grades: just above the energy of noise
QUIET = 0.02  # the energy of noise, which keeps the logarithm of a flat patch finite


class Cues(NamedTuple):
    """Planes of the working copy's shape, or stacks of them."""

    lab: np.ndarray  # L, a and b
    fine_gradient: np.ndarray
    coarse_gradient: np.ndarray
    light_energy: np.ndarray  # a plane for each of `energy.ANGLES`
    colour_energy: np.ndarray
    entries: np.ndarray  # (rows, cols, groups): the pixel's channel in each histogram, then its MEANS

    @classmethod
    def of(cls, lab: np.ndarray) -> "Cues":
        fine, coarse = gaussian(lab, FINE), gaussian(lab, COARSE)
        light_energy = orientation_energy(lab[:1], LIGHT_SIGMA, ELONGATION)
        colour_energy = orientation_energy(lab[1:], COLOUR_SIGMA, ELONGATION)
        entries = _entries(lab, light_energy, spots=lab[0] - fine[0])
        return cls(lab, _gradient(fine), _gradient(coarse), light_energy, colour_energy, entries)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.lab.shape[1:]

    def totals(self, labels: np.ndarray, rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
        """The channels summed over labels 0 to n. `rows` and `cols` place the labels on the working copy."""
        return _totals(self.entries, labels, int(labels.max()) + 1, rows, cols)


def _gradient(lab: np.ndarray) -> np.ndarray:
    L, a, b = map(_squared_slope, lab)
    return np.sqrt(L + CHROMA_WEIGHT * a + CHROMA_WEIGHT * b)


def _squared_slope(plane: np.ndarray) -> np.ndarray:
    padded = np.pad(plane, 1, "edge")
    down = padded[2:, 1:-1] - padded[:-2, 1:-1]
    across = padded[1:-1, 2:] - padded[1:-1, :-2]
    return down**2 + across**2


def _entries(lab: np.ndarray, light_energy: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """An entry of 3.25 in a histogram counts three quarters to channel 3, and a quarter to channel 4."""
    L, a, b = lab
    oriented = light_energy[0::2] + light_energy[1::2]
    roughness = np.log2(oriented.max(axis=0) + QUIET)
    grade = (roughness / GRADE_WIDTH - LOWEST_GRADE).clip(0, GRADES - 1)
    bins = {
        "L": L * LIGHT_STEP,
        "a": _compressed("a", a / COLOUR_KNEE, COLOUR_SPREAD),
        "b": _compressed("b", b / COLOUR_KNEE, COLOUR_SPREAD),
        "orientation": GRADES * oriented.argmax(axis=0) + grade,
        "spots": _compressed("spots", spots * SPOT_GAIN, SPOT_SPREAD),
    }
    # An entry stops just short of the last bin, so that it never reaches the next histogram.
    channels = [CHANNELS[name].start + bins[name].clip(0, size - 1.001) for name, size in HISTOGRAMS.items()]
    return np.stack([*channels, L, a, b, roughness], axis=-1, dtype=np.float32)


def _compressed(histogram: str, values: np.ndarray, spread: float) -> np.ndarray:
    middle = (HISTOGRAMS[histogram] - 1) / 2
    return middle + spread * np.arcsinh(values)


@kernel
def _totals(
    entries: np.ndarray, labels: np.ndarray, count: int, rows: np.ndarray, cols: np.ndarray
) -> np.ndarray:
    sums = np.zeros((count, N_CHANNELS), np.float32)
    for y in range(len(rows)):
        for x in range(len(cols)):
            i = labels[y, x]
            for g in range(N_HISTOGRAMS):
                entry = entries[rows[y], cols[x], g]
                channel = int(entry)
                sums[i, channel] += 1 - (entry - channel)
                sums[i, channel + 1] += entry - channel
            for g in range(N_HISTOGRAMS, len(GROUPS)):
                sums[i, STARTS[g]] += entries[rows[y], cols[x], g]
    return sums
