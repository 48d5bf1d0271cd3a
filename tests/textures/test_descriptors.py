import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import data

from activebasis.textures import DenseSift, FilterResponses, KeypointSift, Patches, Whitening, banks


def literal_sift(image, size, centre):
    blurred = np.pad(ndimage.gaussian_filter(image, size / 6, mode="nearest"), 1, "edge")
    down, across = (gradient[1:-1, 1:-1] for gradient in np.gradient(blurred))
    magnitude, turns = np.hypot(down, across), np.arctan2(down, across) / (2 * np.pi)
    rows, cols = np.indices(image.shape)
    bins = []
    for a, b, k in itertools.product(range(4), range(4), range(8)):
        offsets = [
            (rows - centre[0]) / size - (a - 1.5),
            (cols - centre[1]) / size - (b - 1.5),
            (8 * turns - k + 4) % 8 - 4,
        ]
        bins.append(np.sum(magnitude * np.maximum(1 - np.abs(offsets), 0).prod(axis=0)))
    clipped = np.minimum(bins / np.linalg.norm(bins), 0.2)
    return np.sqrt(clipped / clipped.sum())


@pytest.mark.parametrize(("size", "stride", "count"), [(2, 9, 9), (4, 4, 20), (5, 6, 6)])
def test_dense_sift_follows_its_definition(rng, size, stride, count):
    image = rng.random((26, 31))
    found = DenseSift([size], stride=stride).describe(image)
    expected = [literal_sift(image, size, centre) for centre in found.positions * image.shape - 0.5]
    assert len(expected) == count
    assert_allclose(found.vectors, expected, atol=2e-3)


def test_dense_sift_joins_its_sizes_and_blanks_faint_regions(rng):
    image = np.hstack([rng.random((40, 40)), 0.5 + 0.002 * rng.random((40, 60))])
    both = DenseSift([3, 4]).describe(image)
    assert_array_equal(
        both.vectors, np.vstack([DenseSift([k]).describe(image).vectors for k in (3, 4)])
    )
    lengths = np.linalg.norm(both.vectors, axis=1)
    assert_allclose(lengths[both.positions[:, 1] < 0.3], 1, rtol=1e-5)
    assert_array_equal(lengths[both.positions[:, 1] > 0.6], 0)


def test_filter_responses_are_compressed_by_webers_law(rng):
    image = rng.random((20, 25))
    raw = banks.mr8().responses((image - image.mean()) / image.std(), 2).reshape(8, -1).T
    lengths = np.linalg.norm(raw, axis=1, keepdims=True)
    expected = raw * np.log(1 + lengths / 0.03) / lengths
    assert_allclose(FilterResponses(stride=2).describe(image).vectors, expected, atol=1e-4)
    assert_allclose(FilterResponses(stride=2, weber=False).describe(image).vectors, raw, atol=1e-5)


def test_patches_are_cut_where_their_positions_say(rng):
    image = rng.random((12, 15))
    patch = ((image - image.mean()) / image.std())[4:7, 8:11].ravel()
    raw = Patches(3, stride=4, normalise=False).describe(image)
    assert_allclose(raw.positions[6] * image.shape - 0.5, [5, 9], atol=1e-5)
    assert_allclose(raw.vectors[6], patch, atol=1e-5)
    normalised = (patch - patch.mean()) / np.sqrt(patch.var() + 0.05)
    assert_allclose(Patches(3, stride=4).describe(image).vectors[6], normalised, atol=1e-5)


def test_keypoints_lie_on_the_structure():
    image = np.zeros((100, 200))
    image[10:40, 150:180] = data.camera()[100:220:4, 200:320:4]
    (found,) = KeypointSift().transform([image])
    assert found.vectors.shape == (len(found.positions), 128)
    assert_allclose(np.median(found.positions, axis=0), [0.25, 0.82], atol=0.1)


@pytest.mark.parametrize("method", ["pca", "zca"])
def test_whitening_gives_the_identity_covariance(rng, method):
    vectors = rng.normal(size=(500, 5)) @ rng.normal(size=(5, 5)) + 3
    whitening = Whitening(method, floor=1e-9).fit([vectors])
    white = whitening.transform([vectors])[0].vectors
    assert_allclose(white.T @ white / len(white), np.eye(5), atol=1e-3)
    assert np.allclose(whitening.matrix_, whitening.matrix_.T, atol=1e-5) == (method == "zca")


def test_whitening_keeps_the_strongest_components(rng):
    vectors = rng.normal(size=(2000, 3)) * [1, 10, 0.1]
    matrix = Whitening("pca", n_components=1, floor=1e-9).fit([vectors]).matrix_
    assert_allclose(np.abs(matrix), [[0], [0.1], [0]], atol=0.005)
