import numpy as np
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

from mdlgui.engine.analysis.inspection.importances import MOST_INPUTS, importances, quick_importances
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study


def planted(rows=400, noise_inputs=1, seed=0, **fields):
    """`strong` matters most, then the category `kind`, and the rest not at all."""
    random = np.random.default_rng(seed)
    x = np.column_stack([random.normal(size=(rows, noise_inputs + 1)), random.integers(3, size=rows)])
    y = 2 * x[:, -2] + 2 * (x[:, -1] == 1) + random.normal(size=rows)
    inputs = (
        *(Input(f"noise {at}") for at in range(noise_inputs)),
        Input("strong"),
        Input("kind", tuple("abc")),
    )
    return Dataset(x, y, inputs, "t", np.arange(rows), **fields)


def run(data, model="linear", cv="kfold:5", score=None, **settings):
    experiment = Experiment(models=(ModelGrid.of(model, **settings),), cv=cv, score=score, criteria=("cv",))
    return evaluate(Study.of(experiment, data))


@pytest.mark.parametrize("score", ["mse", "r2"])
def test_on_a_test_set_they_are_those_of_scikit_learn(score):
    def one_hot(x):
        return np.column_stack([x[:, :2], x[:, 2:] == [1, 2]])

    class Reference(LinearRegression):
        def predict(self, x):
            return super().predict(one_hot(x))

    data = planted(test=planted(1500, seed=1))
    reference = Reference().fit(one_hot(data.x), data.y)
    scoring = {"mse": "neg_mean_squared_error", "r2": "r2"}[score]
    expected = permutation_importance(reference, data.test.x, data.test.y, scoring=scoring, random_state=0)
    found = importances(run(data, score=score), 0)
    assert found.worsening == pytest.approx(expected.importances_mean, rel=0.06, abs=0.01)
    assert found.rows == "1,500 test rows"


@pytest.mark.parametrize("cv", ["kfold:5", "none", "holdout:0.5"])
def test_a_model_that_memorises_gets_no_credit_for_noise(cv):
    assert importances(run(planted(), "tree", cv), 0).that_matter() == ["strong", "kind"]


def test_leave_one_out_gives_way_to_folds():
    assert importances(run(planted(), cv="loo"), 0).rows == "400 held-out rows"


def test_the_standard_error_is_the_spread_over_fresh_test_sets():
    found = [importances(run(planted(test=planted(200, seed=s)), cv="none"), 0) for s in range(1, 31)]
    spread = np.std([each.worsening[1] for each in found])
    assert 0.6 < np.mean([each.standard_error[1] for each in found]) / spread < 1.5


def test_a_wide_table_is_cut_down_and_a_seed_repeats_the_result():
    first, second = (importances(run(planted(60, 400), "tree", "holdout", depth="1"), 0) for _ in range(2))
    assert len(first.names) == MOST_INPUTS and first.names[first.order()[0]] == "strong"
    assert (first.worsening == second.worsening).all() and np.count_nonzero(first.worsening) == 1


def test_nothing_is_given_past_the_time_allowed_or_for_two_rows():
    assert quick_importances(run(planted()), 0, 0) is None
    assert quick_importances(run(planted(2), "tree", "none"), 0, 10) is None


def test_an_input_that_the_final_fit_does_not_keep_has_no_importance():
    results = run(planted(40, 12), keep="4")
    found, kept = importances(results, 0), results.fits[0].kept_inputs()
    used = {name for name, worsening in zip(found.names, found.worsening, strict=True) if worsening}
    assert len(found.names) == 14 and used == {results.data.inputs[at].name for at in kept}
