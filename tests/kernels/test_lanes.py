import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_array_equal

from activebasis.kernels import lanes


def test_primitives_match_numpy():
    @njit
    def run(values, floats, dealt):
        rows, line = lanes.load_rows(values, 1, 10, 4), lanes.load(values, 3, 16)
        lanes.store(floats, 0, lanes.fma(rows, 0.5, line) - lanes.full(1, 16) / 4.0)
        lanes.store(floats, 16, lanes.where_greater(rows, line, 1.0, lanes.minimum(rows, line)))
        lanes.store_dealt(dealt, 0, 5, lanes.maximum(rows, line))
        return lanes.largest(rows)

    values = np.random.default_rng(0).integers(0, 256, 40, np.uint8)
    floats, dealt = np.zeros(32, np.float32), np.zeros((4, 5), np.uint8)
    rows, line = values.reshape(4, 10)[:, 1:5].ravel(), values[3:19]
    assert run(values, floats, dealt) == rows.max() > 127
    assert_array_equal(floats[:16], rows * 0.5 + line - 0.25)
    assert_array_equal(floats[16:], np.where(rows > line, 1, rows))
    assert_array_equal(dealt[:, :4], np.maximum(rows, line).reshape(4, 4).T)


def test_bounds_checks_cover_the_whole_vector():
    read = njit(boundscheck=True)(lambda values, at: lanes.largest(lanes.load(values, at, 8)))
    values = np.arange(10, dtype=np.float32)
    assert read(values, 2) == 9
    for at in (-1, 3):
        with pytest.raises(IndexError):
            read(values, at)
