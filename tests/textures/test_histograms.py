import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from activebasis.textures import LocalFeatures, MarginalHistograms, Pooling

# Three codes over two atoms: two at the top left, one at the bottom left.
CODES = LocalFeatures(
    csr_array([[1.0, 0.0], [-3.0, 2.0], [0.0, 2.0]]), np.array([[0.1, 0.1], [0.4, 0.2], [1.0, 0.3]])
)


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        (Pooling(), np.array([4, 4]) / 8),
        (Pooling(reduction="max"), np.array([3, 2]) / 5),
        (Pooling(split_signs=True), np.array([1, 4, 3, 0]) / 8),
        (Pooling(2), np.array([4, 4, 4, 2, 0, 0, 0, 2, 0, 0]) / 16),
        (Pooling(2, reduction="max"), [0.3, 0.2, 3 / 14, 2 / 14, 0, 0, 0, 2 / 14, 0, 0]),
    ],
)
def test_pooling_by_hand(pooling, expected):
    assert_allclose(pooling.transform([CODES]), [expected], rtol=1e-6)


def test_three_levels_weigh_a_quarter_a_quarter_and_a_half():
    levels = np.split(Pooling(3).transform([CODES])[0], [2, 10])
    assert_allclose([level.sum() for level in levels], [0.25, 0.25, 0.5])


def test_no_codes_give_a_zero_histogram():
    empty = LocalFeatures(csr_array((0, 2)), np.empty((0, 2)))
    assert_array_equal(Pooling(2).transform([empty]), np.zeros((1, 10)))


def test_marginals_are_one_histogram_a_dimension(rng):
    vectors = rng.normal(size=(1000, 2)) * [1, 30]
    expected = []
    for values in vectors.T:
        limits = np.quantile(values, [0.005, 0.995])
        expected += list(np.histogram(np.clip(values, *limits), 5, limits)[0] / 2000)
    found = MarginalHistograms(5).fit([vectors]).transform([vectors, np.empty((0, 2))])
    assert_allclose(found, [expected, np.zeros(10)], atol=1e-6)
