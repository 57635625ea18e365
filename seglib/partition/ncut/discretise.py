"""Yu and Shi's way from eigenvectors to classes. The reference and the fast path share it."""

from collections.abc import Iterator

import numpy as np


def unit_rows(Z: np.ndarray) -> np.ndarray:
    """Equation 9, corrected: scale each row to length 1."""
    return Z / np.linalg.norm(Z, axis=1, keepdims=True).clip(1e-300)


def rotations(Z: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Alternate between the classes nearest to the rotated rows, and the rotation nearest to the classes.

    Yields the rotated rows and their classes, until the classes settle.
    """
    X, k = unit_rows(Z), Z.shape[1]
    # Start from k rows that are as near to perpendicular as can be.
    chosen, closeness = [0], np.zeros(len(X))
    while len(chosen) < k:
        closeness += np.abs(X @ X[chosen[-1]])
        closeness[chosen[-1]] = np.inf
        chosen.append(int(closeness.round(9).argmin()))
    R, before = X[chosen].T, None
    for _ in range(100):
        rotated = X @ R
        classes = rotated.argmax(axis=1)
        if np.array_equal(classes, before):  # type: ignore[arg-type]
            return
        yield rotated, (before := classes)
        U, _, Vt = np.linalg.svd([np.bincount(classes, column, k) for column in X.T])
        R = U @ Vt


def discretise(Z: np.ndarray) -> np.ndarray:
    """A class from 0 to k - 1 for each row of an n×k matrix. No class is left empty."""
    for last in rotations(Z):
        rotated, classes = last
    for empty in np.setdiff1d(np.arange(Z.shape[1]), classes):
        spare = np.bincount(classes)[classes] > 1
        classes[np.where(spare, rotated[:, empty], -np.inf).argmax()] = empty
    return classes
