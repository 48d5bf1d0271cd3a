"""An active basis template (section 3.1), and one placement of it in an image."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from activebasis.wavelets.gabor import N_ORIENTATIONS


@dataclass(frozen=True, eq=False)
class Template:
    """Gabor elements with the weights of equation 6. A dead template has none.

    elements: (n, 3) integers (row, col, orientation), as offsets from the middle of the box.
    lambdas, log_z: (n,).
    """

    elements: NDArray[np.int64]
    lambdas: NDArray[np.float64]
    log_z: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.elements)


DEAD = Template(np.empty((0, 3), np.int64), np.empty(0), np.empty(0))


class Placement(NamedTuple):
    """A template's pose and score. (row, col) is its centre in the image as given.

    The template is first mirrored left to right, then turned `rotation` degrees counter-clockwise.
    A `scale` above 1 means an object larger than the template.
    """

    template: int
    row: float
    col: float
    rotation: float
    scale: float
    score: float
    mirrored: bool = False


def turn_offsets(offsets: ArrayLike, rotation: ArrayLike, mirrored: ArrayLike = False) -> NDArray:
    """Where offsets (..., 2) from a template's centre go in a pose, before any rounding.

    Here and below, arrays of poses broadcast against the leading axes.
    """
    offsets, angle = np.asarray(offsets), np.radians(rotation)
    row, col = offsets[..., 0], offsets[..., 1] * np.where(mirrored, -1, 1)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([row * cos - col * sin, row * sin + col * cos], -1)


def turn_orientations(
    orientations: NDArray, rotation: ArrayLike, mirrored: ArrayLike = False
) -> NDArray:
    """The nearest filters to those orientations in a pose; pooling absorbs the remainder."""
    steps = np.rint(np.multiply(rotation, N_ORIENTATIONS) / 180).astype(np.int64)
    return (orientations * np.where(mirrored, -1, 1) + steps) % N_ORIENTATIONS


def turn_elements(
    elements: NDArray, rotation: ArrayLike, mirrored: ArrayLike = False
) -> NDArray[np.int64]:
    """Elements (..., 3) in a pose."""
    places = np.floor(0.5 + turn_offsets(elements[..., :2], rotation, mirrored)).astype(np.int64)
    orientations = turn_orientations(elements[..., 2], rotation, mirrored)
    return np.concatenate([places, orientations[..., None]], -1)
