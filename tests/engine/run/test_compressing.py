"""Each kind's bits: against a count by hand, against the file that they stand for, and in words."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.naive_bayes import GaussianNB

import mdlgui
from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.analysis.messages import encode
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.coding.prequential.learner import sending_order
from mdlgui.engine.criteria.compression import COMPRESSION, Compression
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.bits import bits_in_words, outlook
from mdlgui.engine.run import compressing
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.code_file import decode_bytes, file_bytes, write_code
from mdlgui.files.sources import load_table

G = ModelGrid.of


def table_of(**columns):
    return Table("t", tuple(Column(name, "numeric", np.asarray(v, float)) for name, v in columns.items()))


def run(table, *models, publish=None, **choices):
    choices = {"cv": "kfold:3", "target": table.columns[-1].name} | choices
    return evaluate(prepare(Experiment(models=models, **choices), table), publish=publish)


def noisy(rows=120, classes=0):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, rows)).round(2)
    y = np.exp(1 + a / 2 + random.normal(0, 0.2, rows)).round(1)
    b[::9] = np.nan
    return table_of(a=a, b=b, y=np.digitize(y, [2, 4][: classes - 1]) if classes else y)


def assert_decodes(results, table):
    """The file is the bits shown, the parts that all pay alike, and a header."""
    for index in results.compression.lengths:
        encoded = encode(results, index, COMPRESSION)
        content, shown = file_bytes(encoded), results.compression.bits(index)
        assert encoded.own.total - encoded.parts["structure"] == pytest.approx(shown)
        assert encoded.total / 8 - 1 <= len(content) <= encoded.total / 8 * 1.001 + 32
        decoded = decode_bytes(content, Table("inputs", table.columns[:-1]))
        sent = np.isfinite(decoded.values)
        assert sent.sum() == table.rows - decoded.unsent >= results.compression.rows
        np.testing.assert_array_equal(decoded.values[sent], table.columns[-1].values[sent])


@pytest.fixture(scope="module")
def iris():
    return run(load_table(DataRef("builtin:iris")), G("naive-bayes"), G("knn", k="1,5"), G("svm"))


def test_iris_takes_what_a_student_computes_with_no_model(iris):
    assert iris.compression.no_model_bits == pytest.approx(150 * math.log2(3))
    assert "takes 238 bits with no model" in bits_in_words(iris)[0]
    assert set(iris.compression.lengths) == {one.index for one in leaderboard(iris)}


def test_a_block_costs_what_scikit_learns_model_of_the_rows_before_it_says(iris):
    x, y, order = iris.data.x, iris.data.y, np.random.RandomState(0).permutation(150)
    known, due = np.split(order, [iris.compression.sent[-2]])
    scores = np.log(GaussianNB().fit(x[known], y[known]).predict_proba(x[due]) + 1 / len(known))
    by_gain = [
        -np.log2(softmax(gain * scores, axis=1)[np.arange(len(due)), y[due]]).sum()
        for gain in np.geomspace(0.2, 20, 50)
    ]
    assert 1 < np.diff(iris.compression.lengths[0])[-1] - min(by_gain) < 7  # the flag and the gain


@pytest.mark.parametrize(
    ("classes", "models"),
    [
        (3, [G("svm"), G("forest", trees="5"), G("logistic", components="1"), G("least-squares")]),
        (0, [G("linear", log_target="yes", keep="1"), G("knn", k="3"), G("boosting", rounds="5")]),
    ],
)
def test_every_kind_is_a_file_that_decodes(classes, models):
    table = noisy(classes=classes)
    task = "classification" if classes else "regression"
    results = run(table, *models, publish=lambda _: None, task=task, missing="impute", test_share=0.2)
    assert len(results.compression.lengths) == len(models)
    assert all(results.compression.saved(index)[-1] > 0 for index in range(2))
    assert_decodes(results, table)


@pytest.mark.parametrize("choices", [{}, {"subsample": 90, "test_share": 0.1, "seed": 3}])
def test_a_large_table_sends_one_stated_sample(monkeypatch, choices):
    monkeypatch.setattr(compressing, "SAMPLES", (50,))
    results = run(table := noisy(), G("linear"), G("tree", depth="2"), **choices)
    assert results.compression.rows == 50 and "for a sample of 50 rows" in bits_in_words(results)[0]
    assert_decodes(results, table)


def test_a_model_saves_nothing_by_recognising_a_group():
    random = np.random.default_rng(1)
    subject = random.permutation(np.arange(200) % 40)
    a, b = random.normal(size=(2, 40))[:, subject] + random.normal(0, 0.001, (2, 200))
    table = table_of(subject=subject, a=a, b=b, y=random.integers(2, size=40)[subject])
    models, choices = (G("knn", k="1"), G("tree")), {"task": "classification", "features": ("a", "b")}
    grouped = run(table, *models, groups="subject", **choices)
    _, schedule = compressing.sender_and_schedule(grouped, 200, grouped.compression.growth)
    assert all(len(set(schedule.listed[subject == one])) == 1 for one in range(40))
    assert grouped.compression.saved(0)[-1] < 40
    assert_decodes(grouped, table)


def test_rows_in_time_go_in_order():
    table = noisy()
    day = np.random.default_rng(2).permutation(120).astype(float)
    table = replace(table, columns=(Column("day", "numeric", day), *table.columns))
    results = run(table, G("linear"), G("knn"), order_by="day", cv=None, features=("a",))
    _, schedule = compressing.sender_and_schedule(results, 120, results.compression.growth)
    days = day[sending_order(120, 0, schedule)]
    assert all(days[:end].max() == end - 1 for end in results.compression.sent)
    assert_decodes(results, table)


def test_without_a_window_the_winner_is_counted_and_the_rest_as_time_allows(monkeypatch, iris):
    monkeypatch.setattr(compressing, "_cost", lambda *_: compressing.Cost(100.0, 0))
    alone = compressing.compress(iris, SILENT, None)
    assert list(alone.compression.lengths) == [iris.selected] and alone.compression.growth == 200
    assert "nothing to compare" in bits_in_words(alone)[-1]
    seen = []
    seen.append(compressing.compress(iris, SILENT, seen.append))
    assert [len(results.compression.lengths) for results in seen] == [0, 1, 2, 3]


def with_lengths(results, winner, rival):
    other = next(index for index in results.compression.lengths if index != results.selected)
    lengths = {results.selected: np.array(winner), other: np.array(rival)}
    made = Compression(200, np.array([75, 150]), np.array([100.0, 200.0]), lengths)
    return replace(results, compression=made), results.family(other).title.split()[-1][:7]


def test_the_sentences_follow_the_numbers(iris):
    def said(winner, rival):
        results, name = with_lengths(iris, winner, rival)
        return " ".join(bits_in_words(results)), outlook(results, results.compression), name

    why, caption, _ = said([50, 90], [60, 110])
    assert "and 90 with this model" in why and "MDL agrees" in why and "longer" not in why
    assert "saves most, 110 bits, and no other kind is about to catch up" in caption
    why, caption, rival = said([80, 120], [50, 110])
    assert rival in why.partition("MDL picks")[2] and "at 110 bits" in why and "rows it took to learn" in why
    assert rival in caption.partition("saves most")[0] and "overtake after about 40 more" in caption
    why, caption, _ = said([110, 210], [105, 205])
    assert "That is longer" in why and "MDL picks no model" in why and caption.startswith("No model")


def test_rows_put_aside_are_not_among_what_a_model_gets_wrong():
    table = load_table(DataRef("builtin:iris"))
    sentences = [bits_in_words(run(table, G("naive-bayes"), test_share=share))[0] for share in (0, 0.2)]
    whole, part = (int(text.split(" for what it gets wrong")[0].split()[-1]) for text in sentences)
    assert part < 1.2 * whole and "takes 190 bits with no model" in sentences[1]


def test_dates_texts_marked_gaps_and_formulas_are_read_alike_at_both_ends(tmp_path):
    random = np.random.default_rng(0)
    lines = ["when,review,zip_code,age,size,y"]
    for row in range(150):
        good, age = random.integers(2), random.choice(["", "-999", *map(str, range(20, 30))])
        review = f"{['poor', 'great'][good]} value for money number {row}"
        day = np.datetime64("2020-01-01") + random.integers(700)
        lines.append(
            f"{day},{review},{random.integers(5) * 7},{age},{'SML'[row % 3]},{5 * good + random.normal():.1f}"
        )
    (path := tmp_path / "t.csv").write_text("\n".join(lines))
    table = load_table(DataRef(str(path)))
    choices = {"mark_gaps": ("age",), "missing_codes": (("age", -999.0),)}
    choices |= {
        "columns": (("big", "size > 'S'"), ("twice", "2 * big")),
        "levels": (("size", ("S", "M", "L")),),
    }
    names = (*(column.name for column in table.columns[:-1]), "twice")
    results = run(table, G("linear", l2="1"), G("tree", depth="2"), features=names, **choices)
    inputs = {item.name: item for item in results.data.inputs}
    assert (inputs["when"].form, inputs["review"].form, inputs["age"].marked) == ("date", "text", True)
    assert inputs["zip_code"].levels and results.compression.saved(results.selected)[-1] > 50
    assert_decodes(results, table)
    write_code(tmp_path / "a.mdlcode", results, results.selected, COMPRESSION)


@pytest.mark.parametrize("rows", [25, 200])
def test_on_noise_no_kind_gets_the_credit_for_learning_the_mean(rows):
    x, y = np.random.default_rng(0).normal(size=(2, rows)).round(2)
    models = {"polynomial": {"degree": 0}, "knn": {"k": 3}}
    assert "MDL picks no model" in mdlgui.select(x, y, models=models).to_dict()["verdict"]


def test_lengths_that_are_equal_as_shown_are_no_disagreement():
    found = Compression(150, np.array([9]), np.array([238.0]), {4: np.array([63.4]), 1: np.array([62.8])})
    assert found.pick == 4
