"""Yu and Shi's way from eigenvectors to classes. The reference and the fast path share it."""

from collections.abc import Iterator

import numpy as np

MAX_TURNS = 100  # the classes settle far sooner, unless ties make them go round in a circle
STARTS = 10  # tried at most


def unit_rows(Z: np.ndarray) -> np.ndarray:
    """Equation 9, corrected: scale each row to length 1."""
    return Z / np.linalg.norm(Z, axis=1, keepdims=True).clip(1e-300)


def rotations(Z: np.ndarray, *, start: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Alternate between the classes nearest to the rotated rows, and the rotation nearest to the classes.

    Parameters
    ----------
    Z : (n, k) array
        Eigenvectors, with a row for each node.
    start : int
        The row that gives the first class its direction.

    Returns
    -------
    turns : iterator
        The rotated rows of length 1 and their classes, from 0, until the classes settle.

    References
    ----------
    Yu and Shi, Multiclass Spectral Clustering, ICCV 2003, pp. 313-319.

    Examples
    --------
    >>> *_, (rotated, classes) = rotations(np.array([[1, 0.9], [1, 1.1], [1, -1]]))
    >>> classes.tolist()
    [0, 0, 1]
    """
    X = unit_rows(Z)
    k = X.shape[1]
    R = _nearly_perpendicular_rows(X, start).T
    before = np.full(len(X), -1)
    for _ in range(MAX_TURNS):
        rotated = (R.T @ X.T).T  # which is X @ R, but lies in memory column by column
        classes = _argmax(rotated)
        if np.array_equal(classes, before):
            return
        yield rotated, classes
        before = classes
        U, _, Vt = np.linalg.svd((np.equal.outer(range(k), classes) @ X).T)  # each class's sum of rows
        R = U @ Vt


def _argmax(rows: np.ndarray) -> np.ndarray:
    """`rows.argmax(axis=1)`, but by whole columns: numpy is slow on many short rows."""
    k = rows.shape[1]
    is_greatest = rows == rows.max(axis=1, keepdims=True)
    from_the_end = np.arange(k, 0, -1, dtype=np.int32)  # so the first of equals counts highest
    return k - (is_greatest * from_the_end).max(axis=1).astype(int)


def _nearly_perpendicular_rows(X: np.ndarray, start: int) -> np.ndarray:
    chosen = [start]
    closeness = np.zeros(len(X))
    while len(chosen) < X.shape[1]:
        closeness += np.abs(X @ X[chosen[-1]])
        closeness[chosen[-1]] = np.inf
        chosen.append(int(closeness.round(9).argmin()))  # rounding noise must not break a tie
    return X[chosen]


def discretise(Z: np.ndarray) -> np.ndarray:
    """A class from 0 to k - 1 for each row of an n×k matrix. No class is left empty."""
    n, k = Z.shape
    for start in range(0, n, max(n // STARTS, 1)):
        for last in rotations(Z, start=start):
            rotated, classes = last
            if not np.bincount(classes, minlength=k).all():
                break  # an empty class has no direction, so the next rotation would be arbitrary
        else:
            return classes
    for empty in np.setdiff1d(np.arange(k), classes):
        spare = np.bincount(classes)[classes] > 1
        classes[np.where(spare, rotated[:, empty], -np.inf).argmax()] = empty
    return classes
