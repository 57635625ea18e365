"""What a result is scored against: one image's annotations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .boundaries import boundary_map, thin

Annotations = np.ndarray | Sequence[ArrayLike]  # one label image, or one for each annotator


class Truths:
    """One image's annotations. Pixels masked or labelled `ignore` count for nothing, nor their outline."""

    def __init__(
        self, truths: Annotations, ignore: int | None = None, boundaries: Sequence[np.ndarray] = ()
    ) -> None:
        if isinstance(truths, np.ndarray) and truths.ndim == 3 and truths.shape[-1] in (3, 4):
            raise ValueError("a truth must be a label image, not colours; read it with seglib.load_labels")
        several = len(truths) == 0 or np.ndim(truths[0]) == 2
        each = [np.asanyarray(truth) for truth in (truths if several else [truths])]
        self.labels = [label_image(truth, "a truth") for truth in each]
        shapes = sorted({truth.shape for truth in self.labels})
        if len(shapes) != 1:
            raise ValueError(f"the truths must be one or more label images of one shape, not {shapes}")
        self.shape = shapes[0]

        self.known = [~np.ma.getmaskarray(truth) for truth in each]
        if ignore is not None:
            self.known = [known & (truth != ignore) for known, truth in zip(self.known, self.labels)]
        if not all(known.any() for known in self.known):
            raise ValueError(f"a truth holds nothing but the ignored label {ignore}")
        self.judged = [known & ~boundary_map(known) for known in self.known]
        edges = boundaries or [thin(boundary_map(truth)) for truth in self.labels]
        self.boundaries = [(edge > 0) & judged for edge, judged in zip(edges, self.judged)]

    def check(self, shape: tuple[int, ...]) -> None:
        if shape != self.shape:
            raise ValueError(f"the result has shape {shape}, but its truth has shape {self.shape}")


def label_image(labels: ArrayLike, what: str) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.ndim != 2 or labels.size == 0:
        raise ValueError(
            f"{what} must be a 2-D label image, not of shape {labels.shape}; see seglib.load_labels"
        )
    whole_floats = labels.dtype.kind == "f" and (labels == labels.round()).all()
    if labels.dtype.kind not in "bui" and not whole_floats:
        raise ValueError(f"{what} must hold whole numbers, one for each region")
    return labels
