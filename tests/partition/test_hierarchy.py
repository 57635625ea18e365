import numpy as np
import pytest
from scipy import ndimage
from scipy.cluster import hierarchy as scipy_tree
from skimage.measure import label

import seglib
from seglib.course import samples
from seglib.files import berkeley
from seglib.graph.regions import renumber
from seglib.partition import cascade
from seglib.partition.linkage import average_linkage
from seglib.scoring.benchmark import summary
from seglib.scoring.boundaries import boundary_map
from seglib.scoring.image import sweep_labels

IMAGE = samples.photo("astronaut", (130, 170))
SPLIT = np.indices((130, 170))[1] // 10 != 8


@pytest.fixture(scope="module", params=["plain", "masked", "large"])
def tree(request):
    image = samples.photo("coffee", (500, 700)) if request.param == "large" else IMAGE
    return seglib.hierarchy(image, mask=SPLIT if request.param == "masked" else None)


def test_cuts_are_exact_nested_connected_and_numbered_in_order(tree):
    coarser = tree.cut(n_segments=2)
    for n in (2, 3, 10, 57, tree.n_atoms):
        labels = tree.cut(n_segments=n)
        assert labels.max() == n and np.array_equal(labels, label(labels, connectivity=1))
        assert len(np.unique(labels.astype(int) * 10_000 + coarser)) == len(np.unique(labels))
        coarser = labels


def test_contours_ucm2_and_linkage_describe_the_same_tree(tree):
    assert tree.contours.min() == 0 and tree.contours.max() <= 1
    matrix, inside = tree.linkage(), tree.atoms > 0
    assert scipy_tree.is_valid_linkage(matrix) and scipy_tree.is_monotonic(matrix)
    for level in (0.02, 0.2, 0.5, tree.levels[-5]):
        labels = tree.cut(level=level)
        assert np.array_equal(tree.contours > level, boundary_map(labels))
        regions = ndimage.label(tree.ucm2() <= level, np.ones((3, 3)))[0][1::2, 1::2]
        assert np.array_equal(renumber(regions * inside), labels)
        assert np.array_equal(
            renumber(scipy_tree.fcluster(matrix, level, "distance")[tree.atoms - 1] * inside), labels
        )


def test_on_a_complete_graph_the_linkage_is_scipys():
    distances = np.random.default_rng(0).random(20 * 19 // 2)
    merges = average_linkage(20, np.column_stack(np.triu_indices(20, 1)), distances, np.ones(190))
    assert [level for *_, level in merges] == pytest.approx(scipy_tree.average(distances)[:, 2])


@pytest.mark.parametrize("contrast", [12, 100])
@pytest.mark.parametrize("shape", [(1, 2), (4, 4), (1, 300), (300, 2), (40, 31), (321, 481), (900, 1303)])
def test_a_clean_step_is_cut_into_its_halves(shape, contrast):
    right = np.indices(shape)[1] >= max(shape[1] * 2 // 5, 1)
    for side in (right, right.T):
        assert np.array_equal(seglib.hierarchy(np.uint8(60 + contrast * side)).cut(n_segments=2), 1 + side)


def test_own_boundaries_are_followed_exactly():
    truth = renumber(samples.scene(0, (130, 170))[1])
    tree = seglib.hierarchy(IMAGE, boundaries=boundary_map(truth) * 0.8)
    assert (tree.cut(level=0.5) == truth).mean() > 0.995


def test_own_atoms_are_split_into_pieces_and_kept_whole():
    rows, cols = np.indices((130, 170)) // 10
    tree = seglib.hierarchy(IMAGE, atoms=(rows + cols) % 2)
    assert tree.n_atoms == 13 * 17
    assert np.array_equal(
        tree.cut(n_segments=5), tree.cut(n_segments=5)[::10, ::10].repeat(10, 0).repeat(10, 1)
    )


def test_what_cannot_be_done_says_why():
    flat = seglib.hierarchy(np.zeros((20, 20)))
    assert flat.cut(level=0).max() == 1 and not flat.contours.any() and flat.linkage().shape == (0, 4)
    for call, message in [
        (lambda: flat.cut(n_segments=2), "only 1 atomic"),
        (lambda: flat.cut(), "either"),
        (lambda: seglib.hierarchy(IMAGE, mask=SPLIT).cut(n_segments=1), "2 separate pieces"),
        (lambda: seglib.hierarchy(IMAGE, boundaries=IMAGE[..., 0] * 1.0), "0 to 1"),
        (lambda: seglib.hierarchy(IMAGE, channel_axis=None), "2-D"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            call()


def test_the_shipped_models_are_small_plain_arrays():
    assert sum(array.nbytes for model in cascade.fitted_models() for array in model) < 500_000


@pytest.mark.bsds
def test_it_beats_algorithm_k_on_val_photos():
    cases = [(berkeley.image(name), berkeley.truths(name)) for name in berkeley.names("val")[::10]]
    ours = summary(
        [sweep_labels([seglib.hierarchy(image).cut(level=0.35)], truths) for image, truths in cases]
    )
    k = summary(
        [sweep_labels([seglib.kruskal(image, scale=500, min_size=500)], truths) for image, truths in cases]
    )
    assert ours["ODS"] > max(k["ODS"] + 0.05, 0.68)
