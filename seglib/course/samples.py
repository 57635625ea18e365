"""Images and graphs for the notebooks. None needs a network."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import skimage.data
from PIL import Image, ImageOps
from scipy import ndimage

PHOTOS = ("astronaut", "coffee", "chelsea", "rocket", "immunohistochemistry", "hubble_deep_field")
TILE = 256  # the side of a mosaic's tiles, which every photo is large enough to fill


def photo(name: str = "coffee", shape: tuple[int, int] | None = None) -> np.ndarray:
    """One of scikit-image's bundled photos. A `shape` crops it to the centre, or enlarges it if it must."""
    image = getattr(skimage.data, name)()
    if shape is None:
        return image
    top, left = ((have - want) // 2 for have, want in zip(image.shape, shape))
    if min(top, left) < 0:
        return resized(image, shape)
    return image[top : top + shape[0], left : left + shape[1]].copy()


def resized(image: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """As much of the image's middle as has those proportions, resampled to that shape."""
    return np.array(ImageOps.fit(Image.fromarray(image), shape[::-1], Image.Resampling.LANCZOS))


def mosaic(shape: tuple[int, int], seed: int = 0, photos: Sequence[np.ndarray] = ()) -> np.ndarray:
    """A large image to time, made of squares from different RGB photos. The default is the bundled ones.

    No pixel is a copy of another, since copies make some algorithms look quicker than they are. A photo's
    first square has its native grain, and any later one is another part at another zoom.
    """
    rng = np.random.default_rng(seed)
    photos = photos or [photo(name) for name in PHOTOS]
    sources = [Image.fromarray(photos[i]) for i in rng.permutation(len(photos))]
    whole = Image.new("RGB", shape[::-1])
    corners = [(x, y) for y in range(0, shape[0], TILE) for x in range(0, shape[1], TILE)]
    for i, corner in enumerate(corners):
        source = sources[i % len(sources)]
        side = TILE if i < len(sources) else rng.uniform(TILE, min(source.size))
        left, top = (int(rng.uniform(0, n - side)) for n in source.size)
        box = (left, top, left + side, top + side)
        whole.paste(source.resize((TILE, TILE), Image.Resampling.LANCZOS, box), corner)
    return np.array(whole)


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
