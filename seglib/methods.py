"""The methods by name, for the command line, the explorers and the notebooks."""

import importlib
from typing import Any

_PAPER_1 = {"scale": 300.0, "sigma": 0.8, "min_size": 20, "connectivity": None}
# Written out, so that a finished batch can be recognised without importing the methods. A test compares.
DEFAULTS: dict[str, dict[str, Any]] = {
    "hierarchy": {"level": 0.35, "n_segments": None},
    "kruskal": _PAPER_1,
    "prim2": _PAPER_1,
    "prim1": _PAPER_1,
    "chunk_ncut": {"n_segments": 8, "setting": "default"},
}


def parameters(method: str, given: dict[str, Any]) -> dict[str, Any]:
    """All of a method's parameters, with defaults for those not given."""
    if method not in DEFAULTS:
        raise ValueError(f"method must be one of {', '.join(DEFAULTS)}, not {method!r}")
    for name in given.keys() - DEFAULTS[method].keys():
        takers = " or ".join(other for other in DEFAULTS if name in DEFAULTS[other])
        raise ValueError(
            f"{name} is not an option of {method}" + f"; it needs the method {takers}" * bool(takers)
        )
    if given.keys() >= {"level", "n_segments"}:
        raise ValueError("give either level or n_segments, not both")
    return DEFAULTS[method] | ({"level": None} if method == "hierarchy" and given else {}) | given


def segment(image: Any, method: str, chosen: dict[str, Any], reading: dict[str, Any]) -> Any:
    function = getattr(importlib.import_module("seglib"), method)
    if method == "hierarchy":
        return function(image, **reading).cut(**chosen)
    return function(image, **chosen, **reading)
