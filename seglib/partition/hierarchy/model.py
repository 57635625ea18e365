"""The decision trees that turn a border's features into its strength: one `Judge` for each round."""

import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...jit import kernel
from ..stage import stage
from .features import BLOCKS, Columns, features
from .rounds import Round

CLASSIC = Path(__file__).with_name("classic.npz")
ROWS = 64  # that walk one tree in step, which hides the memory's delay


@dataclass(frozen=True)
class Judge:
    """A sum of complete decision trees. Each array has a row for each tree.

    Node i asks whether columns[feature[i]] > threshold[i]. No leads to node 2i + 1, and yes to 2i + 2.
    """

    columns: np.ndarray  # their names, which are all that ties the trees to `features`
    feature: np.ndarray
    threshold: np.ndarray
    leaf: np.ndarray

    def __post_init__(self) -> None:
        trees, nodes = self.feature.shape
        complete = nodes.bit_count() == nodes.bit_length() and self.leaf.shape == (trees, nodes + 1)
        if not (complete and self.threshold.shape == self.feature.shape):
            raise ValueError("the model's arrays do not form complete trees")
        if self.feature.dtype != np.uint16 or self.feature.max() >= len(self.columns):
            raise ValueError(
                f"the model's features must be uint16, and under its {len(self.columns)} columns"
            )
        _require(self.blocks, BLOCKS)

    @stage
    def blocks(self) -> list[str]:
        return list(dict.fromkeys(name.partition(": ")[0] for name in self.columns.tolist()))

    def features(self, now: Round) -> Columns:
        return features(now, self.blocks)

    def predict(self, columns: Columns) -> np.ndarray:
        """A strength from 0 to 1 for each row. Columns are taken by name, so their order is free."""
        names = self.columns.tolist()
        _require(names, columns)
        table = np.array([columns[name] for name in names], np.float32)
        return _walk(table, self.feature, self.threshold, self.leaf).clip(0, 1)

    def __call__(self, now: Round) -> np.ndarray:
        return self.predict(self.features(now))


ARRAYS = [field.name for field in fields(Judge)]


def _require(needed: Iterable[str], present: Iterable[str]) -> None:
    if missing := sorted(set(needed) - set(present)):
        raise ValueError(f"the model was fitted with the feature {missing[0]!r}, which is gone; refit it")


def save(judges: Iterable[Judge], file: str | Path | BinaryIO) -> None:
    """Write plain arrays, named as in "2/leaf" for round 2."""
    arrays = {f"{i}/{name}": getattr(judge, name) for i, judge in enumerate(judges, 1) for name in ARRAYS}
    np.savez_compressed(file, **arrays)


def load(file: str | Path) -> tuple[Judge, ...]:
    if not zipfile.is_zipfile(file):
        raise ValueError(f"model must be 'classic' or a .npz file that notebook 12 saved, not {str(file)!r}")
    with np.load(file) as arrays:
        if "1/columns" not in arrays:
            raise ValueError(f"{file} does not name its columns; refit it")
        rounds = range(1, len(arrays) // len(ARRAYS) + 1)
        return tuple(Judge(*(arrays[f"{i}/{name}"] for name in ARRAYS)) for i in rounds)


@cache
def classic() -> tuple[Judge, ...]:
    """The model that notebook 12 fits on Berkeley's train split."""
    return load(CLASSIC)


@kernel
def _walk(table: np.ndarray, feature: np.ndarray, threshold: np.ndarray, leaf: np.ndarray) -> np.ndarray:
    trees, nodes = feature.shape
    depth = int(np.log2(nodes + 1))
    total = np.zeros(table.shape[1])
    node = np.empty(ROWS, np.uint32)
    for start in range(0, len(total), ROWS):
        rows = np.ascontiguousarray(table[:, start : start + ROWS])
        for t in range(trees):
            node[:] = 0
            for _ in range(depth):
                for r in range(rows.shape[1]):
                    yes = rows[feature[t, node[r]], r] > threshold[t, node[r]]
                    node[r] = 2 * node[r] + 1 + yes
            for r in range(rows.shape[1]):
                total[start + r] += leaf[t, node[r] - nodes]
    return total
