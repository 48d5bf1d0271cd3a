import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.decomposition import sparse_encode
from sklearn.preprocessing import normalize

from activebasis.textures import KMeansDictionary, LassoDictionary, PursuitDictionary, coding

DICTIONARIES = [KMeansDictionary, PursuitDictionary, LassoDictionary]


@pytest.fixture
def problem(rng):
    vectors, atoms = rng.normal(size=(40, 10)), normalize(rng.normal(size=(15, 10)))
    return vectors.astype(np.float32), atoms.astype(np.float32)


def test_nearest_atoms_come_in_order_across_blocks(rng):
    vectors, atoms = rng.normal(size=(700, 4)), rng.normal(size=(400, 4))
    words, _ = coding.nearest_atoms(vectors, atoms, 3)
    assert_array_equal(words, cdist(vectors, atoms).argsort(axis=1)[:, :3])


def test_soft_quantisation_is_a_gaussian_of_the_distance(problem):
    squares = cdist(*problem, "sqeuclidean")
    squares[squares > np.sort(squares)[:, 2:3]] = np.inf
    expected = softmax(-squares / (2 * 0.7), axis=1)
    assert_allclose(coding.quantise(*problem, 3, 0.7).toarray(), expected, atol=1e-5)


@pytest.mark.parametrize("n_atoms", [1, 8])
def test_matching_pursuit_is_greedy(problem, n_atoms):
    vectors, atoms = problem
    expected = np.zeros((len(vectors), len(atoms)))
    for vector, code in zip(vectors, expected, strict=True):
        for _ in range(n_atoms):
            correlations = atoms @ (vector - code @ atoms)
            best = np.abs(correlations).argmax()
            code[best] += correlations[best]
    assert_allclose(coding.matching_pursuit(*problem, n_atoms).toarray(), expected, atol=1e-5)


def test_the_lasso_agrees_with_scikit_learn(problem):
    expected = sparse_encode(*(part.astype(float) for part in problem), alpha=0.5)
    assert 0.1 < np.mean(expected != 0) < 0.6
    assert_allclose(coding.lasso(*problem, 0.5, 1e-6).toarray(), expected, atol=1e-3)


def test_k_means_finds_clusters_and_codes_them_one_hot(rng):
    vectors = np.repeat([[0, 0], [5, 5]], 100, axis=0) + rng.normal(0, 0.1, (200, 2))
    dictionary = KMeansDictionary(2).fit([vectors])
    assert_allclose(np.sort(dictionary.atoms_, axis=0), [[0, 0], [5, 5]], atol=0.05)
    assert_array_equal(dictionary.encode(dictionary.atoms_).vectors.toarray(), np.eye(2))


@pytest.mark.parametrize(
    ("dictionary", "n_used"),
    [
        (PursuitDictionary(12, n_atoms=1), 1),
        (PursuitDictionary(12, n_atoms=2, n_iter=30), 2),
        (LassoDictionary(12, n_iter=30), 2),
    ],
)
def test_sparse_dictionaries_recover_planted_atoms(rng, dictionary, n_used):
    atoms = normalize(rng.normal(size=(6, 30)))
    used = atoms[rng.integers(6, size=(1000, n_used))] * rng.normal(size=(1000, n_used, 1))
    dictionary.fit([used.sum(axis=1) + rng.normal(0, 0.05, (1000, 30))])
    assert np.abs(atoms @ dictionary.atoms_.T).max(axis=1).min() > 0.97


@pytest.mark.parametrize("dictionary", DICTIONARIES)
@pytest.mark.parametrize("training", [np.eye(3), np.zeros((9, 3)), np.empty((0, 3))])
def test_too_few_descriptors_still_give_full_width_codes(dictionary, training):
    codes = dictionary(50).fit([training]).transform([np.ones((2, 3)), np.empty((0, 3))])
    assert [code.vectors.shape for code in codes] == [(2, 50), (0, 50)]
    assert np.isfinite(codes[0].vectors.data).all()


def test_mismatched_descriptors_are_refused():
    with pytest.raises(ValueError, match="dimensions"):
        KMeansDictionary(2).fit([np.eye(3), np.eye(4)])
    with pytest.raises(ValueError, match="4 dimensions, but 3"):
        KMeansDictionary(2).fit([np.eye(3)]).encode(np.eye(4))
    with pytest.raises(ValueError, match="finite"):
        KMeansDictionary(2).fit([np.full((3, 3), np.nan)])
