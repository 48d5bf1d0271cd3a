"""Serial numba loops over plain arrays: no objects and no I/O."""
