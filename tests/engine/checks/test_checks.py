"""Each fault is planted in a clean table, in several guises. It must be found, and its mend must end it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mdlgui
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_tables

ROWS = 240
ROW = np.arange(ROWS)
SUBJECT = ROW // 6
DAYS = pd.date_range("2021-03-01", periods=ROWS).strftime("%Y-%m-%d")


def noise(seed, size=ROWS):
    return np.random.default_rng(seed).normal(size=size).round(3)


def drawn(values, seed=9):
    return np.random.default_rng(seed).choice(values, ROWS)


def walk(seed):
    return noise(seed).cumsum().round(3)


def by_subject(seed):
    return (noise(seed)[SUBJECT] + 0.2 * noise(seed + 50)).round(3)


def spoiled(values, code, count):
    return np.where(ROW % (ROWS // count) == 3, code, values)


AMOUNT = (50 + 6 * noise(1) + 8 * noise(4)).round(2)
ILL = np.where(AMOUNT > 52, "ill", "well")
DIAGNOSIS = np.where(noise(5) > 0, "ill", "well")[SUBJECT]
ANSWERS = drawn([1, 2, 3, 4, 5])


def table(y, **columns):
    return pd.DataFrame({"a": noise(1), "b": noise(2), "c": noise(3)} | columns | {"y": y})


def visits(y, **columns):
    return table(y, a=by_subject(1), b=by_subject(2), c=by_subject(3), **columns)


def series(y, **columns):
    return table(y, a=walk(1), b=walk(2), c=walk(3), **columns)


def checks_of(experiment):
    return prepare(experiment, *load_tables(experiment)).checks


@pytest.fixture
def experiment(tmp_path):
    def experiment(frame, **choices):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        return Experiment(DataRef(str(path)), target="y", models=(ModelGrid.of("knn"),), **choices)

    return experiment


FAULTS = {
    "leak x: a recoding": table(ILL, x=np.where(ILL == "ill", "T", "F")),
    "leak x: a number for each class": table(ILL, x=np.where(ILL == "ill", 7, 3)),
    "leak x: the quantity that was cut": table(ILL, x=AMOUNT),
    "leak x: known only for one class": table(ILL, x=np.where(ILL == "ill", noise(8), np.nan)),
    "leak x: mostly known for one class": table(
        ILL, x=np.where((ILL == "ill") ^ (ROW % 40 == 0), noise(8), np.nan)
    ),
    "leak x: a curve on few rows": table(AMOUNT, x=np.exp(AMOUNT / 10).round(2))[:40],
    "leak x: finer classes": table(ILL, x=np.where(ILL == "ill", drawn(["flu", "cold"]), "none")),
    "leak x: another unit": table(AMOUNT, x=(AMOUNT * 1.8 + 32).round(1)),
    "leak x: a falling function": table(AMOUNT, x=1 / AMOUNT),
    "leak x: bands": table(AMOUNT, x=pd.cut(AMOUNT, 5, labels=list("EDCBA"))),
    "duplicates None: all twice": pd.concat([table(ILL)] * 2).sample(frac=1, random_state=0),
    "duplicates None: a tenth twice": pd.concat([table(AMOUNT), table(AMOUNT)[:24]]),
    "duplicates None: an oversampled class": pd.concat([table(ILL), table(ILL)[ILL == "ill"]]),
    "groups patient_id: numbers": visits(DIAGNOSIS, patient_id=1000 + SUBJECT),
    "groups who: codes": visits(by_subject(4), who=[f"K{at}" for at in SUBJECT]),
    "groups who: shuffled": visits(DIAGNOSIS, who=[f"K{at}" for at in SUBJECT]).sample(
        frac=1, random_state=0
    ),
    "groups file: with running numbers": visits(DIAGNOSIS, file=[f"s{at // 6}_{at % 6}.wav" for at in ROW]),
    "groups tank: nothing in the name": visits(by_subject(4), tank=SUBJECT),
    "time-order day: dates": series(walk(4), day=DAYS),
    "time-order day: newest first": series(walk(4), day=DAYS)[::-1],
    "time-order day: shuffled": series(walk(4), day=DAYS).sample(frac=1, random_state=0),
    "time-order year: numbers": series(walk(4), year=1780 + ROW),
    "time-order None: no clock": series(walk(4)),
    "missing-code x: 99": table(AMOUNT, x=spoiled(ANSWERS, 99, 8)),
    "missing-code x: -77": table(AMOUNT, x=spoiled(ANSWERS, -77, 4)),
    "missing-code x: 9": table(AMOUNT, x=spoiled(ANSWERS, 9, 12)),
    "missing-code x: a lone -999": table(ILL, x=spoiled(20 * noise(7), -999, 1)),
    "missing-code x: 999 among ages": table(ILL, x=spoiled(drawn(range(18, 90)), 999, 3)),
    "missing-code y: in the target": table(spoiled(AMOUNT, -9999, 2)),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_its_remedy_ends_it(experiment, name):
    faulty = experiment(FAULTS[name], as_is=True)
    (check,) = [check for check in checks_of(faulty) if check.kind != "identifier"]
    assert f"{check.kind} {check.column}" == name.split(":")[0]
    assert check.kind not in [later.kind for later in checks_of(replace(faulty, **check.mends[0].changes))]


@pytest.mark.parametrize("name", [name for name in FAULTS if "no clock" not in name and name[-3:] != ": 9"])
def test_a_fault_is_mended_unasked_and_one_click_undoes_it(experiment, name):
    faulty = experiment(FAULTS[name])
    study = prepare(faulty, *load_tables(faulty))
    (check,) = [check for check in study.checks if check.kind != "identifier"]
    assert check.mended and check.brief and not check.flatters
    by_hand = replace(faulty, **check.made.changes)
    assert prepare(by_hand, *load_tables(faulty)).experiment == study.experiment

    undone = checks_of(replace(faulty, **check.mends[0].changes))
    assert [again.mended for again in undone if again.kind == check.kind] == [False]


USELESS = {
    "a counter": ("identifier", ROW + 1),
    "a counter with gaps": ("identifier", 5000 + np.cumsum(drawn([1, 1, 2, 5]))),
    "a shuffled counter": ("identifier", np.random.default_rng(0).permutation(ROWS)),
    "labels": ("identifier", [f"AB-{7 * at % 1000:04}" for at in ROW]),
    "one number": ("constant", 2024),
    "one word": ("constant", "spring"),
}


@pytest.mark.parametrize("name", USELESS)
def test_identifiers_and_constants_are_left_out_unasked(experiment, name):
    kind, values = USELESS[name]
    chosen = experiment(table(AMOUNT, q=values))
    study = prepare(chosen, *load_tables(chosen))
    assert [(check.kind, check.column) for check in study.checks] == [(kind, "q")]
    assert study.experiment.features == ("a", "b", "c")


@pytest.mark.parametrize("as_is", [False, True])
def test_an_identifier_passed_from_python_is_kept_only_as_it_is(as_is):
    frame = table(AMOUNT, q=ROW)
    selection = mdlgui.select(frame, target="y", models={"linear": {"l2": 0}}, cv=2, as_is=as_is)
    found = selection.to_dict()
    (check,) = found["checks"]
    assert (check["kind"], check["column"], check["mended"]) == ("identifier", "q", not as_is)
    assert ("q" in found["features"]) == as_is
    assert f"{'Check' if as_is else 'Mended'}: {check['message']}" in repr(selection)


CLEAN = {
    "a strong input": table(AMOUNT, x=(AMOUNT + noise(7)).round(2)),
    "a strong input for classes": table(ILL, x=(AMOUNT + 2 * noise(7)).round(2)),
    "few distinct rows": pd.DataFrame({name: drawn([0, 1, 2], seed) for seed, name in enumerate("abcy")}),
    "an ordinary category": table(AMOUNT + 3 * ANSWERS, region=[f"area {at}" for at in ANSWERS]),
    "ages": table(AMOUNT, age=drawn(range(18, 100))),
    "dates that do not matter": table(AMOUNT, day=DAYS),
    "sorted by an input": table(AMOUNT).sort_values("a"),
    "sorted by the target": table(AMOUNT).sort_values("y"),
    "sorted classes": table(ILL).sort_values("y"),
    "a noisy cause": table((AMOUNT + 0.05 * noise(7)).round(3), x=AMOUNT),
    "a noisy cause at few settings": table(np.sqrt(1 + ROW).round(3) + noise(7) / 200, x=1 + ROW / 20)[:30],
    "an easy problem": table(ILL, **{n: 9 * (ILL == "ill") + noise(s) for s, n in enumerate("abc", 20)}),
    "numbered routes": table(AMOUNT + 20 * noise(6)[ROW % 9], route=[f"R{at % 9}" for at in ROW]),
    "a model year": visits(by_subject(4), modelyear=1970 + SUBJECT),
    "alike but for the name": pd.concat([table(ILL)] * 2).assign(
        name=[f"Ann {at}" for at in range(2 * ROWS)]
    ),
    "a date of birth": table(AMOUNT + ROW, date_of_birth=DAYS),
    "a category that moves the target far": table(noise(7) + 5.5 * (ROW % 2), x=ROW % 2),
    "gaps at random": table(AMOUNT, x=np.where(noise(8) > 0.5, np.nan, noise(7))),
    "a real price of 99": table(
        AMOUNT + 3 * spoiled(drawn(range(5, 30)), 99, 8), x=spoiled(drawn(range(5, 30)), 99, 8)
    ),
    "a far value on the line": table(AMOUNT + spoiled(noise(7), 40, 1), x=spoiled(noise(7), 40, 1)),
    "a skewed target": table(np.exp(2 * noise(1) + noise(7))),
    "hours of a day": table(AMOUNT, h=ROW)[:24],
    "a long tail": table(AMOUNT, x=np.exp(3 + 1.5 * noise(7)).round()),
    "prices that end in 99": table(AMOUNT, x=drawn([19, 29, 49, 79, 99])),
    "a code of -1, 0 and 1": table(AMOUNT, x=drawn([-1, 0, 1])),
    "whole numbers that all differ": table(AMOUNT, x=(2e5 + 5e4 * noise(7) + ROW).round()),
}


@pytest.mark.parametrize("name", CLEAN)
def test_no_check_cries_wolf(experiment, name):
    checks = checks_of(experiment(CLEAN[name]))
    assert [check for check in checks if check.column != "name"] == []


@pytest.mark.parametrize("name", ["sine", "polynomial", "moons", "iris", "wine", "diabetes", "breast-cancer"])
def test_the_built_in_data_is_clean(name):
    assert checks_of(Experiment(DataRef(f"builtin:{name}"))) == ()


def test_sorted_classes_need_shuffling(experiment):
    unshuffled = experiment(table(ILL).sort_values("y"), cv="kfold:3", shuffle=False)
    (check,) = checks_of(unshuffled)
    assert check.kind == "sorted" and checks_of(replace(unshuffled, **check.mends[0].changes)) == ()


def test_test_rows_that_are_training_rows(experiment, tmp_path):
    table(ILL)[:30].to_csv(path := tmp_path / "test.csv", index=False)
    (check,) = checks_of(experiment(table(ILL), test=DataRef(str(path))))
    assert check.kind == "test-overlap" and check.message.startswith("30 of the 30 test rows")


def no_model_bits(results):
    return Sender(results.experiment, results.data).no_model_bits


def test_a_rare_class_that_is_never_found_saves_no_bits():
    frame = table(np.where(ROW % 24 == 0, "sick", "fine"))
    selection = mdlgui.select(frame, target="y", models={"logistic": {"l2": 1}})
    found = selection.to_dict()
    assert [check["kind"] for check in found["checks"]] == ["imbalance"]
    assert "0 of the 10 held-out 'sick' rows" in found["checks"][0]["message"]
    assert no_model_bits(selection._results) < found["candidates"][0]["bits"] < ROWS / 2


def test_a_bell_shaped_target_saves_no_bits_either():
    selection = mdlgui.select(table(noise(7)), target="y", models={"linear": {"l2": 0}}, cv="none")
    assert 0 < selection.to_dict()["candidates"][0]["bits"] - no_model_bits(selection._results) < 30
