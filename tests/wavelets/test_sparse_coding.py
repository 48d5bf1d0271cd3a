import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from activebasis.wavelets.matching_pursuit import (
    Expansion,
    matching_pursuit,
    shared_matching_pursuit,
)
from activebasis.wavelets.olshausen_field import learn_dictionary, whiten
from tests import naive


def test_shared_pursuit_follows_section_3_2():
    images = list(np.random.default_rng(0).normal(size=(3, 40, 60)))
    elements, moved, coefficients = naive.least_squares_pursuit(images, 8)
    found = shared_matching_pursuit(images, 8)
    # Neighbouring wavelets can pool the same maxima, so what must agree is where they move to.
    for number, expansion in enumerate(found.expansions):
        assert_array_equal(expansion.elements, moved[:, number])
        assert_allclose(expansion.coefficients, coefficients[:, number], atol=1e-4)
    assert np.abs(found.elements - elements)[:, :2].max() <= 3


def test_plain_pursuit_recovers_and_reconstructs_planted_wavelets():
    planted = Expansion(
        np.array([(12, 40, 3), (30, 15, 11), (45, 44, 0)]), np.array([3 - 1j, 2j, -1])
    )
    image = planted.reconstruct((60, 60))
    assert_allclose(image[4:21, 32:49], 3 * naive.BANK[3, 0] - naive.BANK[3, 1], atol=1e-12)
    found = matching_pursuit(image, 3)
    assert_array_equal(found.elements, planted.elements)
    assert_allclose(found.reconstruct(image.shape), image, atol=1e-5)


def test_pursuit_refuses_bad_images():
    with pytest.raises(ValueError, match="finite arrays"):
        matching_pursuit(np.full((5, 5), np.nan), 1)


def test_whitening_flattens_a_natural_spectrum():
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(128)] * 2))
    spectrum = np.fft.fft2(np.random.default_rng(0).normal(size=(128, 128))) / np.maximum(
        frequency, 0.01
    )
    power = np.abs(np.fft.fft2(whiten(np.fft.ifft2(spectrum).real))) ** 2
    low, high = (power[(frequency > f) & (frequency < 1.5 * f)].mean() for f in (0.04, 0.12))
    assert low == pytest.approx(high, rel=0.25)


def test_a_dictionary_of_stripes_is_striped():
    stripes = np.tile(np.random.default_rng(0).random(200), (40, 1))
    atoms = learn_dictionary([stripes], n_atoms=4, side=6, n_patches=500)
    assert atoms.shape == (4, 6, 6)
    assert atoms.std(1).mean() < 0.1 * atoms.std(2).mean()
