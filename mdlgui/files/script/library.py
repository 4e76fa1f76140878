"""What a script may call: its imports, and definitions of the few things that scikit-learn lacks."""

import ast
from functools import cache
from importlib.resources import files

_MODULES = {
    "contextlib": "suppress",
    "functools": "partial",
    "itertools": "combinations",
    "pathlib": "Path",
    "warnings": "simplefilter",
    "scipy.special": "digamma expit softmax",
    "scipy.stats": "chi2_contingency",
    "sklearn.base": "BaseEstimator ClassifierMixin RegressorMixin TransformerMixin clone",
    "sklearn.compose": "TransformedTargetRegressor make_column_selector make_column_transformer",
    "sklearn.decomposition": "PCA",
    "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis",
    "sklearn.dummy": "DummyClassifier DummyRegressor",
    "sklearn.ensemble": "AdaBoostClassifier GradientBoostingClassifier GradientBoostingRegressor "
    "HistGradientBoostingClassifier HistGradientBoostingRegressor RandomForestClassifier "
    "RandomForestRegressor ExtraTreesClassifier ExtraTreesRegressor",
    "sklearn.exceptions": "ConvergenceWarning",
    "sklearn.feature_extraction.text": "CountVectorizer",
    "sklearn.feature_selection": "SelectKBest f_classif f_regression mutual_info_classif "
    "mutual_info_regression",
    "sklearn.impute": "SimpleImputer",
    "sklearn.linear_model": "ElasticNet LinearRegression LogisticRegression Perceptron Ridge RidgeClassifier",
    "sklearn.metrics": "accuracy_score balanced_accuracy_score f1_score log_loss make_scorer "
    "mean_absolute_error mean_squared_error r2_score root_mean_squared_error zero_one_loss",
    "sklearn.model_selection": "GridSearchCV KFold LeaveOneOut LeavePOut RepeatedKFold "
    "RepeatedStratifiedKFold ShuffleSplit StratifiedKFold StratifiedShuffleSplit check_cv cross_val_score "
    "train_test_split GroupKFold GroupShuffleSplit LeaveOneGroupOut StratifiedGroupKFold "
    "PredefinedSplit TimeSeriesSplit",
    "sklearn.naive_bayes": "GaussianNB MultinomialNB",
    "sklearn.neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "sklearn.neural_network": "MLPClassifier MLPRegressor",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "FunctionTransformer MinMaxScaler OneHotEncoder PolynomialFeatures "
    "SplineTransformer StandardScaler add_dummy_feature",
    "sklearn.svm": "SVC SVR",
    "sklearn.tree": "DecisionTreeClassifier DecisionTreeRegressor",
}
_STANDARD = ("contextlib", "functools", "itertools", "pathlib", "warnings")
# It stands before the imports, some of which an older release lacks.
VERSION_CHECK = """\
import sklearn

if [int(part) for part in sklearn.__version__.split(".")[:2]] < [1, 6]:
    raise SystemExit(
        f"This script needs scikit-learn 1.6 or later, and this is {sklearn.__version__}, whose numbers "
        "would differ. To update it: pip install --upgrade scikit-learn"
    )"""


@cache
def _helpers() -> dict[str, str]:
    """The source of each definition in helpers.py, by name."""
    source = files("mdlgui.files.script").joinpath("helpers.py").read_text("utf-8")
    definitions = [
        node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ]
    return {node.name: ast.get_source_segment(source, node) or "" for node in definitions}


def _names_in(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def definitions_for(source: str) -> list[str]:
    """Those that `source` needs, directly or through one another."""
    names = _names_in(source)
    for name, block in reversed(_helpers().items()):  # a definition uses only earlier ones
        if name in names:
            names |= _names_in(block)
    return [block for name, block in _helpers().items() if name in names]


def imports_for(source: str) -> str:
    names = _names_in(source)
    found = {
        module: [name for name in listed.split() if name in names] for module, listed in _MODULES.items()
    }
    lines = {module: f"from {module} import {', '.join(used)}" for module, used in found.items() if used}
    standard = [lines.pop(module) for module in _STANDARD if module in lines]
    aliased = [
        f"import {module} as {alias}"
        for module, alias in (("numpy", "np"), ("pandas", "pd"))
        if alias in names
    ]
    return "\n".join([*standard, "", *aliased, *lines.values()])
