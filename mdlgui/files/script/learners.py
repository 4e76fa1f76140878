"""The classifiers, trees and their ensembles, networks, neighbours and kernels, in scikit-learn's terms."""

from mdlgui.engine.models.ensembles.boosting import uses_histograms
from mdlgui.engine.models.linear_classifiers.logistic.family import is_exact, term_count
from mdlgui.engine.models.networks.run import epochs_of
from mdlgui.engine.models.networks.trainer import automatic_batch
from mdlgui.files.script.pipelines import CandidateSource, Translation, Translator, call

EQUAL_SPLITS = (
    "Where two splits are equally good scikit-learn picks one at random, so some scores can differ from "
    "MDL Lab's, mostly those of deep trees."
)
STOCHASTIC = (
    "Training is random, and differs in detail from MDL Lab's: expect similar scores, not equal ones."
)
EQUAL_GAINS = "Where two splits are equally good, rounding picks one, so some scores can differ slightly."
SINGULAR = "With few rows for so many columns, rounding decides which directions have no spread."
UNTRAINED = "scikit-learn needs at least one epoch."


def _least_squares(choice: CandidateSource) -> Translation:
    if choice.params["l2"]:
        return Translation((f"RidgeClassifier(alpha={choice.text['l2']})",))
    return Translation(
        ("RidgeClassifier(alpha=1e-9)",), "A tiny alpha stands for 0, which fails on collinear inputs."
    )


def _logistic(choice: CandidateSource) -> Translation:
    params, text, setting = choice.params, choice.text, choice.setting
    linear = text["degree"] == "1"
    powers = () if linear else (f"PolynomialFeatures({text['degree']}, include_bias=False)",)
    weights = (term_count(setting.columns, params["degree"]) + 1) * (
        setting.classes if setting.classes > 2 else 1
    )
    exact = is_exact(setting.rows, weights, setting.images)
    total = f"({text['l1']} + {text['l2']})" if params["l1"] and params["l2"] else ""
    if params["l1"]:
        share = f"l1_ratio={text['l1']} / {total}" if total else "l1_ratio=1"
        options = [f"alpha={total or text['l1']}", share, 'solver="saga"', f"random_state={setting.seed}"]
        options += ["tol=1e-8", "max_iter=20_000"] * exact
        remark = "saga only approaches the minimum, so scores may differ, most of all on unscaled inputs."
    else:
        options = [f"alpha={text['l2']}"]
        options += ['solver="newton-cg"', "tol=1e-10", "max_iter=1000"] if exact else ["max_iter=1000"]
        remark = (
            ""
            if params["l2"]
            else "With no penalty, separable classes have no best fit: solvers then differ."
        )
    if not exact:
        remark = "On this much data MDL Lab trains by mini-batches: expect similar scores, not equal ones."
    return Translation((*powers, call("logistic", *options)), remark)


def _perceptron(choice: CandidateSource) -> Translation:
    params, text, setting = choice.params, choice.text, choice.setting
    if params["epochs"] == 0:
        return Translation(remark=UNTRAINED)
    options = [f"max_iter={text['epochs']}", "tol=None", f"eta0={text['rate']}"]
    if len(used := [name for name in ("l1", "l2") if params[name]]) == 2:
        total = f"({text['l1']} + {text['l2']})"
        options += [
            'penalty="elasticnet"',
            f"alpha={total} / {setting.rows}",
            f"l1_ratio={text['l1']} / {total}",
        ]
    elif used:
        options += [f'penalty="{used[0]}"', f"alpha={text[used[0]]} / {setting.rows}"]
    return Translation((call("Perceptron", *options, f"random_state={setting.seed}"),), STOCHASTIC)


def _network(choice: CandidateSource) -> Translation:
    params, text, setting = choice.params, choice.text, choice.setting
    if params["view"] == "strokes":
        return Translation(remark="scikit-learn has no strokes view of images.")
    if params["epochs"] == 0 or params["l1"]:
        return Translation(
            remark="scikit-learn's networks have no L1 penalty." if params["l1"] else UNTRAINED
        )
    batch = text["batch"] if params["batch"] else min(automatic_batch(setting.rows), setting.rows)
    epochs = text["epochs"] if params["epochs"] else epochs_of(params, setting.rows)
    patience = text["patience"] if params["patience"] else epochs
    model = call(
        f"MLP{choice.kind}",
        f"hidden_layer_sizes={text['hidden']}",
        *([f"activation={text['activation']}"] if text["activation"].strip("'\"") != "relu" else []),
        f"alpha={text['l2']} * {batch} / {setting.rows}" if params["l2"] else "alpha=0",
        f"batch_size={batch}",
        f"learning_rate_init={text['rate'] if params['rate'] else 0.01 if setting.columns <= 100 else 0.001}",
        f"max_iter={epochs}",
        f"n_iter_no_change={patience}",
        *(["early_stopping=True"] if params["patience"] else []),
        f"random_state={setting.seed}",
    )
    if not setting.classes:
        model = call("TransformedTargetRegressor", model, "transformer=StandardScaler()")
    return Translation((model,), STOCHASTIC)


def _tree(choice: CandidateSource) -> Translation:
    params, text, setting = choice.params, choice.text, choice.setting
    if params["depth"] == 0:
        return Translation((f"Dummy{choice.kind}()",))
    if params["significance"] is not None:
        return Translation(remark="scikit-learn's trees have no test of significance.")
    if params["prune"] in ("reduced-error", "mdl"):
        return Translation(remark="scikit-learn prunes only by cost-complexity.")
    model = call(
        f"DecisionTree{choice.kind}",
        *([f"criterion={text['impurity']}"] if setting.classes else []),
        f"max_depth={text['depth']}",
        *([f"min_samples_leaf={text['min_leaf']}"] if text["min_leaf"] != "1" else []),
        *([f"min_samples_split={text['min_split']}"] if text["min_split"] != "2" else []),
        *choice.given(ccp_alpha="ccp_alpha"),
        f"random_state={setting.seed}",
    )
    if params["prune"] == "cost-complexity" and params["ccp_alpha"] is None:
        alphas = f"np.geomspace(1, {0.1 / setting.rows:.1g}, 24){'' if setting.classes else ' * y.var()'}"
        folds = f"cv=KFold(5, shuffle=True, random_state={setting.seed})"
        search = call("GridSearchCV", model, f'{{"ccp_alpha": {alphas}}}', folds)
        return Translation(
            (search,), "The inner folds are not MDL Lab's: expect similar scores, not equal ones."
        )
    # Its draw goes by the order of the columns, and the script puts categories after numbers.
    return Translation(
        (model,), "" if params["ties"] == "scikit-learn" and not setting.categories else EQUAL_SPLITS
    )


def _adaboost(choice: CandidateSource) -> Translation:
    tree, rounds = f"DecisionTreeClassifier(max_depth={choice.text['depth']})", choice.text["rounds"]
    model = call("AdaBoostClassifier", tree, f"n_estimators={rounds}", f"random_state={choice.setting.seed}")
    return Translation((model,), EQUAL_SPLITS)


def _neighbours(choice: CandidateSource) -> Translation:
    model = call(f"KNeighbors{choice.kind}", choice.text["k"], f"weights={choice.text['weights']}")
    if choice.params["ties"] == "random":
        remark = (
            "Among rows at the same distance MDL Lab draws at random. scikit-learn goes by their order, "
            "so in a sorted file its scores can be much worse."
        )
        return Translation((model,), remark)
    return Translation(
        (model,), "Among rows at the same distance, scikit-learn may ask others than MDL Lab does."
    )


def _naive_bayes(choice: CandidateSource) -> Translation:
    alpha = choice.text["laplace"] if choice.params["laplace"] else "1e-10"
    gaussian = f"GaussianNB(var_smoothing={choice.text['var_smoothing']})"
    return Translation(
        (gaussian,), for_category=f"MultinomialNB(alpha={alpha})" if choice.setting.categories else ""
    )


def _forest(choice: CandidateSource) -> Translation:
    params, text, setting = choice.params, choice.text, choice.setting
    model = call(
        ("ExtraTrees" if params["cuts"] == "random" else "RandomForest") + choice.kind,
        f"n_estimators={text['trees']}",
        *([f"max_features={text['inputs']}"] if params["inputs"] != "auto" else []),
        *choice.given(max_depth="depth"),
        *([f"min_samples_leaf={text['min_leaf']}"] if text["min_leaf"] != "1" else []),
        f"random_state={setting.seed}",
    )
    return Translation((model,), "" if setting.classes else EQUAL_GAINS, ordered=True)


def _boosting(choice: CandidateSource) -> Translation:
    text, setting = choice.text, choice.setting
    shared = f"learning_rate={text['rate']}", f"max_depth={text['depth']}"
    leaves = f"min_samples_leaf={text['min_leaf']}", f"max_leaf_nodes={text['leaves']}"
    seed = f"random_state={setting.seed}"
    if uses_histograms(choice.params, setting.rows):
        rounds = f"max_iter={text['rounds']}", "early_stopping=False"
        model = call(f"HistGradientBoosting{choice.kind}", *rounds, *shared, *leaves, seed)
    else:
        limits = [limit for limit in leaves if not limit.endswith(("=1", "=None"))]
        model = call(
            f"GradientBoosting{choice.kind}", f"n_estimators={text['rounds']}", *shared, *limits, seed
        )
    return Translation((model,), EQUAL_GAINS, ordered=True)


def _support_vectors(choice: CandidateSource) -> Translation:
    text, kernel = choice.text, choice.params["kernel"]
    model = call(
        "SVC" if choice.setting.classes else "SVR",
        f'kernel="{kernel}"',
        f"C={text['c']}",
        *([f"gamma={text['gamma']}"] if kernel != "linear" else []),
        *([f"degree={text['degree']}", f"coef0={text['constant']}"] if kernel == "poly" else []),
        *([] if choice.setting.classes else [f"epsilon={text['epsilon']}"]),
    )
    return Translation(
        (model,), "The solver stops near the minimum, so later digits and close cases may differ."
    )


def _lda(choice: CandidateSource) -> Translation:
    if choice.params["shrinkage"]:
        return Translation(
            (f'LinearDiscriminantAnalysis(solver="lsqr", shrinkage={choice.text["shrinkage"]})',)
        )
    wide = choice.setting.columns + choice.setting.classes > choice.setting.rows / 2
    return Translation(("LDA()",), SINGULAR if wide else "")


def _qda(choice: CandidateSource) -> Translation:
    return Translation((f"ShrunkQDA({choice.text['shrinkage']})",))


LEARNERS: dict[str, Translator] = {
    "least-squares": _least_squares,
    "logistic": _logistic,
    "perceptron": _perceptron,
    "network": _network,
    "tree": _tree,
    "adaboost": _adaboost,
    "knn": _neighbours,
    "naive-bayes": _naive_bayes,
    "lda": _lda,
    "qda": _qda,
    "forest": _forest,
    "boosting": _boosting,
    "svm": _support_vectors,
}
