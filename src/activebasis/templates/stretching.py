"""More sizes without more filtering: templates whose wavelets move apart or together.

The wavelets keep their own size. They answer an edge over a broad band of scales, so a stretch of
up to about an eighth finds nearly all that a resized image would.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from activebasis.templates.codebook import Codebook
from activebasis.templates.sketch import Stroke
from activebasis.templates.template import Placement, Template

LEAST_STRETCH, MOST_STRETCH = 0.5, 2


@dataclass(frozen=True)
class Stretching:
    """A codebook's templates at each of `factors`, and the way back from what those find."""

    original: Codebook
    factors: tuple[float, ...]

    @cached_property
    def codebook(self) -> Codebook:
        """Each template's copies in a row, in a box that holds the largest."""
        geometry = self.original.geometry
        rows, cols = (math.ceil(side * self.growth) for side in geometry.shape)
        geometry = replace(geometry, shape=(rows, cols))
        top, left, bottom, right = geometry.interior

        def stretched(template: Template, factor: float) -> Template:
            elements = template.elements.copy()
            places = np.floor(0.5 + factor * elements[:, :2])
            elements[:, :2] = places.clip((top, left), (bottom - 1, right - 1))
            return replace(template, elements=elements)

        templates = self.original.templates
        return Codebook(tuple(stretched(t, f) for t in templates for f in self.factors), geometry)

    @property
    def growth(self) -> float:
        """Of the box."""
        return max(1, *self.factors)

    def placement(self, placed: Placement) -> Placement:
        template, copy = divmod(placed.template, len(self.factors))
        return placed._replace(template=template, scale=placed.scale * self.factors[copy])

    def stroke(self, stroke: Stroke) -> Stroke:
        template, copy = divmod(stroke.template, len(self.factors))
        middle = stroke.box.mean(0)
        box = middle + (stroke.box - middle) * self.factors[copy] / self.growth
        return stroke._replace(template=template, box=box)
