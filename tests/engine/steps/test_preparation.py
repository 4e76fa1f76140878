import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.steps.preparation import learn_preparation

INPUTS = (Input("a"), Input("far"), Input("constant"), Input("colour", ("blue", "green", "red")))
SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler, "none": FunctionTransformer}


def rows(seed, colours, gaps):
    random = np.random.RandomState(seed)
    numbers = [random.randn(40), 1e6 + random.rand(40), np.full(40, 0.1 + seed)]
    x = np.column_stack([*numbers, random.choice(colours, 40)])
    return np.where(random.rand(*x.shape) < gaps, np.nan, x)


def learned_from(x, inputs, scale):
    return learn_preparation(Dataset(x, np.zeros(len(x)), inputs, "t", np.arange(len(x))), scale)[0]


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("scale", SCALERS)
def test_equals_scikit_learn_on_new_rows_with_unseen_categories(scale, gaps):
    train, new = rows(0, [0, 2], gaps), rows(1, [-1, 0, 1, 2], 0.2)
    numbers = make_pipeline(SimpleImputer(), SCALERS[scale]()).fit(train[:, :3])
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    category = make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot).fit(train[:, 3:])
    expected = np.hstack([numbers.transform(new[:, :3]), category.transform(new[:, 3:])])

    learned, before = learned_from(train, INPUTS, scale), new.copy()
    np.testing.assert_allclose(learned.transform(new), expected, atol=1e-8)
    np.testing.assert_array_equal(new, before)
    assert learned.columns.names == ["a", "far", "constant", "colour = blue", "colour = red"]
    assert learned.columns.one_hot == ((3, 5),)


def test_images_are_divided_by_255_or_standardised():
    images = np.random.RandomState(0).randint(0, 256, (30, 3)).astype(np.uint8)
    for scale, expected in (("pixels", images / 255), ("standard", StandardScaler().fit_transform(images))):
        prepared = learned_from(images, INPUTS[:3], scale).transform(images)
        np.testing.assert_allclose(prepared, expected, atol=1e-6)
