"""Side-by-side timing, and the peers that our methods are timed against."""

import importlib.util
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from unittest import mock

import numba
import numpy as np
from threadpoolctl import threadpool_limits

from ..defaults import MIN_SIZE, SCALE, SIGMA


def race(calls: Mapping[str, Callable[[], object]], repeats: int = 3) -> dict[str, float]:
    """Each call's best time in seconds. They take turns, so that a busy moment slows them alike."""
    best = dict.fromkeys(calls, np.inf)
    for _ in range(repeats):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Hold our kernels, BLAS and OpenCV to `count` threads."""
    if installed("cv2"):
        import cv2

        cv2.setNumThreads(count)
    with mock.patch.object(numba.config, "NUMBA_NUM_THREADS", count), threadpool_limits(count):
        yield
    if installed("cv2"):
        cv2.setNumThreads(-1)


def installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def felzenszwalb_peers() -> dict[str, Callable[..., np.ndarray]]:
    """The installed implementations of Algorithm K, each called like `seglib.kruskal`."""
    from skimage.segmentation import felzenszwalb

    def scikit_image(
        image: np.ndarray, scale: float = SCALE, sigma: float = SIGMA, min_size: int = MIN_SIZE
    ) -> np.ndarray:
        return felzenszwalb(image, scale, sigma, min_size) + 1

    def opencv(
        image: np.ndarray, scale: float = SCALE, sigma: float = SIGMA, min_size: int = MIN_SIZE
    ) -> np.ndarray:
        segmenter = cv2.ximgproc.segmentation.createGraphSegmentation(sigma, scale, min_size)
        return segmenter.processImage(image) + 1

    if installed("cv2"):
        import cv2

        if hasattr(cv2, "ximgproc"):  # only the contrib build has it
            return {"OpenCV": opencv, "scikit-image": scikit_image}
    return {"scikit-image": scikit_image}


def slic_and_cuts(
    image: np.ndarray,
    thresholds: Iterable[float],
    *,
    n_segments: int = 400,
    compactness: float = 30,
    sigma: float = 255,
) -> Iterator[np.ndarray]:
    """The normalized cut of scikit-image's gallery, at each threshold. The defaults are the gallery's."""
    from skimage import graph, segmentation

    channel_axis = -1 if image.ndim == 3 else None
    chunks = segmentation.slic(image, n_segments, compactness, channel_axis=channel_axis)
    regions = graph.rag_mean_color(image, chunks, mode="similarity", sigma=sigma)
    for thresh in thresholds:
        yield graph.cut_normalized(chunks, regions, thresh, rng=0)


def slic_and_cut(image: np.ndarray) -> None:
    """One cut, to be timed. Its solver fails now and then, which only makes this peer look quicker."""
    from scipy.sparse.linalg import ArpackError

    with suppress(ArpackError):
        next(slic_and_cuts(image, [0.001]))
