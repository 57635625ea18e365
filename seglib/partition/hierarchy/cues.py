"""What is measured once for each pixel of the working copy.

The widths and ranges here and in the next files were tuned on Berkeley's train split. The fitted model
expects them, so a change calls for a new fit.
"""

import numpy as np

from ...image.energy import orientation_energy, strongest
from ...image.smoothing import gaussian
from ...jit import in_strips, loop
from ..stage import stage

FINE, COARSE = 1, 2  # the blurs, in pixels, under the two gradients
CHROMA_WEIGHT = 2  # a and b vary less than L does, yet mark objects better
LIGHT_SIGMA, ELONGATION = 1.2, 2.5  # of the energy's filters, which see lightness alone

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


class Cues:
    """Planes of the working copy's shape, or stacks of them. The dearer ones wait until they are needed."""

    def __init__(self, lab: np.ndarray) -> None:
        self.lab = lab  # L, a and b
        fine = gaussian(lab, FINE)
        self.fine_gradient = _gradient(fine)
        self.coarse_gradient = _gradient(gaussian(lab, COARSE))
        self.spots = lab[0] - fine[0]

    @stage
    def light_energy(self) -> np.ndarray:
        """A plane for each of `energy.ANGLES`."""
        return orientation_energy(self.lab[:1], LIGHT_SIGMA, ELONGATION)

    @stage
    def entries(self) -> np.ndarray:
        """A plane for each of the GROUPS: the pixel's channel in each histogram, and then its MEANS."""
        return in_strips(_entries, self.lab, self.light_energy, self.spots)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.lab.shape[1:]

    def totals(self, labels: np.ndarray, rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
        """The channels summed over labels 0 to n. `rows` and `cols` place the labels on the working copy."""
        sums = np.zeros((int(labels.max()) + 1, N_CHANNELS), np.float32)
        _add_up(self.entries, labels, rows, cols, sums)
        return sums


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
    energy, turn = strongest(light_energy[0::2] + light_energy[1::2])
    roughness = np.log2(energy + QUIET)
    grade = (roughness / GRADE_WIDTH - LOWEST_GRADE).clip(0, GRADES - 1)
    bins = {
        "L": L * LIGHT_STEP,
        "a": _compressed("a", a / COLOUR_KNEE, COLOUR_SPREAD),
        "b": _compressed("b", b / COLOUR_KNEE, COLOUR_SPREAD),
        "orientation": GRADES * turn + grade,
        "spots": _compressed("spots", spots * SPOT_GAIN, SPOT_SPREAD),
    }
    # An entry stops just short of the last bin, so that it never reaches the next histogram.
    channels = [
        int(CHANNELS[name].start) + bins[name].clip(0, size - 1.001) for name, size in HISTOGRAMS.items()
    ]
    return np.array([*channels, L, a, b, roughness], np.float32)


def _compressed(histogram: str, values: np.ndarray, spread: float) -> np.ndarray:
    middle = (HISTOGRAMS[histogram] - 1) / 2
    arcsinh = np.log(np.abs(values) + np.sqrt(values**2 + 1))  # numpy's own is five times as slow
    return middle + spread * np.copysign(arcsinh, values)


@loop
def _add_up(
    entries: np.ndarray, labels: np.ndarray, rows: np.ndarray, cols: np.ndarray, sums: np.ndarray
) -> None:
    for y in range(len(rows)):
        for x in range(len(cols)):
            total, row, col = sums[labels[y, x]], np.uint32(rows[y]), np.uint32(cols[x])
            for g in range(N_HISTOGRAMS):
                entry = entries[g, row, col]
                channel = np.uint32(entry)
                over = entry - np.float32(channel)
                total[channel] += np.float32(1) - over
                total[channel + 1] += over
            for g in range(N_HISTOGRAMS, len(GROUPS)):
                total[STARTS[g]] += entries[g, row, col]
