"""Images and graphs for the notebooks. None needs a network."""

import networkx as nx
import numpy as np
import skimage.data
from scipy import ndimage

PHOTOS = ("astronaut", "coffee", "chelsea", "rocket", "immunohistochemistry", "hubble_deep_field")


def photo(name: str = "coffee", shape: tuple[int, int] | None = None) -> np.ndarray:
    """One of scikit-image's bundled photos, tiled to `shape` if that is given."""
    image = getattr(skimage.data, name)()
    return image if shape is None else tiled(image, shape)


def tiled(image: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Crop to the centre, or repeat by mirroring, which keeps the photo's grain and adds no seams."""
    top, left = (max(have - want, 0) // 2 for have, want in zip(image.shape, shape))
    image = image[top : top + shape[0], left : left + shape[1]]
    extra = [(0, want - have) for have, want in zip(image.shape, shape)]
    return np.pad(image, extra + [(0, 0)] * (image.ndim - 2), "symmetric")


def scene(
    seed: int = 0, shape: tuple[int, int] = (161, 241), count: int = 7
) -> tuple[np.ndarray, np.ndarray]:
    """Curved cells with their own colour, shading and grain, and the true labels."""
    rng = np.random.default_rng(seed)
    bend = ndimage.gaussian_filter(rng.normal(size=(2, *shape)), (0, 18, 18))
    points = np.indices(shape) + 8 * bend / bend.std()
    centres = rng.uniform(0, shape, (count, 2))
    cell = ((points - centres[..., None, None]) ** 2).sum(axis=1).argmin(axis=0)
    shading = ndimage.gaussian_filter(rng.normal(size=shape), 25)
    grain = rng.normal(size=(*shape, 3)) * rng.uniform(2, 14, count)[cell, None]
    image = rng.uniform(40, 215, (count, 3))[cell] + 10 * (shading / shading.std())[..., None] + grain
    return image.clip(0, 255).astype(np.uint8), cell + 1


def six_nodes() -> nx.Graph:
    """The graph that the lessons on K, P2 and P1 follow."""
    G = nx.Graph()
    G.add_nodes_from((v, {"pos": (i % 3, -(i // 3))}) for i, v in enumerate("abcdef"))
    weights = {"ab": 1, "ad": 2, "de": 3, "be": 4, "bc": 9, "ef": 7, "cf": 2.5}
    G.add_weighted_edges_from((edge[0], edge[1], w) for edge, w in weights.items())
    return G
