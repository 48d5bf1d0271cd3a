"""Maximum pooling over deformations, and over blocks of positions for the search's bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel
from activebasis.kernels.lanes import load, maximum, store, store_dealt

NARROW, WIDTH = 32, 128
# Vectors overshoot the last row that is wanted, and blocks reach below it.
SPARE_ROWS, MIN_STRIDE = 5, 64


@inlined
def _pool_turns(
    source: NDArray, planes: NDArray, step: int, shape: Any, out: NDArray, stride: int
) -> None:
    """The maximum of windows that start at `planes`. Rows are `step`, then `stride`, apart."""
    rows, cols = shape
    # Three at a time, the usual number; a plane that comes twice does no harm.
    last = len(planes) - 1
    for n in range(0, max(last, 1), 2):
        a, b, c = planes[n], planes[min(n + 1, last)], planes[min(n + 2, last)]
        for row in range(rows):
            for start in range(0, cols, NARROW if cols >= NARROW else 1):
                col = min(start, cols - NARROW) if cols >= NARROW else start
                at, to = row * step + col, row * stride + col
                if cols >= NARROW:
                    best = maximum(load(source, a + at, NARROW), load(source, b + at, NARROW))
                    best = maximum(best, load(source, c + at, NARROW))
                    store(out, to, maximum(best, load(out, to, NARROW)) if n else best)
                else:
                    value = max(source[a + at], source[b + at], source[c + at])
                    out[to] = max(value, out[to]) if n else value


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
    corner: tuple[int, int],
    band: tuple[int, int],
    wanted: tuple[int, int],
    pooled: NDArray,
    ceilings: NDArray,
) -> None:
    """Pool a (top, left, bottom, right) window of `responses` into the rows `band` of `pooled`.

    The maximum is over the orientations `turns[k]`, then over `shifts[k]` (n, 2); beyond the
    window counts as 0. The window lands at `corner`, with room for the shifts on either side.
    Only the rows `wanted` are pooled, and the rest of the band is 0. It holds a multiple of
    `NARROW` values, and ends in at least `SPARE_ROWS` of those rows.

    The maximum of the 4 x 4 block that starts at flat index `i` goes to `ceilings[i % 4, i // 4]`,
    so that blocks which lie side by side are neighbours in memory.
    """
    n_orientations, source_rows, source_cols = responses.shape
    _, height, stride = pooled.shape
    top, left, bottom, right = window
    start, stop = wanted[0] * stride, wanted[1] * stride
    lowest = max(start - 3 * (stride + 1), band[0] * stride) // NARROW * NARROW
    highest = stop + -stop % NARROW
    lead = (2 * np.abs(shifts).max() + 1) * stride
    source, target = responses.reshape(-1), pooled.reshape(-1)
    turned = np.zeros(stop - start + 2 * lead + WIDTH, responses.dtype)
    landed = turned[lead + corner[0] * stride + corner[1] - start :]
    columns = np.empty(highest - lowest + NARROW, responses.dtype)
    for k in range(n_orientations):
        planes = (turns[k] * source_rows + top) * source_cols + left
        _pool_turns(source, planes, source_cols, (bottom - top, right - left), landed, stride)
        origin = k * height * stride
        offsets = lead - start + shifts[k, :, 0] * stride + shifts[k, :, 1]
        for at in range(start, stop, WIDTH):
            best = load(turned, at + offsets[0], WIDTH)
            for n in range(1, len(offsets)):
                best = maximum(best, load(turned, at + offsets[n], WIDTH))
            store(target, origin + at, best)
        target[origin + band[0] * stride : origin + start] = 0
        target[origin + stop : origin + band[1] * stride] = 0

        for at in range(0, len(columns), NARROW):
            store(columns, at, _max_of_four(target, origin + lowest + at, stride))
        for at in range(0, highest - lowest, NARROW):
            blocks = _max_of_four(columns, at, 1)
            store_dealt(ceilings, (origin + lowest + at) >> 2, ceilings.shape[1], blocks)
        for phase in range(4):
            ceilings[phase][(origin + band[0] * stride) >> 2 : (origin + lowest) >> 2] = 0
            ceilings[phase][(origin + highest) >> 2 : (origin + band[1] * stride) >> 2] = 0
