"""How every kernel is compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit

_LANES_VERSION = zlib.crc32(Path(__file__).with_name("lanes.py").read_bytes())

# For a kernel's helpers, which may not allocate: counting references would cost more than they do.
inlined: Any = njit(forceinline=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use and cache. A kernel may call only its own file and `lanes`.

    numba's cache watches the kernel's file alone, so the version of `lanes` joins its name.
    """
    function.__qualname__ += f"_{_LANES_VERSION:08x}"
    # No fastmath: scores use -inf, and sums must keep their order to be reproducible.
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # neither the installation nor the home folder is writable
        compiled.enable_caching()
    return compiled
