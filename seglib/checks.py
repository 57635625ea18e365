"""Checks of options, shared by the reference and the kernels."""

import math
from numbers import Integral, Real


def non_negative(name: str, value: float) -> float:
    """Return `value` as a float, if it is a finite number of at least 0."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be finite and at least 0, not {value}")
    return float(value)


def whole(name: str, value: int, least: int = 0) -> int:
    """Return `value` as an int, if it is a whole number of at least `least`."""
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)
