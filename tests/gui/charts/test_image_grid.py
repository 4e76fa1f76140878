import numpy as np

from mdlgui.gui.charts.image_grid import image_grid


def test_each_image_stands_upright_under_its_caption():
    images = np.arange(7 * 8 * 12).reshape(7, 8, 12)
    cells, frames, texts = image_grid("", images, list("abcdefg"), columns=3).marks
    assert len(set(frames.y0)) == 3 and np.isfinite(cells.values).sum() == images.size
    for at, image in enumerate(images):
        drawn = cells.values[frames.y0[at] : frames.y1[at], frames.x0[at] : frames.x1[at]]
        np.testing.assert_array_equal(drawn, image)
        assert frames.x0[at] < texts.x[at] < frames.x1[at] and texts.y[at] == frames.y0[at]
