"""Shared matching pursuit with saturation and hard inhibition (section 3.4), and its patches.

Patches lie one after another in a flat buffer, with `SLACK` spare values for vectors to overshoot.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel
from activebasis.kernels.lanes import full, largest, load, maximum, minimum, store

RUN, WIDTH, SLACK = 8, 32, 64
PLANES, USUAL_SHIFTS = 16, 7  # as constants, these let their loops unroll
BATCH = 10  # a tuple's length is part of its type, so it is always this


@inlined
def _crop(
    responses: NDArray, row: int, col: int, runs: NDArray, starts: NDArray, buffer: NDArray
) -> None:
    """Start `buffer` with a patch whose plane `k` comes from the one at flat index `starts[k]`.

    A plane is made of `runs` (n, 3) in order: the offset of each from (row, col), and its length
    along the row, at most `RUN`. Outside counts as 0.
    """
    _, rows, cols = responses.shape
    size = target = 0
    for run in range(len(runs)):
        size += runs[run, 2]
    for run in range(len(runs)):
        r, c, length = row + runs[run, 0], col + runs[run, 1], runs[run, 2]
        # Orientations go innermost, so that their cache misses overlap.
        if 0 <= r < rows and 0 <= c <= cols - RUN and target <= size - RUN:
            for k in range(PLANES):
                store(buffer, k * size + target, load(responses, starts[k] + r * cols + c, RUN))
        else:
            for n in range(length):
                is_inside = 0 <= r < rows and 0 <= c + n < cols
                for k in range(PLANES):
                    buffer[k * size + target + n] = (
                        responses.flat[starts[k] + r * cols + c + n] if is_inside else 0
                    )
        target += length


@kernel
def crop(
    levels: tuple[NDArray, ...],
    runs: tuple[NDArray, ...],
    planes: tuple[NDArray, ...],
    centres: NDArray,
    size: int,
    buffer: NDArray,
) -> None:
    """Start `buffer` with one patch of `size` values for each of up to `BATCH` `centres`.

    One call for each patch would spend more time passing the GIL between threads than cropping.
    """
    for n in range(len(centres)):
        starts = planes[n] * levels[n][0].size
        _crop(levels[n], centres[n, 0], centres[n, 1], runs[n], starts, buffer[n * size :])


@inlined
def _pool_turns(
    buffer: NDArray, at: int, planes: NDArray, turned: NDArray, to: int, places: range, last: int
) -> None:
    """Refresh a plane of the maximum over neighbouring orientations: a vector at each place."""
    # Three at a time, the usual number; a plane that comes twice does no harm.
    end = len(planes) - 1
    for n in range(0, max(end, 1), 2):
        a, b, c = planes[n] + at, planes[min(n + 1, end)] + at, planes[min(n + 2, end)] + at
        for place in places:
            place = min(max(place, 0), last)
            best = maximum(load(buffer, a + place, WIDTH), load(buffer, b + place, WIDTH))
            best = maximum(best, load(buffer, c + place, WIDTH))
            store(turned, to + place, maximum(best, load(turned, to + place, WIDTH)) if n else best)


@inlined
def _total_row(
    turned: NDArray, starts: NDArray, row: int, steps: NDArray, outside: NDArray, totals: NDArray
) -> float:
    """Sum one row of pooled responses over the patches; return the largest sum."""
    best = full(-np.inf, WIDTH)
    for col in range(0, len(totals), WIDTH):
        total = load(outside, col, WIDTH)
        for start in starts:
            at = start + row + col
            pooled = load(turned, at + steps[0], WIDTH)
            for n in range(1, USUAL_SHIFTS):
                pooled = maximum(pooled, load(turned, at + steps[min(n, len(steps) - 1)], WIDTH))
            for n in range(USUAL_SHIFTS, len(steps)):
                pooled = maximum(pooled, load(turned, at + steps[n], WIDTH))
            total = total + pooled
        store(totals, col, total)
        best = maximum(best, total)
    return largest(best)


@inlined
def _first_best(values: NDArray) -> int:
    """`argmax`, without its care for NaN."""
    best, top = 0, values[0]
    for n in range(1, len(values)):
        best, top = (n, values[n]) if values[n] > top else (best, top)
    return best


@inlined
def _best_move(
    patch: NDArray, row: int, col: int, shifts: NDArray, turns: NDArray
) -> tuple[int, int, int]:
    best = row, col, turns[0]
    for n in range(len(shifts)):
        for k in turns:
            r, c = row + shifts[n, 0], col + shifts[n, 1]
            if patch[k, r, c] > patch[best[2], best[0], best[1]]:
                best = r, c, k
    return best


@inlined
def _inhibit(patch: NDArray, row: int, col: int, spans: NDArray, shape: Any, ramp: NDArray) -> None:
    """Zero the `spans` around (row, col). `ramp` is `WIDTH` zeros, then as many high values."""
    rows, cols = shape
    for n in range(len(spans)):
        k, r = spans[n, 0], row + spans[n, 1]
        start, stop = max(col + spans[n, 2], 0), min(col + spans[n, 3], cols)
        if 0 <= r < rows and start < stop:
            at, mask = (k * rows + r) * cols + start, load(ramp, WIDTH + start - stop, WIDTH)
            store(patch, at, minimum(load(patch, at, WIDTH), mask))


@inlined
def _find_reach(spans: NDArray, turns: NDArray, reach: NDArray) -> None:
    """Widen `reach[k, j]` to the rows of pooled plane `j` that an element `k` changes."""
    for k in range(len(spans)):
        for n in range(len(spans[k])):
            if spans[k, n, 2] < spans[k, n, 3]:
                for j in turns[spans[k, n, 0]]:
                    reach[k, j, 0] = min(reach[k, j, 0], spans[k, n, 1])
                    reach[k, j, 1] = max(reach[k, j, 1], spans[k, n, 1] + 1)


@kernel
def shared_pursuit(
    buffer: NDArray,
    shape: tuple[int, int, int, int],
    shifts: NDArray,
    turns: NDArray,
    spans: NDArray,
    n_elements: int,
) -> tuple[NDArray, NDArray]:
    """Select elements that all patches share; return their (row, col, orientation) and means.

    The patches have `shape` (patches, orientations, rows, cols), at least `WIDTH` pixels a plane,
    and are overwritten. An element of orientation `k` may move by `shifts[k]` and take the
    orientations `turns[k]`; it stays far enough inside for that. `spans[k]` lists the runs
    (orientation, row, first col, end col) that it inhibits, less than half a `WIDTH` to either
    side. Ties go to the first candidate.

    Inhibition only lowers totals, so a stale row of totals is an upper bound, and is summed
    again only when it is the best.
    """
    n_patches, n_orientations, rows, cols = shape
    plane, last = rows * cols, rows * cols - WIDTH
    starts = np.arange(n_patches) * n_orientations * plane
    patches = buffer[: n_patches * n_orientations * plane].reshape(shape)
    turned, neighbours = np.empty_like(buffer), turns * plane
    turned[-SLACK:] = 0
    for n in range(n_patches):
        for k in range(n_orientations):
            to = starts[n] + k * plane
            _pool_turns(buffer, starts[n], neighbours[k], turned, to, range(0, plane, WIDTH), last)

    border = np.abs(shifts).max()
    height, width = rows - 2 * border, cols - 2 * border
    steps = (shifts[:, :, 0] + border) * cols + shifts[:, :, 1] + border
    outside = np.zeros(-(-width // WIDTH) * WIDTH, np.float32)
    outside[width:] = -np.inf
    totals = np.empty((n_orientations, height, len(outside)), np.float32)
    row_best = np.empty((n_orientations, height), np.float32)
    plane_best = np.empty(n_orientations, np.float32)
    summed_at = np.zeros((n_orientations, height), np.int64)
    for k in range(n_orientations):
        for row in range(height):
            at = k * plane + row * cols
            row_best[k, row] = _total_row(turned, starts, at, steps[k], outside, totals[k, row])
        plane_best[k] = row_best[k].max()

    elements = np.empty((n_elements, 3), np.int64)
    means = np.empty(n_elements)
    ramp, reach = np.zeros(2 * WIDTH, buffer.dtype), np.zeros((len(turns), len(turns), 2), np.int64)
    ramp[WIDTH:] = 255
    _find_reach(spans, turns, reach)
    n_chosen = 0
    while n_chosen < n_elements:
        k = _first_best(plane_best)
        row = _first_best(row_best[k])
        if summed_at[k, row] < n_chosen:
            at = k * plane + row * cols
            row_best[k, row] = _total_row(turned, starts, at, steps[k], outside, totals[k, row])
            plane_best[k], summed_at[k, row] = row_best[k, _first_best(row_best[k])], n_chosen
            continue
        means[n_chosen] = row_best[k, row] / n_patches
        row, col = row + border, int(totals[k, row].argmax()) + border
        elements[n_chosen, 0], elements[n_chosen, 1], elements[n_chosen, 2] = row, col, k
        n_chosen += 1
        for n in range(n_patches if n_chosen < n_elements else 0):
            r, c, moved = _best_move(patches[n], row, col, shifts[k], turns[k])
            _inhibit(buffer[starts[n] :], r, c, spans[moved], (rows, cols), ramp)
            corner = r * cols + c - WIDTH // 2
            for j in range(n_orientations):
                top, bottom = reach[moved, j, 0], reach[moved, j, 1]
                places = range(corner + top * cols, corner + bottom * cols, cols)
                to = starts[n] + j * plane
                _pool_turns(buffer, starts[n], neighbours[j], turned, to, places, last)
    return elements, means
