"""The strength of each border between atoms, judged again and again as the regions around it grow."""

import itertools
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from ..graph.borders import Borders, features, sums
from ..jit import kernel
from .linkage import average_linkage, groups
from .spectral import spectrum

Model = tuple[np.ndarray, np.ndarray, np.ndarray]  # for each tree: its features, thresholds and leaves
SURVIVORS = (700, 320, 140)  # regions left after each round but the last
SURE = 0.45  # a border stronger than this is not merged away before the end


class Cascade:
    """Rounds of: describe each border, predict its strength, merge across the weakest."""

    def __init__(self, borders: Borders) -> None:
        self.borders = borders  # of the regions as they now are
        self.group = np.arange(len(borders.within))  # each atom's region
        self.row = np.arange(len(borders.pairs))  # where each border between atoms now is; -1 if merged away
        self.history = np.zeros((len(borders.pairs), 0))  # what each round said of each current border
        self.opinions: list[np.ndarray] = []  # and of each border between atoms

    def features(self) -> dict[str, np.ndarray]:
        if not self.opinions:
            return features(self.borders)
        length, count = self.borders.length, len(self.borders.within)
        own = np.column_stack([length, length * self.history[:, -1]])
        total = sum(sums(side, own, count) for side in self.borders.pairs.T)
        others = total[self.borders.pairs] - own[:, None]  # type: ignore[index]
        context = np.sort(others[..., 1] / (others[..., 0] + 0.1), axis=1)
        spectral = np.hstack([self.spectral_distances(softness) for softness in (0.04, 0.12)])
        return features(self.borders) | {
            "earlier rounds": np.hstack([self.history, context]),
            "spectral": spectral,
        }

    def spectral_distances(self, softness: float) -> np.ndarray:
        """How far apart the leading eigenvectors put two regions. Only a long, closed border parts them."""
        (a, b), length, area = self.borders.pairs.T, self.borders.length, self.borders.within[:, 0]
        W = sparse.csr_array(
            (length * (np.exp(-self.history[:, -1] / softness) + 1e-6), (a, b)), (len(area),) * 2
        )
        values, vectors, *_ = spectrum(W + W.T + sparse.diags_array(area / 20.0), min(len(area), 17))
        steps = ((vectors[a] - vectors[b]) ** 2 / (1 - values + 1e-5)).cumsum(axis=1)
        few, many = np.sqrt(steps[:, :5][:, -1]), np.sqrt(steps[:, -1])
        return np.column_stack([few, many, many / (np.average(many, weights=length) + 1e-9)])

    def advance(self, predicted: np.ndarray) -> None:
        """Take this round's strengths, and merge the regions for the next."""
        alive, count, length = self.row >= 0, len(self.borders.within), self.borders.length
        self.opinions.append(np.where(alive, predicted[self.row], self.opinions[-1] if self.opinions else 0))
        if len(self.opinions) > len(SURVIVORS):
            return
        merges = average_linkage(count, self.borders.pairs, predicted, length)
        weakest = itertools.islice(merges, max(count - SURVIVORS[len(self.opinions) - 1], 0))
        group = groups(count, np.array([(a, b) for a, b, mean in weakest if mean < SURE], int).reshape(-1, 2))
        weighted = np.column_stack([self.history, predicted]) * length[:, None]
        self.borders, row = self.borders.merged(group)
        self.history = (
            sums(row[row >= 0], weighted[row >= 0], len(self.borders.pairs)) / self.borders.length[:, None]
        )
        self.row, self.group = np.where(alive, row[self.row], -1), group[self.group]

    @property
    def strength(self) -> np.ndarray:
        """Of each border between atoms: the mean opinion of the rounds after the first."""
        return np.mean(self.opinions[1:] or self.opinions, axis=0)


def strengths(borders: Borders, models: list[Model]) -> np.ndarray:
    cascade = Cascade(borders)
    for model in models:
        if len(cascade.borders.pairs):
            cascade.advance(predict(matrix(cascade.features()), *model))
    return cascade.strength


def matrix(blocks: dict[str, np.ndarray]) -> np.ndarray:
    return np.hstack(list(blocks.values()), dtype=np.float32)


@cache
def fitted_models() -> list[Model]:
    """The models that notebooks/12_fitting.ipynb fits on Berkeley's train split."""
    with np.load(Path(__file__).with_name("cascade.npz")) as arrays:
        return list(zip(arrays["features"], arrays["thresholds"], arrays["leaves"]))


@kernel
def predict(rows: np.ndarray, feature: np.ndarray, threshold: np.ndarray, leaf: np.ndarray) -> np.ndarray:
    """The sum of complete decision trees, clipped to [0, 1]. Node i has children 2i + 1 and 2i + 2."""
    total, inner = np.zeros(len(rows)), feature.shape[1]
    for start in range(0, len(rows), 64):  # many rows walk one tree in step, which hides the memory's delay
        block, node = rows[start : start + 64], np.empty(64, np.uint32)
        for t in range(len(feature)):
            node[:] = 0
            for _ in range(int(np.log2(inner + 1))):
                for r in range(len(block)):
                    node[r] = 2 * node[r] + 1 + (block[r, feature[t, node[r]]] > threshold[t, node[r]])
            for r in range(len(block)):
                total[start + r] += leaf[t, node[r] - inner]
    return total.clip(0.0, 1.0)
