import io

import numpy as np
import pytest
from PIL import Image

from activebasis.drawing.saving import save_figure
from activebasis.drawing.templates import draw_codebook, draw_sketch, template_colour
from activebasis.images import resize
from tests import scenes

IMAGE = scenes.scene((100, 160), [(scenes.FLAG, 45, 105, 22.5, 1)], noise=0)


def ink(figure):
    return (
        1 - np.asarray(Image.open(io.BytesIO(figure._repr_png_())).convert("L"), np.float32) / 255
    )


def test_a_sketch_lies_on_its_object(flag):
    drawn = ink(draw_sketch(flag.sketch(IMAGE, flag.detect(IMAGE)), coloured=False, boxes=False))
    bars, strokes = np.argwhere(resize(drawn, IMAGE.shape) > 0.5), np.argwhere(IMAGE > 0.7)
    distances = np.linalg.norm(bars[:, None] - strokes, axis=2)
    assert np.mean(distances.min(1) < 3) > 0.8
    assert np.mean(distances.min(0) < 3) > 0.8


def test_a_template_is_drawn_upright(flag):
    rows, cols = np.nonzero(ink(draw_codebook(flag.codebook_))[30:] > 0.5)
    pole = np.bincount(cols).argmax()
    assert pole < cols.mean()  # the flag flies to the right of its pole,
    assert np.median(rows[cols > pole + 60]) < rows.mean()  # and at the top


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_saving_is_repeatable(flag, tmp_path, suffix):
    for name in "ab":
        save_figure(draw_sketch(flag.sketch(IMAGE), IMAGE, "over"), tmp_path / f"{name}.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_templates_have_different_colours():
    assert len({template_colour(number) for number in range(50)}) == 50
