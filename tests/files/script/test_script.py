"""The exported scripts are run, and what scikit-learn prints is compared with our own scores.

If MDLGUI_COURSE_PYTHON names another Python, the scripts run there. MDL Lab's own scores come from here.
"""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mdlgui.cli import main
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid, PointEdit
from mdlgui.engine.fitting.shared_parameters import default_params
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.verdict import Verdict
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.engine.schemes import SCHEMES
from mdlgui.engine.scores import SCORES
from mdlgui.files import script
from mdlgui.files.report import opening_of
from mdlgui.files.script.grids import TRANSLATORS
from mdlgui.files.script.pipelines import CandidateSource, Setting
from mdlgui.files.script.scoring import METRICS
from mdlgui.files.sources import load_tables
from tests.files.script.running import output_of, printed

MARKUP = Path(__file__).parents[1] / "markup-in-names.csv"


def export(tmp_path, data, options):
    words = ["select", str(data), "--json", "--criteria", "cv", "--script", str(tmp_path / "s.py")]
    return json.loads(printed(lambda: main([*words, *options.split()])))


def both(tmp_path, data, options):
    """Our JSON, and the script's lines as {name: text}."""
    ours = export(tmp_path, data, options)
    lines = output_of(tmp_path / "s.py").splitlines()[1:]
    return ours, dict(re.sub(r" \(MDL Lab has .*", "", line).rsplit(": ", 1) for line in lines)


def compare(tmp_path, data, options, rel=1e-7, abs=1e-12):
    ours, theirs = both(tmp_path, data, options)
    expected = [c["train" if ours["cv"] == "none" else "validation"] for c in ours["candidates"]]
    expected += [part["error"] for part in (ours["selected"].get("test"), ours.get("nested")) if part]
    found = [np.nan if "left out" in text else float(text) for name, text in theirs.items() if name != "Best"]
    assert found == pytest.approx(np.array(expected, float), rel=rel, abs=abs, nan_ok=True)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Numbers and categories, both with gaps, a rare level, and a target of either kind."""
    random, lines = np.random.default_rng(1), ["a,b,colour,size,t,kind"]
    for row in range(70):
        a, b, noise = random.normal(size=3).round(4)
        colour, size = random.choice(["red", "green", "-"]) if row else "rare", random.choice(["S", "L"])
        t = round(2 * a + b**2 + 2 * (colour == "red") + noise, 3)
        cells = ["" if row % 9 == 4 else a, 50 * b, "" if row % 11 == 5 else colour, size, t]
        lines.append(",".join(map(str, [*cells, ["low", "mid", "high"][int(t > 0.5) + int(t > 2.5)]])))
    path = tmp_path_factory.mktemp("data") / "mixed.csv"
    path.write_text("\n".join(lines))
    return path


def test_every_family_and_score_has_a_translation():
    assert TRANSLATORS.keys() == FAMILIES.keys() and METRICS.keys() == SCORES.keys()


NO_COUNTERPART = {("perceptron", "batch")}  # scikit-learn's takes one row at a time
# Settings without which another parameter has no effect.
NEEDS = {"degree": {"kernel": "poly"}, "constant": {"kernel": "poly"}}
NEEDS |= {"p": {"lp": 1.0}, "penalise_intercept": {"l2": 1.0}, "significance": {"prune": "significance"}}


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_no_parameter_is_passed_over(family):
    """Another value gives another model, or a remark on why it cannot."""

    def translated(params):
        classes = 3 if "classification" in family.tasks and parameter.task != "regression" else 0
        setting = Setting(classes, 1, 1, False, family.name == "naive-bayes", False, "standard", 0, 50)
        text = {name: repr(value) for name, value in params.items()}
        return TRANSLATORS[family.name](CandidateSource(params, text, setting))

    for parameter in family.parameters:
        if (family.name, parameter.name) in NO_COUNTERPART:
            assert translated(default_params(family)).remark
            continue
        base = default_params(family) | NEEDS.get(parameter.name, {})
        values = parameter.choices or parameter.parse(parameter.suggest)
        assert (
            len({translated(base | {parameter.name: value}) for value in (parameter.default, *values)}) > 1
        ), parameter.name


@pytest.mark.parametrize(
    "models",
    [
        "polynomial degree=0,3,12 l2=0,0.01",
        "polynomial degree=3 l2=0,1 penalise_intercept=yes --scale none",
        "linear l2=2 lp=0,1 p=2 penalise_intercept=no,yes --scale minmax",
        "gaussian-basis bases=1,5 width=auto,0.3 l2=0,0.1",
        "sigmoid-basis bases=1,5 width=auto,0.3",
        "fourier-basis bases=1,4 width=1,2",
        "splines knots=2,5 degree=0,3 l2=0,0.1",
        "knn k=1,4,100 weights=uniform,distance",
        "forest trees=3 min_leaf=2 cuts=best,random --model boosting rounds=3 rate=0.5 form=auto,histogram",
        "tree depth=0,1,3 min_leaf=1,4 --model tree ccp_alpha=0.02",
    ],
)
def test_regression(tmp_path, models):
    compare(tmp_path, "builtin:sine", f"--rows 60 --cv kfold:3 --model {models}")


@pytest.mark.parametrize(
    "models",
    [
        "polynomial degree=4 l1=0.1,2 l2=0,1 --model linear l1=3 penalise_intercept=yes",
        "polynomial degree=3 lp=0.5 p=1.5,3",
        "polynomial degree=4 smoothness=0.1 l2=0,1 --model linear smoothness=1",
        "gaussian-basis bases=5 smoothness=0.1 --model fourier-basis smoothness=0.1",
    ],
)
def test_penalties_that_are_solved_in_another_way(tmp_path, models):
    compare(tmp_path, "builtin:sine", f"--cv kfold:2 --model {models}", rel=1e-5)


@pytest.mark.parametrize(
    "models",
    [
        "least-squares l2=0,30",
        "logistic degree=1,3 l2=0,1 --score log-loss",
        "logistic l1=2 l2=0,1 --score log-loss",
        "tree depth=0,2 impurity=gini,entropy --model adaboost rounds=1,4",
        "tree depth=6,none ties=scikit-learn --seed 3",
        "knn k=2,5 --model naive-bayes --score log-loss",
        "tree min_split=2,25 ties=scikit-learn",
        "lda --score log-loss --subsample 30",
        "lda shrinkage=0,0.3 --model qda shrinkage=0,0.3 --score log-loss",
        "forest trees=3 cuts=best,random inputs=auto,1 depth=none,2 --model svm kernel=linear,rbf,poly c=3",
        "boosting rounds=3 form=exact,histogram leaves=none,3 --score log-loss",
    ],
)
def test_classification(tmp_path, models):
    compare(tmp_path, "builtin:gaussians", f"--cv stratified:2 --model {models}", rel=1e-5)


def test_support_vector_regression_agrees_as_far_as_it_converges(tmp_path):
    compare(tmp_path, "builtin:sine", "--cv kfold:2 --model svm gamma=scale,3 epsilon=0.2", rel=0.01)


def test_stochastic_models_come_close_and_say_so(tmp_path):
    network = "--model network hidden=16,8x8 epochs=30"
    compare(tmp_path, "builtin:wine", f"--cv holdout --model perceptron l2=0,0.1 {network} l2=0.1", abs=0.08)
    assert "not equal ones" in (tmp_path / "s.py").read_text().replace("\n", "").replace("    #", "")
    compare(tmp_path, "builtin:diabetes", f"--cv holdout {network}", rel=0.25)


def test_a_model_that_scikit_learn_lacks_is_left_out_with_the_reason(tmp_path):
    options = "--cv holdout --model tree depth=2 prune=none,mdl significance=none,0.01"
    _, theirs = both(tmp_path, "builtin:iris", options)
    assert ["left out" in text for text in theirs.values()] == [False, True, True, True, False]
    assert "# scikit-learn prunes only by cost-complexity." in (tmp_path / "s.py").read_text()


SPLITS = [
    "kfold:3 --repeats 2 --seed 7",
    "kfold:3 --no-shuffle",
    "stratified:2 --repeats 2",
    "holdout:0.4 --repeats 2",
    "holdout:0.4 --no-shuffle",
    "stratified-holdout:0.4",
    "loo",
    "leave-out:2 --sample-splits 5",
    "leave-out:2 --rows 6",
    "complete:3 --rows 6",
    "none",
    "forward:2 --nested 2 --rows 40",
    "bootstrap:3",
]


def test_every_scheme_is_tried():
    assert {text.split()[0].split(":")[0] for text in SPLITS} == SCHEMES.keys()


@pytest.mark.parametrize("splits", SPLITS)
def test_schemes(tmp_path, splits):
    compare(
        tmp_path, "builtin:moons", f"--rows 14 --model logistic l2=1 --score log-loss --cv {splits}", 1e-5
    )


@pytest.mark.parametrize(
    "splits",
    [
        "kfold:2 --nested 3 --test-share 0.2",
        "kfold:2 --repeats 2",
        "kfold:3 --no-shuffle",
        "stratified:3",
        "stratified:3 --repeats 2 --seed 4",
        "stratified:3 --no-shuffle",
        "holdout:0.3",
        "holdout:0.3 --no-shuffle",
        "loo --score balanced-accuracy",
        "leave-out:2 --sample-splits 3",
        "forward:1 --order-by b",
        "bootstrap:3",
    ],
)
def test_schemes_with_groups(tmp_path, splits):
    random = np.random.default_rng(0)
    who = np.sort(random.integers(8, size=50))
    lines = [f"p{g},{random.normal():.4f},{row},{random.choice(['u', 'v'])}" for row, g in enumerate(who)]
    (data := tmp_path / "visits.csv").write_text("\n".join(["who,group,b,class", *lines]))
    compare(tmp_path, data, f"--groups who --model naive-bayes --cv {splits}")


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("cv", ["kfold:3", "leave-out:2 --sample-splits 9"])
@pytest.mark.parametrize("score", SCORES)
def test_scores(tmp_path, score, cv):
    data, model = ("iris", "naive-bayes") if SCORES[score].task == "classification" else ("sine", "linear")
    compare(tmp_path, f"builtin:{data}", f"--model {model} --score {score} --cv {cv} --test-share 0.3")


def test_nested_cross_validation(tmp_path):
    compare(tmp_path, "builtin:sine", "--model polynomial degree=1,3,5 --cv kfold:2 --nested 3")


@pytest.mark.parametrize("rank", ["anova", "mutual-information", "forward", "backward", "exhaustive"])
@pytest.mark.parametrize("data", ["diabetes --model linear", "wine --model naive-bayes --score log-loss"])
def test_keeping_the_best_numbers(tmp_path, data, rank):
    name, options = data.split(" ", 1)
    options = options.replace("linear", f"linear keep=3,99 rank={rank}").replace(
        "bayes", f"bayes keep=3 rank={rank}"
    )
    compare(tmp_path, f"builtin:{name}", f"{options} --cv holdout")


@pytest.mark.parametrize(
    "options",
    [
        "--target t --ignore kind --model linear l2=0,1 --model polynomial degree=2 l2=1 --test-share 0.3",
        "--target t --ignore kind --model gaussian-basis bases=3 l2=1 --model knn --scale none",
        "--target t --ignore kind --model linear --missing drop --subsample 40",
        "--target t --ignore kind --model linear keep=2 rank=anova,forward,mutual-information",
        "--target t --ignore kind --model linear keep=2 rank=backward,exhaustive components=none,1,9",
        "--target t --ignore kind --model splines knots=3 degree=0,2 l2=1 components=none,2",
        "--ignore t --model naive-bayes components=2 --score log-loss",
        "--ignore t --model naive-bayes laplace=0.5 --model logistic l2=1 --score log-loss --scale minmax",
        "--ignore t --model naive-bayes keep=2 rank=anova,forward,mutual-information --score log-loss",
        "--features a,b,size --model lda --model qda shrinkage=0,0.2 --score log-loss",
        "--features colour,size --model naive-bayes --model least-squares",
    ],
)
def test_categories_and_gaps(tmp_path, mixed, options):
    compare(tmp_path, mixed, f"--cv kfold:2 {options}", rel=1e-5)


def test_edited_and_pasted_data(tmp_path):
    cells = "x\tt\n" + "".join(f"{x},5\t{x * x % 7}\n" for x in range(12))
    edits = (PointEdit(0), PointEdit(3, (("t", 9.0),)), PointEdit(12, (("x", 20.0), ("t", 1.0))))
    models = (ModelGrid.of("linear"),)
    experiment = Experiment(
        DataRef("Pasted", pasted=cells), edits, task="regression", models=models, cv="loo"
    )
    results = evaluate(prepare(experiment, *load_tables(experiment)))
    script.write_script(results, 0, tmp_path / "s.py")
    found = runpy.run_path(str(tmp_path / "s.py"))
    assert found["X"]["x"].tolist() == [x + 0.5 for x in range(1, 12)] + [20] and found["y"][2] == 9
    assert found["scores"]["linear"] == pytest.approx(results.scores.validation[0])


def test_images(tmp_path):
    compare(tmp_path, "builtin:mnist", "--subsample 150 --cv holdout --model least-squares l2=10", abs=1e-3)


def test_true_least_squares_up_to_degree_ten(tmp_path, real_data):
    options = "--target mpg --features horsepower --model polynomial degree=1,7,10 --cv kfold:5 --scale none"
    compare(tmp_path, real_data / "Auto.csv", options, rel=1e-9)
    compare(tmp_path, real_data / "Auto.csv", options.replace("--cv", "l2=0.001,1 --cv"), rel=1e-6)


@pytest.mark.parametrize("name", ["weather.nominal.arff", "Default.xlsx", "titanic-train.csv"])
def test_real_files(tmp_path, real_data, name):
    compare(tmp_path, real_data / name, "--model logistic l2=1 --cv kfold:2 --score log-loss", rel=1e-5)


def test_the_script_stands_alone_and_markup_stays_text(tmp_path):
    compare(tmp_path, MARKUP, "--model knn k=2 --cv loo")
    assert list(runpy.run_path(str(tmp_path / "s.py"))["y"][:2]) == ["=1+1", "<LOD"]
    assert "mdlgui" not in (tmp_path / "s.py").read_text()
    assert ",=1+1" not in (tmp_path / "s.script-data.csv").read_text()


def test_quotes_and_backslashes_in_names(tmp_path):
    path = tmp_path / "odd.csv"
    rows = [f"{row % 7},{'ação' if row % 3 else '@{x}'},{row * row % 11}.5" for row in range(20)]
    path.write_text("\n".join(['=x,"it\'s ""a""\\","""""""+t"', *rows]), "utf-8")
    compare(tmp_path, path, "--model linear l2=1 --cv kfold:2")


def test_an_older_scikit_learn_gets_a_clear_stop_before_any_import(tmp_path):
    export(tmp_path, "builtin:sine", "--model linear --score rmse")
    (tmp_path / "sklearn.py").write_text('__version__ = "1.3.2"')
    done = subprocess.run([sys.executable, tmp_path / "s.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("This script needs scikit-learn 1.6 or later, and this is 1.3.2")


def test_pinned_runs_follow_with_their_own_rows_and_settings(tmp_path):
    def run(source, model, **choices):
        experiment = Experiment(DataRef(source), models=(model,), criteria=("cv",), **choices)
        return evaluate(prepare(experiment, *load_tables(experiment)))

    knn = ModelGrid.of("knn", k="3,5")
    present = run("builtin:wine", knn, cv="kfold:2")
    pinned = [
        present,
        run("builtin:wine", knn, cv="kfold:3", scale="none", score="accuracy"),
        run("builtin:sine", ModelGrid.of("polynomial", degree="1,3"), cv="kfold:2"),
        run("builtin:wine", knn, cv="kfold:2", seed=1),
    ]
    files = script.write_script(present, 0, tmp_path / "s.py", pinned=pinned)
    assert [file.name for file in files] == [f"s.script-{pin}data.csv" for pin in ("", "pin3-", "pin4-")]
    assert set(files) <= set(script.files_beside(tmp_path / "s.py"))
    sections = output_of(tmp_path / "s.py").split("\nPinned run ")
    for section, results in zip(sections, pinned, strict=True):
        scores = [float(line.rsplit(": ", 1)[1]) for line in section.splitlines()[-3:-1]]
        assert scores == pytest.approx(results.scores.validation)
    table, _ = load_tables(present.experiment)
    method = dict(opening_of(present, Verdict(""), 0, table, "", pinned).background["Method"])
    assert "Pin 1" not in method and "Scaling: none" in method["Pin 2"] and "degree = 1,3" in method["Pin 3"]


@pytest.mark.parametrize(("scale", "right"), [("standard", 120), ("none", 119)])
def test_scaling_moves_a_row_that_lies_on_a_threshold_as_in_scikit_learn(tmp_path, real_data, scale, right):
    """One held-out row has 0.512 where the threshold is 0.512 too, but for rounding."""
    tree = "tree depth=none min_leaf=30 ties=scikit-learn"
    options = f"--model {tree} --cv stratified-holdout:0.2 --seed 1 --score accuracy --scale {scale}"
    ours, theirs = both(tmp_path, real_data / "diabetes.arff", options)
    [score] = theirs.values()
    assert ours["candidates"][0]["validation"] == pytest.approx(right / 154) == float(score)


@pytest.mark.parametrize("model", ["forest trees=4 min_leaf=6 keep=2,3", "boosting rounds=3 depth=2"])
def test_ensembles_meet_categories_in_the_files_order(tmp_path, model):
    random = np.random.default_rng(0)
    kinds, (a, b, noise) = random.integers(3, size=60), random.normal(size=(3, 60))
    rows = zip(np.array(["p", "q", "r"])[kinds], a, b, kinds + a + noise, strict=True)
    lines = [",".join(map(str, row)) for row in rows]
    (data := tmp_path / "mixed.csv").write_text("\n".join(["kind,a,b,y", *lines]))
    compare(tmp_path, data, f"--cv 3 --model {model}")


@pytest.mark.parametrize("seed", range(4))
def test_mutual_information_keeps_the_same_inputs_where_classes_are_tiny(tmp_path, seed):
    random = np.random.default_rng(seed)
    rows = np.column_stack([random.normal(size=(30, 6)), np.arange(30) % 3])
    np.savetxt(path := tmp_path / "tiny.csv", rows, delimiter=",", header="a,b,c,d,e,f,y", comments="")
    compare(tmp_path, path, "--model naive-bayes keep=1,2,3 rank=mutual-information --cv 2 --score log-loss")
