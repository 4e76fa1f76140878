import numpy as np
import pytest
from scipy import ndimage

import mdlgui
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.models.networks.strokes import edges, strokes_of, upright


def bar(slant, column=14):
    image = np.zeros((28, 28), np.float32)
    for row in range(6, 23):
        start = column + slant * (row - 14)
        image[row, start - 2 : start + 2] = 200
    return image


def test_a_slanted_or_shifted_bar_is_set_upright():
    assert (upright(np.stack([bar(1), bar(-1), bar(0, 5)])) == bar(0)).all()


def test_edges_pool_sobels_gradient():
    image = np.random.default_rng(0).integers(256, size=(12, 12)).astype(np.float32)
    right, down = (ndimage.sobel(image, axis, mode="constant") for axis in (1, 0))
    away = ((np.arange(12)[:, None] + 0.5) / 2 - np.arange(1, 6)) / 1.3
    hills = np.rint(16 * np.maximum(1 - away**2, 0) ** 2)
    parts = edges(image[None])[0] / np.array([2, 3] * 4)[:, None, None]
    # The two parts of each gradient add up to it again.
    angles = np.arange(8) * np.pi / 4
    for gradient, along in ((right, np.cos(angles)), (down, np.sin(angles))):
        assert np.tensordot(np.rint(along), parts, 1) == pytest.approx(hills.T @ gradient @ hills)


def test_a_blank_image_has_no_strokes():
    found = strokes_of(np.stack([bar(0), 0 * bar(0)]).reshape(2, -1) / 255, (28, 28))
    assert np.mean(found**2, axis=1) == pytest.approx([1, 0])


def test_the_view_recognises_shapes_at_places_it_never_saw():
    def shapes(columns):
        bars = [bar(0, column) for column in columns]
        return np.array([*bars, *(image * (np.arange(28) % 8 < 4)[:, None] for image in bars)], np.uint8)

    train, test = (shapes(columns) for columns in (range(3, 11), range(18, 26)))
    labels, models = [0] * 8 + [1] * 8, {"network": {"view": ["plain", "strokes"], "hidden": 8, "epochs": 60}}
    found = mdlgui.select(train, labels, models=models, cv="kfold:2", test=(test, labels)).to_dict()
    plain, strokes = (candidate["test"] for candidate in found["candidates"])
    assert strokes == 0 < plain


@pytest.mark.parametrize(
    ("x", "scale"), [(np.eye(6), None), (np.eye(24, dtype=np.uint8).reshape(6, 8, 12) * 9, "none")]
)
def test_it_needs_images_as_they_are_scaled_by_default(x, scale):
    with pytest.raises(InputError, match="needs whole images"):
        mdlgui.select(x, [0, 1] * 3, models={"network": {"view": "strokes"}}, cv="none", scale=scale)
