"""Scoring a method on many images, so that an interrupted sweep resumes."""

import hashlib
import importlib.metadata
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pooch

from ..files import berkeley
from ..parallel import each
from ..scoring.image import Truths
from . import samples

OURS = ("image", "graph", "partition", "scoring")


def case_names(split: str, count: int | None) -> list[str]:
    """`count` evenly spread photos of a split, or None for all. Without the set, generated scenes."""
    if names := berkeley.names(split):
        return names[:: max(len(names) // (count or len(names)), 1)][:count]
    return [f"scene {i + 1000 * (split == 'train')}" for i in range(count or 20)]


def case(name: str) -> tuple[np.ndarray, Truths]:
    if name.startswith("scene "):
        image, truth = samples.scene(int(name.removeprefix("scene ")))
        return image, Truths(truth)
    return berkeley.image(name), berkeley.truths(name)


def resumable(
    measure: Callable[[str], Any], names: Sequence[str], key: Any, code: Sequence[str] = OURS, **workers: Any
) -> list[Any]:
    """`measure(name)` for each case, cached on `key`, library versions and seglib's `code` folders."""
    digest = hashlib.sha256()
    for folder in code:
        for path in sorted((Path(__file__).parent.parent / folder).glob("*.*")):
            digest.update(path.read_bytes())
    libraries = ("numpy", "scipy", "scikit-image", "opencv-contrib-python-headless")
    versions = sorted(
        f"{d.name} {d.version}" for d in importlib.metadata.distributions() if d.name in libraries
    )
    return list(each(partial(_kept, measure, (key, digest.hexdigest(), versions)), names, **workers))


def _kept(measure: Callable[[str], Any], key: Any, name: str) -> Any:
    image, truths = case(name)
    memory = joblib.Memory(pooch.os_cache("seglib") / "sweeps", verbose=0)
    return memory.cache(_call, ignore=["call"])(
        joblib.hash((key, image, truths.labels)), partial(measure, name)
    )


def _call(key: str, call: Callable[[], Any]) -> Any:
    return call()
