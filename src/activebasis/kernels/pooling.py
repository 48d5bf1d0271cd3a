"""Maximum pooling over deformations, and over blocks of positions for the search's bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel
from activebasis.kernels.lanes import load, maximum, store, store_dealt

NARROW, WIDTH = 32, 128


@inlined
def _pool_row(
    responses: NDArray, at: int, planes: NDArray, cols: int, out: NDArray, to: int
) -> None:
    if cols < NARROW:
        for col in range(cols):
            out[to + col] = 0
            for plane in planes:
                out[to + col] = max(out[to + col], responses[plane + at + col])
        return
    for start in range(0, cols, NARROW):
        col = min(start, cols - NARROW)
        best = load(responses, planes[0] + at + col, NARROW)
        for n in range(1, len(planes)):
            best = maximum(best, load(responses, planes[n] + at + col, NARROW))
        store(out, to + col, best)


@inlined
def _max_of_four(values: NDArray, at: int, step: int) -> Any:
    near = maximum(load(values, at, NARROW), load(values, at + step, NARROW))
    far = maximum(load(values, at + 2 * step, NARROW), load(values, at + 3 * step, NARROW))
    return maximum(near, far)


@kernel
def pool(
    responses: NDArray,
    window: tuple[int, int, int, int],
    shifts: NDArray,
    turns: NDArray,
    band: tuple[int, int],
    corner: tuple[int, int],
    pooled: NDArray,
    ceilings: NDArray,
) -> None:
    """Fill rows `band` of `pooled` from a (top, left, bottom, right) window of `responses`.

    The maximum is over the orientations `turns[k]`, then over `shifts[k]` (n, 2); beyond the
    window counts as 0. It lands at `corner`, which leaves room in the band for the shifts. A band
    holds a multiple of `NARROW` values.

    The maximum of the 4 x 4 block that starts at flat index `i` goes to `ceilings[i % 4, i // 4]`,
    so that blocks which lie side by side are neighbours in memory.
    """
    n_orientations, source_rows, source_cols = responses.shape
    _, height, stride = pooled.shape
    top, left, bottom, right = window
    reach = np.abs(shifts).max()
    size, lead = (band[1] - band[0]) * stride, (reach + 1) * stride
    first = (corner[0] - band[0]) * stride
    flat = responses.reshape(-1)
    turned = np.zeros(size + 2 * lead + WIDTH, responses.dtype)
    plane = np.zeros(size + 4 * stride + WIDTH, responses.dtype)
    columns = np.empty(size + NARROW, responses.dtype)
    for k in range(n_orientations):
        planes = turns[k] * source_rows * source_cols
        for row in range(bottom - top):
            at, to = (top + row) * source_cols + left, lead + first + row * stride + corner[1]
            _pool_row(flat, at, planes, right - left, turned, to)
        offsets = lead + shifts[k, :, 0] * stride + shifts[k, :, 1]
        for at in range(first - reach * stride, first + (bottom - top + reach) * stride, WIDTH):
            best = load(turned, at + offsets[0], WIDTH)
            for n in range(1, len(offsets)):
                best = maximum(best, load(turned, at + offsets[n], WIDTH))
            store(plane, at, best)
        origin = (k * height + band[0]) * stride
        for at in range(0, size, NARROW):
            store(pooled, origin + at, load(plane, at, NARROW))
            store(columns, at, _max_of_four(plane, at, stride))
        store(columns, size, _max_of_four(plane, size, stride))
        for at in range(0, size, NARROW):
            store_dealt(
                ceilings, (origin + at) >> 2, ceilings.shape[1], _max_of_four(columns, at, 1)
            )
