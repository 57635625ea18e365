"""What was fitted: decision trees that turn a border's features into its strength, and the deep heads."""

import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from ...defaults import MODELS
from ...jit import in_threads, kernel
from ..stage import stage
from .features import BLOCKS, Columns, features
from .rounds import Round

ROWS = 64  # that walk one tree in step, which hides the memory's delay
PART = 12 * ROWS  # for one thread at a time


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
        parts = [table[:, start : start + PART].copy() for start in range(0, max(table.shape[1], 1), PART)]
        sums = in_threads(lambda part: _walk(part, self.feature, self.threshold, self.leaf), parts)
        return np.concatenate(sums).clip(0, 1)

    def __call__(self, now: Round) -> np.ndarray:
        return self.predict(self.features(now))


ARRAYS = [field.name for field in fields(Judge)]


def _require(needed: Iterable[str], present: Iterable[str]) -> None:
    if missing := sorted(set(needed) - set(present)):
        raise ValueError(f"the model was fitted with the feature {missing[0]!r}, which is gone; refit it")


class Model(NamedTuple):
    judges: tuple[Judge, ...]  # one for each round
    heads: tuple[dict[str, np.ndarray], ...] = ()  # the weights of each `Head`, if it is a deep model

    def save(self, file: str | Path | BinaryIO) -> None:
        """Write plain arrays, named as in "2/leaf" for round 2, or "head 1/cells.bias"."""
        arrays = {
            f"{i}/{name}": getattr(one, name) for i, one in enumerate(self.judges, 1) for name in ARRAYS
        }
        for i, head in enumerate(self.heads, 1):
            arrays |= {f"head {i}/{name}": weights for name, weights in head.items()}
        np.savez_compressed(file, **arrays)


def load(model: str | Path) -> Model:
    """One of the MODELS, which notebook 12 fitted on Berkeley's train split, or a file that it saved."""
    return _shipped(model) if model in MODELS else _read(model)


@cache
def _shipped(name: str) -> Model:
    return _read(Path(__file__).with_name(f"{name}.npz"))


def _read(file: str | Path) -> Model:
    if not zipfile.is_zipfile(file):
        raise ValueError(
            f"model must be 'classic', 'deep' or a .npz that notebook 12 saved, not {str(file)!r}"
        )
    parts: dict[str, dict[str, np.ndarray]] = {}
    with np.load(file) as arrays:
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = array
    rounds = [arrays for part, arrays in parts.items() if part.isdigit()]
    if not rounds or any(arrays.keys() != set(ARRAYS) for arrays in rounds):
        raise ValueError(f"{file} does not name its columns, or is no model at all; refit it")
    heads = tuple(arrays for part, arrays in parts.items() if part.startswith("head "))
    return Model(tuple(Judge(**arrays) for arrays in rounds), heads)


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
