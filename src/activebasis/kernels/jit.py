"""How every kernel is compiled."""

from numba import njit

# No fastmath: scores use -inf, and sums must keep their order to be reproducible.
kernel = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(inline="always", error_model="numpy")
