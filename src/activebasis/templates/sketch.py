"""Placements as wavelets: the deformation retrieved (section 3.5), ready to be drawn."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from activebasis.templates.codebook import Codebook
from activebasis.templates.template import Placement, turn_offsets
from activebasis.wavelets.gabor import ANGLES, RADIUS
from activebasis.wavelets.pyramid import Pyramid


class Deformed(NamedTuple):
    """A placed template after each element's arg-max move, in pixels of the placement's level."""

    level: int
    elements: NDArray  # (n, 3)
    strengths: NDArray  # (n,): responses, from 0 to 1 at saturation


class Stroke(NamedTuple):
    """One placement in (row, col) of the image."""

    template: int
    bars: NDArray  # (n, 2, 2): the two ends of each wavelet
    strengths: NDArray  # (n,)
    box: NDArray  # (4, 2)


class Sketch(NamedTuple):
    """An image's shape, and the deformed templates that represent it."""

    shape: tuple[int, int]
    strokes: list[Stroke]


def deform(pyramid: Pyramid, codebook: Codebook, placements: Sequence[Placement]) -> list[Deformed]:
    """Retrieve each placement's deformation, visiting each level once."""
    front_end, deformation = codebook.geometry.front_end, codebook.geometry.deformation
    deformed = {}
    for level, scale in enumerate(pyramid.scales):
        here = [n for n, placed in enumerate(placements) if placed.scale == scale]
        if not here:
            continue
        responses, posed = pyramid.levels[level], [codebook.posed(placements[n]) for n in here]
        centres = [
            (*pyramid.to_level(level, placements[n].row, placements[n].col), 0) for n in here
        ]
        lengths = list(map(len, posed))
        moved, values = deformation.retrieve(
            responses, np.concatenate(posed) + np.repeat(centres, lengths, 0)
        )
        full = (front_end.saturation - front_end.cost) / front_end.unit(responses.dtype)
        strengths = np.minimum(values / full, 1)
        for n, (start, end) in zip(here, pairwise(accumulate(lengths, initial=0)), strict=True):
            deformed[n] = Deformed(level, moved[start:end], strengths[start:end])
    return [deformed[index] for index in range(len(placements))]


def sketch(pyramid: Pyramid, codebook: Codebook, placements: Sequence[Placement]) -> Sketch:
    """The bars and boxes of `placements`."""
    corners = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) * codebook.geometry.shape / 2
    strokes = []
    for placed, moved in zip(placements, deform(pyramid, codebook, placements), strict=True):
        rows, cols = np.moveaxis(bar_ends(moved.elements), -1, 0)
        bars = np.stack(pyramid.to_image(moved.level, rows, cols), -1)
        box = turn_offsets(corners, placed.rotation) * pyramid.pixel(moved.level)
        box += (placed.row, placed.col)
        strokes.append(Stroke(placed.template, bars, moved.strengths, box))
    return Sketch(pyramid.shape, strokes)


def bar_ends(elements: NDArray) -> NDArray:
    """(n, 2, 2): a bar with each element's place, orientation and length."""
    angles = ANGLES[elements[:, 2]]
    along = RADIUS * np.c_[-np.sin(angles), np.cos(angles)]
    return elements[:, None, :2] + np.stack([-along, along], 1)
