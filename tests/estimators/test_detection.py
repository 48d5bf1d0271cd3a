import copy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter

from activebasis import ActiveBasis
from activebasis.templates.codebook import Codebook
from activebasis.templates.finder import Finder
from activebasis.templates.template import DEAD
from tests import naive
from tests.scenes import FLAG, HOOK, crop, scene

COLUMNS = ["image", "template", "row", "col", "rotation", "scale", "score"]


def test_finds_any_rotation_and_scale_once():
    planted = [
        (FLAG, 60, 60, 0, 1),
        (FLAG, 70, 190, 95, 1.4),
        (FLAG, 180, 70, -150, 0.75),
        (FLAG, 175, 200, 40, 1),
    ]
    image = scene((250, 270), [*planted, (HOOK, 125, 125, 0, 1)])
    model = ActiveBasis(14, scales=(0.75, 0.87, 1, 1.2, 1.4), rotations=range(-175, 181, 5)).fit(
        [crop()]
    )
    found = model.detect([np.zeros((80, 80)), image], threshold=25).sort_values("rotation")
    assert list(found.columns) == COLUMNS
    assert set(found["image"]) == {1}
    expected = np.array(sorted((pose[1:] for pose in planted), key=lambda pose: pose[2]))
    assert_allclose(found[["row", "col"]], expected[:, :2], atol=2.5)
    assert_allclose(found["rotation"], expected[:, 2], atol=6)
    assert_allclose(found["scale"], expected[:, 3])


def test_stretches_find_sizes_between_the_scales(flag):
    planted = [(FLAG, 60, 55, 0, 0.8), (FLAG, 60, 160, 0, 1), (FLAG, 60, 280, 0, 1.25)]
    image, search = scene((120, 340), planted), {"scales": [1], "rotations": [0]}
    found = flag.detect(image, stretches=(0.8, 1, 1.25), **search).sort_values("col")
    assert list(found["template"]) == [0, 0, 0]
    assert list(found["scale"]) == [0.8, 1, 1.25]
    assert_allclose(found[["row", "col"]], [pose[1:3] for pose in planted], atol=3)
    assert len(flag.detect(image, threshold=found["score"].min() - 1, **search)) == 1
    with pytest.raises(ValueError, match="stretches must be from"):
        flag.detect(image, stretches=[5])


def test_a_stretched_score_is_that_of_the_spread_wavelets(flag):
    image = scene((110, 110), [(FLAG, 55, 55, 0, 1.2)])
    codebook = flag.codebook_.searching(scales=[1], rotations=[0])
    (template,), geometry = codebook.templates, codebook.geometry
    finder = Finder(Codebook((DEAD, template), geometry))
    (placed,), drawn = next(finder.detect([image], 1, stretches=(1, 1.2), sketched=True))
    spread = np.floor(0.5 + template.elements * (1.2, 1.2, 1)).astype(int)
    responses = geometry.pyramid(image).levels[0] * geometry.front_end.unit()
    scores = naive.scores(responses, replace(template, elements=spread), 0, False)
    assert placed.score == pytest.approx(scores.max(), abs=1e-3)
    assert placed.score == pytest.approx(scores[int(placed.row), int(placed.col)], abs=1e-3)
    assert (placed.template, drawn.strokes[0].template, placed.scale) == (1, 1, 1.2)
    assert_allclose(np.ptp(drawn.strokes[0].box, axis=0), 1.2 * 65, atol=1)


def test_finds_mirror_images_only_if_asked(flag):
    image = scene((100, 100), [(FLAG, 50, 50, 22.5, 1, True)])
    assert flag.detect(image, threshold=25).empty
    found = flag.detect(image, threshold=25, mirror=True)
    assert found[["rotation", "mirrored"]].to_numpy().tolist() == [[22.5, True]]


def test_finds_an_object_across_the_edge(flag):
    found = flag.detect(scene((100, 100), [(FLAG, 88, 50, 0, 1)]), 1)
    assert_allclose(found[["row", "col"]], [(88, 50)], atol=3)


def test_a_mask_limits_the_centres(flag):
    image = scene((90, 200), [(FLAG, 45, 45, 0, 1), (FLAG, 45, 150, 0, 1)])
    right = np.indices(image.shape)[1] > 100
    assert len(flag.detect(image)) == 2
    assert_allclose(flag.detect([image, image], mask=[right, ~right])["col"], [150, 45], atol=3)
    with pytest.raises(ValueError, match="mask has shape"):
        flag.detect(image, mask=right.T)


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (40, 41)])
def test_a_small_image_gives_a_message_and_no_detections(flag, shape):
    image = np.random.default_rng(0).random(shape)
    with pytest.warns(UserWarning, match="smaller than the 65 x 65 template"):
        found = flag.detect([image])
    assert found.empty
    assert list(found.columns) == COLUMNS
    assert flag.transform([image]).shape == (1, 1)


def test_the_false_alarm_rate_holds_on_new_backgrounds(flag):
    rng = np.random.default_rng(0)
    clutter = [gaussian_filter(rng.random((250, 250)), 1.2) for _ in range(48)]
    model = copy.deepcopy(flag).set_params(scales=(1,))
    model.codebook_ = model.codebook_.lowered(np.array([-30.0]))  # so that no threshold is near 0
    model.calibrate(clutter[:16])
    for rate in (10, 50):
        assert rate / 2 < len(model.detect(clutter[16:], false_alarms=rate)) / 2 < 2 * rate


def test_blank_and_noisy_images_give_nothing(flag):
    assert flag.detect([np.zeros((200, 200)), np.random.default_rng(0).random((300, 300))]).empty


def test_bad_examples_are_errors():
    with pytest.raises(ValueError, match="one size"):
        ActiveBasis().fit([crop(), crop()[1:]])
    with pytest.raises(ValueError, match="blank"):
        ActiveBasis().fit([np.ones((40, 40))])
