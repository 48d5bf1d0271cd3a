"""Energy of a bank of quadrature pairs: a Fourier transform down the rows, taps across them.

Going down a band of 64 rows by FFT leaves, for each frequency, a filter of one dimension. Its real
part is even and its imaginary part odd, which halves the taps, and the pairs at angles a and
pi - a differ only in the sign of the odd part, which halves them again. Neighbouring columns fill
the vector lanes throughout, so nothing is transposed.

A spectrum is laid out as (frequency, real or imaginary, column).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel
from activebasis.kernels.lanes import fma, full, load, store

BAND = 64
# Five sums over 16 columns, with their operands, fill the registers of AVX2.
STRIP = 16
FILTERS_AT_ONCE = 5

_HALF = STRIP // 2
_SPECTRUM = BAND * 2 * STRIP + STRIP  # the extra line keeps spectra in different cache sets
_ROOTS = np.exp(-2j * np.pi * np.arange(BAND) / BAND)
_COS, _SIN = _ROOTS.real.astype(np.float32), _ROOTS.imag.astype(np.float32)
_PLACE = np.arange(BAND).reshape(4, 4, 4).T.ravel()  # base-4 digits reversed


@kernel
def aligned(spare: NDArray) -> NDArray:
    """All but `STRIP` floats of an array, from a cache line on, so that no strip straddles two."""
    start = -np.int64(spare.ctypes.data // 4) % STRIP
    return spare[start : start + len(spare) - STRIP]


@inlined
def _store_turned(data: NDArray, at: int, real: Any, imag: Any, root: int) -> None:
    if root:
        cos, sin = _COS[root], _SIN[root]
        real, imag = fma(real, cos, imag * -sin), fma(real, sin, imag * cos)
    store(data, at, real)
    store(data, at + STRIP, imag)


@inlined
def _butterflies(data: NDArray, start: int, span: int) -> None:
    step = span * 2 * STRIP
    for first in range(0, BAND, 4 * span):
        for n in range(span):
            root = n * (BAND // 4 // span)
            for half in range(2):
                at = start + (first + n) * 2 * STRIP + half * _HALF
                a, ai = load(data, at, _HALF), load(data, at + STRIP, _HALF)
                b, bi = load(data, at + step, _HALF), load(data, at + step + STRIP, _HALF)
                c, ci = load(data, at + 2 * step, _HALF), load(data, at + 2 * step + STRIP, _HALF)
                d, di = load(data, at + 3 * step, _HALF), load(data, at + 3 * step + STRIP, _HALF)
                a, ai, c, ci = a + c, ai + ci, a - c, ai - ci
                b, bi, d, di = b + d, bi + di, b - d, bi - di
                _store_turned(data, at, a + b, ai + bi, 0)
                _store_turned(data, at + step, c + di, ci - d, root)
                _store_turned(data, at + 2 * step, a - b, ai - bi, 2 * root)
                _store_turned(data, at + 3 * step, c - di, ci + d, 3 * root)


@inlined
def _fft(data: NDArray, start: int) -> None:
    """In place, by radix-4 decimation in frequency: frequency `f` ends at `_PLACE[f]`."""
    _butterflies(data, start, 16)
    _butterflies(data, start, 4)
    _butterflies(data, start, 1)


@inlined
def _transform_band(image: NDArray, top: int, scratch: NDArray, band: NDArray) -> None:
    stride = image.shape[1]
    for col in range(0, stride, STRIP):
        for row in range(BAND):
            store(scratch, 2 * row * STRIP, load(image, (top + row) * stride + col, STRIP))
            store(scratch, (2 * row + 1) * STRIP, full(0, STRIP))
        _fft(scratch, 0)
        for line in range(2 * BAND):
            at = (2 * _PLACE[line // 2] + line % 2) * STRIP
            store(band, line * stride + col, load(scratch, at, STRIP))


@inlined
def _filter_line(
    band: NDArray, centre: int, weights: NDArray, odd: int, out: NDArray, at: int
) -> None:
    a = b = c = d = e = full(0, STRIP)
    for tap in range(odd, len(weights)):
        right, left = load(band, centre + tap, STRIP), load(band, centre - tap, STRIP)
        folded = right - left if odd else right + left
        a = fma(folded, weights[tap, 0], a)
        b = fma(folded, weights[tap, 1], b)
        c = fma(folded, weights[tap, 2], c)
        d = fma(folded, weights[tap, 3], d)
        e = fma(folded, weights[tap, 4], e)
    store(out, at, a)
    store(out, at + 2 * _SPECTRUM, b)
    store(out, at + 4 * _SPECTRUM, c)
    store(out, at + 6 * _SPECTRUM, d)
    store(out, at + 8 * _SPECTRUM, e)


@kernel
def quadrature_energy(image: NDArray, weights: NDArray, energy: NDArray) -> None:
    """Fill `energy` (orientations, rows, cols): whole bands less the margins, and whole strips.

    `image` is larger by the filters' radius, 8, on every side. `weights[batch, frequency, odd,
    tap]` holds five of the orientations from 0 to a right angle.
    """
    n_orientations, rows, cols = energy.shape
    radius, stride = weights.shape[3] - 1, image.shape[1]
    band = aligned(np.empty(BAND * 2 * stride + STRIP, np.float32))
    spectra = aligned(np.empty(2 * FILTERS_AT_ONCE * _SPECTRUM + STRIP, np.float32))
    for top in range(0, rows, BAND - 2 * radius):
        _transform_band(image, top, spectra, band)
        for col in range(0, cols, STRIP):
            for batch in range(len(weights)):
                for line in range(2 * BAND):
                    centre, at = line * stride + col + radius, line * STRIP
                    _filter_line(band, centre, weights[batch, line // 2, 0], 0, spectra, at)
                    _filter_line(
                        band, centre, weights[batch, line // 2, 1], 1, spectra, at + _SPECTRUM
                    )
                first = batch * FILTERS_AT_ONCE
                for k in range(first, min(first + FILTERS_AT_ONCE, n_orientations // 2 + 1)):
                    even = 2 * (k - first) * _SPECTRUM
                    _fft(spectra, even)  # a second forward transform is the inverse, backwards
                    _fft(spectra, even + _SPECTRUM)
                    mirror = (n_orientations - k) % n_orientations
                    for row in range(BAND - 2 * radius):
                        at = even + 2 * _PLACE[BAND - radius - row] * STRIP
                        a, ai = load(spectra, at, STRIP), load(spectra, at + STRIP, STRIP)
                        at += _SPECTRUM
                        b, bi = load(spectra, at, STRIP), load(spectra, at + STRIP, STRIP)
                        _store_energy(
                            energy, (mirror * rows + top + row) * cols + col, a + bi, ai - b
                        )
                        _store_energy(energy, (k * rows + top + row) * cols + col, a - bi, ai + b)


@inlined
def _store_energy(energy: NDArray, at: int, cosine: Any, sine: Any) -> None:
    store(energy, at, fma(cosine, cosine, sine * sine))
