import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage

from activebasis.textures import FilterBank, SeparableBank, SteerableBank, banks, filtering


def correlate_directly(bank, image, stride=1):
    radius = bank.filters.shape[1] // 2
    padded = np.pad(image, radius, "symmetric")
    inside = np.s_[radius:-radius:stride, radius:-radius:stride]
    return np.array([ndimage.correlate(padded, weights)[inside] for weights in bank.filters])


@pytest.mark.parametrize("stride", [1, 2, 3, 13])
@pytest.mark.parametrize("shape", [(1, 1), (2, 30), (41, 37), (2 * filtering.TILE + 150, 9)])
def test_filtering_is_correlation_with_reflected_borders(rng, shape, stride):
    bank, image = FilterBank(rng.normal(size=(3, 7, 7))), rng.normal(size=shape)
    expected = correlate_directly(bank, image, stride)
    assert_allclose(bank.correlate(image, stride), expected, atol=1e-4)


def test_a_group_gives_its_largest_magnitude_and_a_lone_filter_its_sign(rng):
    bank, image = FilterBank(rng.normal(size=(4, 3, 3)), (3, 1)), rng.normal(size=(9, 9))
    planes = correlate_directly(bank, image)
    assert_allclose(bank.responses(image), [np.abs(planes[:3]).max(axis=0), planes[3]], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "n_filters", "n_responses", "n_gaussians"),
    [("gabor", 36, 36, 0), ("leung-malik", 48, 48, 4), ("schmid", 13, 13, 0), ("mr8", 38, 8, 1)],
)
def test_banks_have_their_published_make_up(name, n_filters, n_responses, n_gaussians):
    bank = banks.as_bank(name)
    assert (len(bank.filters), len(bank.groups)) == (n_filters, n_responses)
    assert_allclose(np.abs(bank.filters).sum(axis=(1, 2)), 1, rtol=1e-5)
    sums = [0] * (n_filters - n_gaussians) + [1] * n_gaussians
    assert_allclose(np.sort(bank.filters.sum(axis=(1, 2))), sums, atol=1e-5)


@pytest.mark.parametrize(("name", "invariant"), [("mr8", True), ("schmid", True), ("gabor", False)])
def test_rotation_invariance(rng, name, invariant):
    bank, image = banks.as_bank(name), rng.normal(size=(30, 30))
    turned = np.rot90(bank.responses(image), axes=(1, 2))
    assert np.allclose(bank.responses(np.rot90(image)), turned, atol=1e-5) == invariant


def test_patches_give_back_their_responses(rng):
    bank, responses = FilterBank(rng.normal(size=(5, 7, 7))), rng.normal(size=(2, 5))
    centres = [bank.correlate(patch)[:, 3, 3] for patch in bank.patches(responses)]
    assert_allclose(centres, responses, atol=1e-4)


@pytest.mark.parametrize("approximation", [SeparableBank, SteerableBank])
def test_approximations_apply_their_filters_and_know_their_error(rng, approximation):
    bank, image = FilterBank(rng.normal(size=(6, 7, 7))), rng.normal(size=(20, 23))
    low = approximation(bank, 2)
    assert_allclose(low.correlate(image, 2), correlate_directly(low, image, 2), atol=1e-4)
    error = np.linalg.norm(low.filters - bank.filters) / np.linalg.norm(bank.filters)
    assert 0.1 < low.error == pytest.approx(error, rel=1e-4)
    assert_allclose(approximation(bank, 50).filters, bank.filters, atol=1e-4)


def test_two_filters_steer_a_first_derivative():
    bell = np.exp(-(banks.DISTANCES**2) / 20)
    edges = [bell * (banks.ROWS * np.cos(a) + banks.COLS * np.sin(a)) for a in banks.ANGLES]
    assert SteerableBank(FilterBank(edges), 1).error > 0.5
    assert SteerableBank(FilterBank(edges), 2).error < 1e-4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FilterBank(np.ones((2, 4, 4))), "side odd"),
        (lambda: FilterBank(np.ones((2, 3, 3)), (3,)), "groups"),
        (lambda: banks.as_bank("mr9"), "no bank 'mr9'"),
        (lambda: SeparableBank("mr8", 0), "rank"),
        (lambda: banks.mr8().patches(np.ones((1, 8))), r"\(n, 38\)"),
    ],
)
def test_bad_banks_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
