"""What a user gets with no options, against scikit-learn on a table that was prepared by hand."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdlgui
from mdlgui.cli import main
from mdlgui.engine.checks.probe import held_out_errors
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.project import load_project
from tests.engine.checks.test_checks import (
    AMOUNT,
    DAYS,
    FAULTS,
    ILL,
    ROW,
    drawn,
    noise,
    series,
    spoiled,
    table,
    walk,
)
from tests.files.project.sample import SAMPLES

LINEAR = {"linear": {"l2": 0}}
LOGISTIC = {"logistic": {"l2": 0.1}}
TEN_FOLDS = KFold(10, shuffle=True, random_state=0)


def select(frame, models=LINEAR, **options):
    return mdlgui.select(frame, target="y", models=models, criteria="cv", **options)


def checks(selection):
    return {check["kind"]: check for check in selection.to_dict()["checks"]}


SCALED_LINE = make_pipeline(StandardScaler(), LinearRegression())


def by_hand(frame, model=None):
    x, scoring = frame.drop(columns="y"), "neg_mean_squared_error"
    return -cross_val_score(model or LinearRegression(), x, frame.y, cv=TEN_FOLDS, scoring=scoring).mean()


def test_a_leak_is_left_out_unless_the_user_names_it():
    frame = table(AMOUNT, x=2 * AMOUNT)
    mended = select(frame, score="mse")
    assert mended.best_score == pytest.approx(by_hand(frame.drop(columns="x")))
    assert f"by {np.sqrt(mended.best_score):.1f}"[:4] in checks(mended)["leak"]["message"].split("with it")[1]
    for obeyed in (
        select(frame, features=["a", "x"]),
        select(frame, as_is=True),
        select(frame, declined="leak"),
    ):
        assert obeyed.best_score < 1e-9 and not checks(obeyed)["leak"]["mended"]


def test_two_leaks_do_not_excuse_each_other():
    assert select(table(AMOUNT, x=2 * AMOUNT, z=np.log(AMOUNT))).to_dict()["features"] == ["a", "b", "c"]


def test_a_named_scheme_keeps_its_rows():
    frame = FAULTS["duplicates None: a tenth twice"]
    named = select(frame, cv="kfold:10", score="mse")
    assert named.best_score == pytest.approx(by_hand(frame)) and not checks(named)["duplicates"]["mended"]
    assert not checks(select(frame, test_share=0.2))["duplicates"]["mended"]


def test_dates_from_pandas_get_forward_splits():
    frame = series(walk(4), day=DAYS)
    assert select(frame).best_score == select(frame.drop(columns="day"), cv="forward:5").best_score


def test_telling_gaps_are_marked():
    gap = noise(8) > 1
    frame = table(AMOUNT + 30 * gap, x=np.where(gap, np.nan, noise(7)))
    marked = select(frame, score="mse")
    model = make_pipeline(SimpleImputer(add_indicator=True), LinearRegression())
    assert marked.best_score == pytest.approx(by_hand(frame, model))
    assert marked.to_dict()["features"] == ["a", "b", "c", "x"]
    x = frame.drop(columns="y")
    assert marked.predict(x) == pytest.approx(model.fit(x, frame.y).predict(x))


def test_a_blank_category_is_a_category():
    job = drawn(["owner", "staff", "staff", "blank"])
    frame = table(AMOUNT + 30 * (job == "blank"), job=job)
    blank = select(frame.replace("blank", None))
    assert blank.best_score == pytest.approx(select(frame).best_score)
    assert "marked as missing" in repr(blank) and "imputed" not in repr(blank)


@pytest.mark.parametrize("failures", [2, 10])
def test_dropping_rows_never_removes_a_class(failures):
    failed = failures > ROW
    frame = table(np.where(failed, "failed", "fine"), x=np.where(failed, np.nan, noise(7)))
    found = select(frame, LOGISTIC)
    assert list(found.classes) == ["failed", "fine"] and found.to_dict()["rows"] == len(frame)


def test_counts_stand_for_cases():
    cells = [(dose, sex, y) for dose in ("low", "high") for sex in "fm" for y in ("no", "yes")]
    frame = pd.DataFrame(cells, columns=["dose", "sex", "y"]).assign(Freq=[90, 10, 80, 20, 30, 70, 0, 60])
    cases = frame.loc[frame.index.repeat(frame.Freq)].drop(columns="Freq")
    counted = select(frame, LOGISTIC)
    assert counted.to_dict()["rows"] == 360 and list(checks(counted)) == ["counts"]
    assert counted.best_score == select(cases, LOGISTIC, as_is=True).best_score
    with pytest.raises(mdlgui.InputError, match="whole number"):
        select(frame.assign(Freq=0.5), LOGISTIC, counts="Freq")
    with pytest.raises(mdlgui.InputError, match="limit"):
        select(frame.assign(Freq=10**9), LOGISTIC, counts="Freq")


@pytest.mark.parametrize(
    ("name", "models", "task"),
    [
        ("number_of_claims", "knn", "regression"),
        ("grade", "knn", "classification"),
        ("visits", "logistic", "classification"),
    ],
)
def test_a_target_that_counts_is_a_number(name, models, task):
    counts = pd.Series(np.random.default_rng(0).poisson(1.5, len(ROW)), name=name)
    found = mdlgui.select(table(AMOUNT)[["a", "b"]], counts, models=models, criteria="cv")
    assert found.to_dict()["task"] == task


@pytest.mark.parametrize("slip", [30, 60_000, -4321])
def test_an_extreme_input_cannot_wreck_the_fit(slip):
    frame = table(AMOUNT + 20 * noise(1), a=spoiled(noise(1), slip, 1))
    found = select(frame, score="mse")
    assert f"{slip:,} in row 4," in checks(found)["extreme"]["message"]
    assert found.best_score == pytest.approx(by_hand(frame.drop(index=3)))


def test_an_extreme_target_stays_until_it_is_left_out():
    frame = table(spoiled(AMOUNT, 5200, 1))
    found = select(frame, score="mse")
    check = checks(found)["extreme"]
    assert not check["mended"] and found.best_score == pytest.approx(by_hand(frame))
    without = select(frame, score="mse", without_rows=4)
    assert without.best_score == pytest.approx(by_hand(frame.drop(index=3))) and not checks(without)
    said = [float(part.split()[0]) for part in check["message"].split(" by ")[1:]]
    assert said == pytest.approx(np.sqrt([found.best_score, without.best_score]), rel=0.05)


def test_a_saved_project_mends_alike_when_it_is_run_again(tmp_path, capsys):
    found = select(FAULTS["leak x: another unit"])
    found.save(path := tmp_path / "a.mdlproj")
    assert load_project(path).results.checks[0].mended
    main(["select", str(path), "--json", "--seed", "0"])
    assert json.loads(capsys.readouterr().out)["selected"] == found.to_dict()["selected"]


def test_a_project_of_an_earlier_release_is_not_mended():
    stored = load_project(SAMPLES / "release-1.1.mdlproj").experiment
    again = Experiment(DataRef("t"), target="y", models=(ModelGrid("linear"),), declined=stored.declined)
    for name in ("leak x: another unit", "duplicates None: a tenth twice", "missing-code x: 99"):
        assert [check.mended for check in prepare(again, table_of(FAULTS[name])).checks] == [False]


def test_a_last_category_is_no_sure_target(tmp_path, capsys):
    frame = table(drawn(["bay", "ocean", "inland"]), home_value=AMOUNT).rename(columns={"y": "coast"})
    frame.to_csv(path := tmp_path / "homes.csv", index=False)
    main(["inspect", str(path), "--json"])
    (check,) = json.loads(capsys.readouterr().out)["checks"]
    assert check["kind"] == "guessed-target" and "'home_value'" in check["message"]


def test_auto_is_the_default(auto_by_default, tmp_path, capsys):
    (frame := table(ILL)[:30]).to_csv(path := tmp_path / "small.csv", index=False)
    main(["select", str(path), "--json", "--cv", "2", "--criteria", "cv"])
    kinds = {entry["model"] for entry in json.loads(capsys.readouterr().out)["candidates"]}
    assert len(kinds) > 3 and kinds == set(select(frame, None, cv=2).table()["model"])
    main(["select", "builtin:sine", "--json", "--criteria", "cv"])
    assert {entry["model"] for entry in json.loads(capsys.readouterr().out)["candidates"]} == {"polynomial"}


def test_the_quick_model_leaves_one_row_out():
    x, y = np.column_stack([noise(1), noise(2)])[:30], AMOUNT[:30]
    expected = y - cross_val_predict(LinearRegression(), x, y, cv=LeaveOneOut())
    assert held_out_errors(x, y[:, None])[:, 0] == pytest.approx(expected, abs=0.1)


def test_a_last_row_of_sums_is_left_out():
    frame = table(AMOUNT).abs()
    summed = pd.concat([frame, frame.sum().to_frame().T], ignore_index=True)
    found = select(summed, score="mse")
    assert found.best_score == pytest.approx(by_hand(frame))
    assert checks(found)["totals"]["message"].endswith("is the sum of the rows above it, so it is left out.")
    kept = select(summed, score="mse", as_is=True)
    assert kept.best_score == pytest.approx(by_hand(summed)) and not checks(kept)["totals"]["mended"]


def test_a_zero_is_a_gap_only_where_validation_plainly_improves():
    pressure, unread = (120 + 10 * noise(7)).round(), ROW % 10 == 0
    with_zeros = np.where(unread, 0, pressure)
    coded = select(table(AMOUNT + pressure, x=with_zeros), score="mse")
    assert checks(coded)["missing-code"]["mended"]
    assert (
        coded.best_score == select(table(AMOUNT + pressure, x=np.where(unread, np.nan, pressure))).best_score
    )
    for real in (table(AMOUNT + with_zeros, x=with_zeros), table(AMOUNT, x=with_zeros)):
        assert "missing-code" not in checks(select(real))


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("date", lambda days: days.strftime("%Y%m%d").astype(int)),
        ("order date", lambda days: (days - pd.Timestamp("1899-12-30")).days),
        ("timestamp", lambda days: (days - pd.Timestamp(0)).days * 86_400),
        ("time", lambda days: (days - pd.Timestamp(0)).days * 86_400_000),
    ],
)
def test_a_date_that_is_written_as_a_number_is_a_date(name, written):
    days = pd.date_range("2020-02-20", periods=len(ROW))
    frame = table(AMOUNT + 30 * (days.day_of_week >= 5))
    plain, numbered = frame.assign(**{name: days}), frame.assign(**{name: written(days)})
    found, expected = (select(rows, features=["a", name], cv=5) for rows in (numbered, plain))
    assert found.best_score == pytest.approx(expected.best_score)
    assert found.predict(numbered) == pytest.approx(expected.predict(plain))
    as_is = select(numbered, features=["a", name], as_is=True, score="mse")
    assert as_is.best_score == pytest.approx(by_hand(numbered[["a", name, "y"]], SCALED_LINE))
