import numpy as np
import pytest
from skimage import data


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def histograms(rng):
    """Two sets with many empty bins; the first holds an empty histogram."""
    x, y = (rng.random((n, 20)) * (rng.random((n, 20)) < 0.6) for n in (9, 7))
    x[0] = 0
    return x, y


@pytest.fixture(scope="session")
def materials():
    """Twelve crops of each of three textures, and their labels."""
    crops = [
        photograph[row : row + 72, col : col + 80]
        for photograph in (data.brick(), data.grass(), data.moon())
        for row in (0, 140, 280, 420)
        for col in (0, 200, 400)
    ]
    return crops, np.repeat(["brick", "grass", "moon"], 12)
