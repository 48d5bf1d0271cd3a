import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from activebasis.textures import DenseSift, KMeansDictionary
from activebasis.textures.julesz import julesz_pattern
from activebasis.textures.segmentation import segment, texton_map, word_map


@pytest.mark.parametrize(("figure", "pops_out"), [("+", True), ("L", False)])
def test_textons_find_a_figure_only_if_its_marks_differ(figure, pops_out):
    pattern, inside = julesz_pattern(figure, "L", n_marks=12)
    agreement = np.mean(segment(texton_map(pattern)) == inside)
    assert (max(agreement, 1 - agreement) > 0.9) == pops_out


def test_a_blank_image_is_one_segment():
    assert not segment(texton_map(np.ones((9, 12)))).any()


def test_misuse_is_refused(materials):
    image = materials[0][0]
    with pytest.raises(ValueError, match="one grid"):
        word_map(make_pipeline(DenseSift(), KMeansDictionary(4)).fit([image]), image)
    with pytest.raises(ValueError, match="whole numbers"):
        segment(image / 255)
