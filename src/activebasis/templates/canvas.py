"""Windows of an image's levels, stacked in one plane and pooled, ready for the search kernels."""

import math
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.pooling import NARROW, pool
from activebasis.kernels.search import SIDE, Scan, list_blocks
from activebasis.templates.codebook import Codebook, Geometry
from activebasis.wavelets.gabor import N_ORIENTATIONS
from activebasis.windows import Window

# Groups overhang an area by fewer rows than this. They read what follows it, to no effect.
_OVERHANG = 32
MAX_BYTES = 128 << 20  # of one canvas with its bounds; larger searches go tile by tile


class Area(NamedTuple):
    """The centres to search on one level."""

    level: int
    centres: Window


class Canvas:
    """`areas` one above the other, each with room around it for the elements and their moves."""

    def __init__(self, areas: Sequence[Area], geometry: Geometry) -> None:
        self.areas, self.geometry = areas, geometry
        margin_rows, margin_cols = (
            side + 2 * geometry.deformation.shift for side in geometry.reach
        )
        self.places: list[Window] = []  # where each area's centres lie in the plane
        self._edges = [0]  # of each area's band of rows
        left = _round_up(margin_cols, SIDE)
        for _, centres in areas:
            self.places.append(
                Window(0, 0, *centres.shape).moved(self._edges[-1] + margin_rows, left)
            )
            self._edges.append(_round_up(self.places[-1].bottom + margin_rows, NARROW // SIDE))
        right = max((place.right for place in self.places), default=0)
        self.shape = (self._edges[-1] + _OVERHANG, _round_up(right + margin_cols, SIDE))

    def free(self) -> NDArray[np.uint8]:
        """A plane with 1 at every centre."""
        free = np.zeros(self.shape, np.uint8)
        for place in self.places:
            free[place.slices] = 1
        return free

    def locate(self, position: int) -> tuple[int, int, int]:
        """The (level, row, col) of a flat position."""
        row, col = divmod(position, self.shape[1])
        index = bisect(self._edges, row) - 1
        (level, centres), place = self.areas[index], self.places[index]
        return level, row - place.top + centres.top, col - place.left + centres.left

    def scan(self, levels: Sequence[NDArray], codebook: Codebook) -> Scan:
        """Pool the responses of each area's level, and lay the codebook's poses over them."""
        deformation, dtype = self.geometry.deformation, levels[0].dtype
        height, stride = self._edges[-1], self.shape[1]
        size = N_ORIENTATIONS * height * stride
        flat = np.empty(size + _OVERHANG * stride, dtype)
        ceilings = np.empty((SIDE, len(flat) // SIDE), dtype)
        flat[size:], ceilings[:, size // SIDE :] = 0, 0
        pooled = flat[:size].reshape(-1, height, stride)
        reach = [side + deformation.shift for side in self.geometry.reach]
        for (_, centres), place, band, responses in zip(
            self.areas, self.places, pairwise(self._edges), levels, strict=True
        ):
            needed = centres.grown(*reach) & Window(0, 0, *responses.shape[1:])
            corner = needed.top + place.top - centres.top, needed.left + place.left - centres.left
            pool(
                responses,
                tuple(needed),
                deformation.shifts,
                deformation.turns,
                band,
                corner,
                pooled,
                ceilings,
            )
        poses = codebook.poses
        offsets = poses.elements @ (stride, 1, height * stride)
        weights = poses.lambdas * self.geometry.front_end.unit(dtype)
        return Scan(
            flat, ceilings, self._blocks, stride, offsets, weights, poses.lengths, poses.biases
        )

    @cached_property
    def _blocks(self) -> NDArray:
        return list_blocks(np.array(self.places), self.shape[1])


def tile_side(n_poses: int) -> int:
    """The side of the largest square of centres whose maps and bounds fit `MAX_BYTES`."""
    bytes_per_centre = 3 * N_ORIENTATIONS + n_poses // 4
    return min(max(math.isqrt(MAX_BYTES // bytes_per_centre), 32), 1024)


def _round_up(value: int, multiple: int) -> int:
    return value + -value % multiple
