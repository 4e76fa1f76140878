"""Every family's code gives the targets back, in the bits that its criterion shows."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mdlgui.engine.analysis.messages import encode, two_part_code
from mdlgui.engine.base.errors import Cancelled, InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.messages import PART_HELP
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import GeneratorOptions, PointEdit
from mdlgui.engine.run.assessing import fitted_grid
from mdlgui.files.code_file import decode_bytes, file_bytes, write_code
from mdlgui.files.memory import table_of

NUMBERS = [
    "linear l2=0,30",
    "linear l1=20",
    "polynomial degree=0..2",
    "polynomial degree=2 l1=5",
    "polynomial degree=2 keep=1,2",
    "gaussian-basis bases=1,4",
    "sigmoid-basis bases=3 width=0.2",
    "fourier-basis bases=2,3 width=1,2",
    "splines knots=2,4 degree=0,3",
    "splines knots=6 degree=1 l1=5",
    "tree depth=1,4",
    "tree keep=2 depth=2",
    "network hidden=6x4 epochs=0,150",
]
CLASSES = [
    "least-squares",
    "perceptron",
    "logistic l2=1 degree=1,2",
    "logistic l1=3",
    "logistic l2=1 keep=1",
    "naive-bayes",
    "naive-bayes keep=1",
    "tree depth=1,3,30",
    "adaboost rounds=1,12 depth=2",
    "network hidden=8 epochs=0,40 l1=0.5",
]


def mixed_table(classes=0, rows=120, seed=0):
    """Two numbers with gaps, a category, a constant, and a target with gaps that depends on them."""
    random = np.random.default_rng(seed)
    a = random.normal(size=rows).round(2)
    b = random.uniform(0, 900, rows).round()
    group = random.integers(3, size=rows)
    signal = 2 * a + np.sin(b / 200) + (group == 1) + random.normal(0, 0.3, rows)
    a[::17], group[5::23] = np.nan, -1
    if classes:
        labels = np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes)).astype(np.int32)
        target = Column("größe", "categorical", labels, ("=low", "mid, really", "zénith")[:classes])
    else:
        target = Column("price", "numeric", signal.round(2))
    target.values[3::40] = -1 if classes else np.nan
    inputs = Column("a", "numeric", a), Column("b", "numeric", b), Column("one", "numeric", np.ones(rows))
    return Table(
        "mixed", (*inputs, Column("group", "categorical", group.astype(np.int32), ("p", "q", "r")), target)
    )


def image_table(rows=150):
    random = np.random.default_rng(0)
    labels, images = random.integers(3, size=rows), random.integers(0, 60, (rows, 12, 12), np.uint8)
    for label in range(3):
        images[labels == label, 3 * label + 2 : 3 * label + 4, 2:10] += 150
    return table_of(images, labels)


@pytest.mark.parametrize("model", NUMBERS)
def test_two_part_numbers(round_trip, model):
    encoded, _ = round_trip(mixed_table(), model)
    assert encoded.parts["residuals"] < encoded.uniform_bits - 100


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", CLASSES)
def test_two_part_classes(round_trip, model, classes):
    encoded, _ = round_trip(mixed_table(classes), model)
    assert encoded.parts["residuals"] < 0.9 * encoded.uniform_bits


@pytest.mark.parametrize(
    "model", ["least-squares l2=10", "network hidden=4 epochs=30 l1=0.1", "naive-bayes keep=3", "tree"]
)
def test_two_part_images(round_trip, model):
    encoded, _ = round_trip(image_table(), model)
    assert encoded.parts["residuals"] < encoded.uniform_bits / 2


def test_strokes(round_trip, run):
    table, model = image_table(), "network view=strokes hidden=4 epochs=40 l1=0.1"
    round_trip(table, model, "prequential", subsample=30)
    round_trip(table, model)
    results = run(table, model)
    code, x = two_part_code(results, 0), results.data.x[:50]
    assert (
        code.at(code.precisions[-1]).outputs(x).argmax(axis=1) == results.outputs(0, x).argmax(axis=1)
    ).all()


@pytest.mark.parametrize(
    ("classes", "model"),
    [
        (0, "polynomial degree=1,2 l2=0.0123456"),
        (0, "knn k=3 keep=1"),
        (0, "network hidden=4x3 epochs=30"),
        (3, "logistic l2=0.1"),
        (3, "knn k=5"),
        (2, "naive-bayes var_smoothing=0.01"),
        (2, "tree depth=2 impurity=entropy"),
        (2, "adaboost rounds=3"),
        (2, "svm"),
        (3, "svm c=10"),
        (3, "least-squares"),
    ],
)
def test_prequential(round_trip, classes, model):
    encoded, _ = round_trip(mixed_table(classes), model, "prequential")
    assert encoded.parts["residuals"] < 0.95 * encoded.uniform_bits
    assert "weights" not in encoded.parts


@pytest.mark.parametrize("code", ["two-part", "prequential"])
@pytest.mark.parametrize(
    "options",
    [
        {"missing": "drop"},
        {"test_share": 0.3},
        {"subsample": 50, "seed": 7},
        {"subsample": 40, "test_share": 0.2, "missing": "drop"},
        {"features": ("b", "a"), "scale": "minmax"},
        {"features": ("a", "b", "group"), "scale": "none"},
    ],
)
def test_rows_and_columns_left_out(round_trip, code, options):
    round_trip(mixed_table(), "linear", code, **options)
    _, decoded = round_trip(mixed_table(3), "naive-bayes", code, **options)
    assert bool(decoded.unsent) == ("subsample" in options)


def test_a_class_that_only_a_dropped_row_has(round_trip):
    table = mixed_table(3)
    labels = table.columns[-1].values
    labels[labels == 0], labels[0] = 1, 0
    for model in CLASSES:
        round_trip(table, model, missing="drop")


VALUES = st.one_of(
    st.integers(-5, 5).map(float),
    st.decimals(-100, 100, places=3).map(float),
    st.floats(-1e30, 1e30).map(lambda v: v * (abs(v) > 1e-30)),
)


@given(
    st.lists(st.tuples(VALUES, VALUES | st.just(np.nan), VALUES), min_size=4, max_size=25),
    st.sampled_from(
        [
            "linear l2=1",
            "polynomial degree=3 l2=0.001",
            "gaussian-basis bases=3 l2=0.001",
            "tree",
            "network epochs=2",
        ]
    ),
    st.sampled_from(["two-part", "prequential"]),
)
def test_any_table_of_numbers(round_trip, rows, model, code):
    values = np.array(rows)
    assume(len(set(values[:, 2])) > 1)
    round_trip(table_of(values[:, :2], values[:, 2]), model, code, task="regression", missing="impute")


@given(
    st.lists(
        st.tuples(VALUES, st.sampled_from("uvw"), st.sampled_from(["a", "B b", "ç", "07"])),
        min_size=4,
        max_size=25,
    ),
    st.sampled_from(["logistic l2=1", "least-squares l2=1", "naive-bayes", "tree", "network epochs=2"]),
)
def test_any_table_of_classes(round_trip, rows, model):
    numbers, groups, labels = map(np.array, zip(*rows, strict=True))
    assume(len(set(labels)) > 1)
    table = table_of(numbers, labels)
    round_trip(
        replace(table, columns=(replace(table_of(groups).columns[0], name="g"), *table.columns)), model
    )


@pytest.mark.parametrize("code", ["two-part", "prequential"])
@pytest.mark.parametrize("model", ["logistic l2=0.01", "tree", "naive-bayes", "network hidden=32 epochs=60"])
def test_random_labels_do_not_compress(run, code, model):
    random = np.random.default_rng(0)
    results = run(table_of(random.normal(size=(300, 8)), random.integers(4, size=300)), model, ("cv",))
    encoded = encode(results, 0, code)
    assert encoded.total > encoded.uniform_bits == 600


def test_an_exact_fit_is_short_and_finite(round_trip):
    x = np.arange(200.0)
    encoded, _ = round_trip(table_of(x, 3 * x**2 - 7 * x + 2), "polynomial degree=2")
    assert encoded.parts["residuals"] < 3 and encoded.total < 130
    encoded, _ = round_trip(table_of(x / 7, np.pi * x / 7 + 1), "polynomial degree=1..3")
    assert encoded.total < 200 * 16  # what float64's rounding leaves, of 53 bits a row


def test_noisy_cubics_get_degree_3(run):
    picks = [
        run(
            GENERATORS["polynomial"].table(GeneratorOptions(1000, seed=seed)), "polynomial degree=0..9"
        ).choice["mdl"]
        for seed in range(100)
    ]
    assert picks.count(3) >= 95


@pytest.mark.parametrize(("classes", "model"), [(0, m) for m in NUMBERS] + [(3, m) for m in CLASSES])
def test_a_message_taken_apart(run, classes, model):
    results = run(mixed_table(classes), model)
    index = len(results.candidates) - 1
    code = two_part_code(results, index)
    coarse, best, fine = (code.at(p) for p in (code.precisions[0], code.best, code.precisions[-1]))
    assert best.total == pytest.approx(results.totals("mdl")[index])
    free = two_part_code(results, index, faithful=False)
    assert free.at(free.best).total <= min(free.at(precision).total for precision in free.precisions) + 3
    assert set(best.parts) <= set(PART_HELP) and sum(best.parts.values()) == pytest.approx(best.total)
    assert (
        np.abs(coarse.weights).sum() <= np.abs(fine.weights).sum()
        and coarse.data_bits > fine.data_bits - 3
        and coarse.step > fine.step
    )
    # On other rows than it was sent with, the finest one is all but the fitted model.
    other = run(mixed_table(classes, seed=1), "tree depth=1", ("cv",)).data.x
    quantised, fitted = fine.outputs(other), results.outputs(index, other)
    if classes:
        assert np.mean(quantised.argmax(axis=1) == fitted.argmax(axis=1)) > 0.95
        assert quantised.sum(axis=1) == pytest.approx(1)
    else:
        assert np.abs(quantised - fitted).mean() < 0.05 * max(fitted.std(), 1)


def test_the_residuals_are_those_of_the_quantised_model(run):
    results = run(GENERATORS["sine"].table(GeneratorOptions(400)), "polynomial degree=5")
    code = two_part_code(results, 0)
    for precision in (code.best - 6, code.best):
        message = code.at(precision)
        errors = (results.data.y - message.outputs(results.data.x)) / message.noise
        density = np.exp(-(errors**2) / 2) / (message.noise * np.sqrt(2 * np.pi))
        assert message.parts["residuals"] == pytest.approx(-np.log2(density * 1e-4).sum(), abs=2)


def test_writing_reports_a_file_that_decoded(run, tmp_path):
    moved = (
        PointEdit(4, (("x", 1 / 3), ("t", 2 / 3))),
        PointEdit(9),
        PointEdit(30, (("x", 0.5), ("t", 0.0))),
    )
    results = run(GENERATORS["sine"].table(GeneratorOptions()), "polynomial", edits=moved)
    for code in ("two-part", "prequential"):
        report = write_code(tmp_path / "a.mdlcode", results, 0, code)
        assert (
            report.file_bytes == (tmp_path / "a.mdlcode").stat().st_size < report.gzip_bytes < report.xz_bytes
        )


def test_the_receiver_needs_only_the_inputs(run):
    table = mixed_table()
    a, b, one, group, target = table.columns
    for features, tables in {
        ("b", "a"): [(a, b), (b, a), (a, b, target), (group, b, a)],
        ("a", "b", "group"): [(a, b, group), (a, b, one, group), (target, a, b, group)],
    }.items():
        content = file_bytes(encode(run(table, "linear", features=features), 0))
        for columns in tables:
            np.testing.assert_array_equal(decode_bytes(content, Table("t", columns)).values, target.values)
        with pytest.raises(InputError, match="cannot be found among the columns"):
            decode_bytes(content, Table("t", (a, target)))


@pytest.mark.parametrize("criterion", ["mdl", "prequential"])
def test_costly_lengths_wait_to_be_asked_for_and_can_be_stopped(run, criterion):
    results = run(mixed_table(3), "logistic l2=0.1..10:400", ("cv",))
    fitted, stop = fitted_grid(results, range(400), SILENT), Event()
    assert not CRITERIA[criterion].cheap(fitted)
    stop.set()
    with pytest.raises(Cancelled):
        CRITERIA[criterion].assess(fitted, Monitor(stop))
    assert np.isfinite(
        run(GENERATORS["sine"].table(GeneratorOptions()), "polynomial degree=0..10", None).totals(criterion)
    ).all()


def test_a_family_says_why_it_has_no_code(run):
    table = mixed_table(2)
    assert "no weights or tree" in run(table, "knn").assessments["mdl"][0].reason


@pytest.mark.parametrize(
    "model", ["polynomial degree=2 l1=5", "gaussian-basis bases=4", "fourier-basis bases=3"]
)
def test_a_message_does_not_depend_on_the_blocks_that_its_terms_are_computed_in(run, model, monkeypatch):
    results = run(GENERATORS["sine"].table(GeneratorOptions(rows=300)), model, ("cv",))
    whole = file_bytes(encode(results, 0))
    monkeypatch.setattr("mdlgui.engine.coding.codecs.terms.BLOCK_VALUES", 1)
    assert file_bytes(encode(results, 0)) == whole


@pytest.mark.parametrize("model", ["logistic", "tree depth=2"])
def test_stop_ends_a_message_that_is_being_written(run, model):
    code, stop = two_part_code(run(mixed_table(3), model, ("cv",)), 0), Event()
    stop.set()
    for write in (code.at, code.encode):
        with pytest.raises(Cancelled):
            write(code.best, Monitor(stop))
