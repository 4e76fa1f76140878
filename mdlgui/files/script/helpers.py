"""The few things that an exported script needs and scikit-learn lacks.

MDL Lab never imports this file. `library.py` copies the definitions that a script uses into it, so they
are written as a student's script would be. Each may use only those above it.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import digamma, expit, softmax
from scipy.stats import chi2_contingency
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin, clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import f_classif, f_regression, mutual_info_classif
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, PredefinedSplit, StratifiedGroupKFold, check_cv
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder


def replaced(X, names, new_columns):
    """X with the columns that new_columns(name) gives, in the place of each of these."""
    return pd.concat([new_columns(name) if name in names else X[[name]] for name in X], axis=1)


def marked_gaps(names):
    """After each of these numbers comes a column of 1 where it is missing. A category gets one more level."""

    def new_columns(column):
        if not pd.api.types.is_numeric_dtype(column):
            return column.fillna("~ blank")
        return pd.concat([column, column.isna().astype(float).rename(f"{column.name} is missing")], axis=1)

    return FunctionTransformer(lambda X: replaced(X, names, lambda name: new_columns(X[name])))


class CommonWords(TransformerMixin, BaseEstimator):
    """A text becomes its log length, and True or False for each of the training rows' commonest words."""

    def __init__(self, names):
        self.names = names

    def fit(self, X, y=None):
        fewest_rows = min(max(len(X) // 100, 2), 5)
        most_words = max(min(500, 20_000_000 // len(X)) // len(self.names), 20)
        pattern = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[$£€%!?]"
        self.found_ = {}
        for name in self.names:
            counter = CountVectorizer(binary=True, token_pattern=pattern)
            rows = np.ravel(counter.fit_transform(X[name].fillna("")).sum(axis=0))
            commonest = np.argsort(-rows, kind="stable")[:most_words]
            self.found_[name] = counter, commonest[rows[commonest] >= fewest_rows]
        return self

    def transform(self, X):
        def new_columns(name):
            texts, (counter, kept) = X[name].fillna(""), self.found_[name]
            titles = [f"{name} has {word}" for word in counter.get_feature_names_out()[kept]]
            words = pd.DataFrame(counter.transform(texts)[:, kept].toarray() > 0, X.index, titles)
            return pd.concat([np.log1p(texts.str.len().astype(float)), words], axis=1)

        return replaced(X, self.names, new_columns)


class PartsOfDates(TransformerMixin, BaseEstimator):
    """Days since 1970 become their trend, weekday, month and hour, where the training rows' vary."""

    def __init__(self, names):
        self.names = names

    def parts(self, days):
        dates = np.floor(days).fillna(0).to_numpy().astype("int64").astype("datetime64[D]")
        months = pd.Series(dates.astype("datetime64[M]").astype(float) % 12, days.index).where(days.notna())
        hours = np.rint(days % 1 * 86_400) / 3600
        parts = {
            "trend": days,
            "weekday": ((np.floor(days) + 3) % 7).map("{:02.0f}".format, "ignore").astype(object),
            "month": months.map("{:02.0f}".format, "ignore").astype(object),
            "hour": hours,
            "sine": np.sin(2 * np.pi * hours / 24),
            "cosine": np.cos(2 * np.pi * hours / 24),
        }
        return pd.DataFrame(parts)

    def fit(self, X, y=None):
        self.kept_ = {}
        for name in self.names:
            varies = self.parts(X[name]).nunique() > 1
            steps = np.diff(np.unique(np.floor(X[name].dropna())))
            varies["trend"] = len(steps) > 0
            varies["weekday"] &= (steps < 28).any()  # among monthly dates the weekday is an accident
            varies[["sine", "cosine"]] = varies["hour"]
            self.kept_[name] = list(varies.index[varies]) or ["trend"]
        return self

    def transform(self, X):
        return replaced(
            X, self.names, lambda name: self.parts(X[name])[self.kept_[name]].add_prefix(f"{name}: ")
        )


class CommonLevels(TransformerMixin, BaseEstimator):
    """Keeps up to 200 levels that have 2 training rows or more. All others become one level, ''."""

    def __init__(self, names):
        self.names = names

    def fit(self, X, y=None):
        counts = {name: X[name].value_counts().sort_index() for name in self.names}
        self.kept_ = {name: (-n[n >= 2]).sort_values(kind="stable").index[:200] for name, n in counts.items()}
        return self

    def transform(self, X):
        def pooled(name):
            return X[name].where(X[name].isin(self.kept_[name]) | X[name].isna(), "")

        return replaced(X, self.names, pooled)


class WithinReach(TransformerMixin, BaseEstimator):
    """Clips each input to its training range, widened at both ends by this share of it."""

    def __init__(self, share):
        self.share = share

    def fit(self, X, y=None):
        low, high = np.min(np.asarray(X, float), axis=0), np.max(np.asarray(X, float), axis=0)
        self.limits_ = low - self.share * (high - low), high + self.share * (high - low)
        return self

    def transform(self, X):
        return np.clip(np.asarray(X, float), *self.limits_)


def by_kind(for_numbers, for_categories):
    """Prepares the columns of numbers in one way and the categories in another."""
    return make_column_transformer(
        (for_numbers, make_column_selector(dtype_include="number")),
        (for_categories, make_column_selector(dtype_exclude=["number", bool])),
        remainder="passthrough",  # any words of a text
    )


class ByKindInOrder(TransformerMixin, BaseEstimator):
    """Prepares numbers and categories, each in its place: a tree's random draws go by the columns' order."""

    def __init__(self, for_numbers, for_categories):
        self.for_numbers, self.for_categories = for_numbers, for_categories

    def fit(self, X, y=None):
        numbers, self.steps_ = X.select_dtypes("number").columns, {}
        for name in X.select_dtypes(exclude=bool):  # the words of a text stay as they are
            step = self.for_numbers if name in numbers else self.for_categories
            if step != "passthrough":
                self.steps_[name] = clone(step).fit(X[[name]])
        return self

    def transform(self, X):
        columns = [self.steps_[name].transform(X[[name]]) if name in self.steps_ else X[name] for name in X]
        return np.column_stack(columns).astype(float)


class CommonestLevel(TransformerMixin, BaseEstimator):
    """SimpleImputer(strategy="most_frequent"), which also keeps a category that has only gaps."""

    def fit(self, X, y=None):
        self.fill_ = {name: min(X[name].mode(), default="") for name in X}
        return self

    def transform(self, X):
        return X.astype(object).where(X.notna(), pd.Series(self.fill_), axis=1)


def one_hot():
    """A 0/1 column for each category that the training rows have."""
    return OneHotEncoder(handle_unknown="ignore", sparse_output=False)


def least_squares():
    """LinearRegression, kept from dropping small singular values, which would hide overfitting."""
    model = LinearRegression()
    return model.set_params(tol=1e-13) if "tol" in model.get_params() else model


def logistic(alpha, **options):
    """LogisticRegression in any release: before 1.10 it takes C = 1 / alpha, and before 1.8 a penalty."""
    model = LogisticRegression(**options)
    known = model.get_params()
    if "l1_ratio" in options and known.get("penalty") == "l2":
        model.set_params(penalty="elasticnet")
    return model.set_params(**{"alpha": alpha} if "alpha" in known else {"C": 1 / alpha if alpha else np.inf})


def distances(u, bases, width):
    """From each input, scaled to [0, 1], to evenly spaced centres; measured in widths."""
    centres = np.linspace(0, 1, bases) if bases > 1 else [0.5]
    return np.hstack([(u - centre) / width for centre in centres])


def bumps(bases, width=None):
    """Gaussian basis functions; by default as wide as the gap between two centres."""
    width = width or (1 / (bases - 1) if bases > 1 else 0.5)
    return FunctionTransformer(lambda u: np.exp(-(distances(u, bases, width) ** 2) / 2))


def steps(bases, width=None):
    """Sigmoid basis functions; by default half as wide as the gap between two centres."""
    width = width or (0.5 / (bases - 1) if bases > 1 else 0.25)
    return FunctionTransformer(lambda u: expit(distances(u, bases, width)))


def waves(bases, period):
    """The sine and cosine of the lowest frequency, then of twice that, and so on."""

    def wave(u, j):
        return (np.cos if j % 2 else np.sin)(2 * np.pi * (j // 2 + 1) * u / period)

    return FunctionTransformer(lambda u: np.hstack([wave(u, j) for j in range(bases)]))


class PreciseRidge(RegressorMixin, BaseEstimator):
    """Ridge(alpha), for columns of such different sizes that Ridge itself loses every digit."""

    def __init__(self, alpha, fit_intercept=True):
        self.alpha, self.fit_intercept = alpha, fit_intercept

    def fit(self, X, y):
        centre, level = (X.mean(axis=0), np.mean(y)) if self.fit_intercept else (np.zeros(X.shape[1]), 0)
        rows = np.vstack([X - centre, np.sqrt(self.alpha) * np.eye(X.shape[1])])
        lengths = np.linalg.norm(rows, axis=0)
        self.coef_ = np.linalg.lstsq(rows / lengths, np.pad(y - level, (0, X.shape[1])), None)[0] / lengths
        self.intercept_ = level - centre @ self.coef_
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_


class SummedLasso(RegressorMixin, BaseEstimator):
    """Minimises sum(error^2) + l1 sum(|w|) + l2 sum(w^2). ElasticNet's alpha depends on the rows."""

    def __init__(self, l1, l2=0, fit_intercept=True):
        self.l1, self.l2, self.fit_intercept = l1, l2, fit_intercept

    def fit(self, X, y):
        total = self.l1 / 2 + self.l2
        self.model_ = ElasticNet(
            total / len(y),
            l1_ratio=self.l1 / 2 / total,
            fit_intercept=self.fit_intercept,
            precompute=len(y) > X.shape[1],
            tol=1e-10,
            max_iter=1_000_000,
        ).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


class PowerPenalty(RegressorMixin, BaseEstimator):
    """Minimises sum(error^2) + lp sum(|w|^p) + l1 sum(|w|) + l2 sum(w^2), by repeated ridge fits."""

    def __init__(self, lp, p, l1=0, l2=0, fit_intercept=True):
        self.lp, self.p, self.l1, self.l2, self.fit_intercept = lp, p, l1, l2, fit_intercept

    def fit(self, X, y):
        X, y = np.asarray(X, float), np.asarray(y, float)
        centre, level = (X.mean(axis=0), y.mean()) if self.fit_intercept else (np.zeros(X.shape[1]), 0)
        gram, pull = (X - centre).T @ (X - centre), (X - centre).T @ (y - level)
        w = np.linalg.solve(gram + (self.lp + self.l2) * np.eye(len(pull)), pull)
        for _ in range(2000):
            size = np.maximum(np.abs(w), 1e-12)
            ridge = self.lp * self.p / 2 * size ** (self.p - 2) + self.l1 / 2 / size + self.l2
            w += (np.linalg.solve(gram + np.diag(ridge), pull) - w) / max(self.p - 1, 1)
        self.coef_, self.intercept_ = w, level - centre @ w
        return self

    def predict(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_


class SmoothCurve(RegressorMixin, BaseEstimator):
    """Minimises sum(error^2) + smoothness * the integral of slope^2 + l2 sum(w^2), for one input."""

    def __init__(self, basis, smoothness, l2=0):
        self.basis, self.smoothness, self.l2 = basis, smoothness, l2

    def fit(self, X, y):
        X = np.asarray(X, float)
        self.basis_ = clone(self.basis).fit(X)
        phi, half = self.basis_.transform, np.ptp(X) / 2
        nodes, weights = np.polynomial.legendre.leggauss(200)
        points, step = X.min() + half * (nodes[:, None] + 1), 1e-6 * half
        slopes = (phi(points + step) - phi(points - step)) / (2 * step)
        # Each penalty is a sum of squares, so it can be written as more rows, with the target 0.
        self.centre_, self.level_ = phi(X).mean(axis=0), np.mean(y)
        rough = np.sqrt(self.smoothness * half * weights)[:, None] * slopes
        rows = np.vstack([phi(X) - self.centre_, rough, np.sqrt(self.l2) * np.eye(len(self.centre_))])
        self.coef_ = np.linalg.lstsq(rows, np.pad(y - self.level_, (0, len(rows) - len(y))), None)[0]
        return self

    def predict(self, X):
        return (self.basis_.transform(np.asarray(X, float)) - self.centre_) @ self.coef_ + self.level_


class MixedNaiveBayes(ClassifierMixin, BaseEstimator):
    """Multiplies the evidence of one model for all the numbers and one for each category or text."""

    def __init__(self, for_numbers, for_category):
        self.for_numbers, self.for_category = for_numbers, for_category

    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_prior_ = np.log(counts / len(y))
        numbers = list(X.select_dtypes("number"))
        parts = [([name], self.for_category) for name in X.select_dtypes(exclude=["number", bool])]
        words = X.select_dtypes(bool).columns
        texts = words.groupby(words.map(lambda name: name.rpartition(" has ")[0]))
        parts += [(list(names), self.for_category[-1]) for names in texts.values()]
        parts += [(numbers, self.for_numbers)] if numbers else []
        self.parts_ = [(names, clone(model).fit(X[names], y)) for names, model in parts]
        return self

    def predict_proba(self, X):
        evidence = sum(part.predict_log_proba(X[names]) - self.log_prior_ for names, part in self.parts_)
        return softmax(self.log_prior_ + evidence, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class LDA(LinearDiscriminantAnalysis):
    """Divides the covariance by the rows in every release. Older ones divide by rows - classes."""

    def fit(self, X, y):
        super().fit(X, y)
        along = pd.Series(self.transform(X)[:, 0])
        variance = np.mean((along - along.groupby(np.asarray(y)).transform("mean")) ** 2)  # 1 in newer ones
        priors = np.log(self.priors_) if len(self.classes_) > 2 else np.diff(np.log(self.priors_))
        self.coef_, self.intercept_ = self.coef_ / variance, (self.intercept_ - priors) / variance + priors
        return self


class ShrunkQDA(ClassifierMixin, BaseEstimator):
    """QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=...), for every release of scikit-learn.

    Without shrinkage it leaves out redundant directions, such as the sum of a category's 0/1 columns.
    """

    def __init__(self, shrinkage=0.0):
        self.shrinkage = shrinkage

    def fit(self, X, y):
        X, y = np.asarray(X, float), np.asarray(y)
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_priors_ = np.log(counts / len(y))
        self.axes_ = np.eye(X.shape[1])
        if not self.shrinkage:
            spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
            _, sizes, axes = np.linalg.svd((X - X.mean(axis=0)) / spread, full_matrices=False)
            self.axes_ = (axes[sizes**2 / len(y) > 1e-8] / spread).T
        self.gaussians_ = []
        for label in self.classes_:
            rows = X[y == label] @ self.axes_
            covariance = np.atleast_2d(np.cov(rows.T, ddof=0))
            sphere = np.eye(len(covariance)) * covariance.diagonal().mean()
            self.gaussians_.append((rows.mean(axis=0), covariance + self.shrinkage * (sphere - covariance)))
        return self

    def predict_proba(self, X):
        scores = []
        for mean, covariance in self.gaussians_:
            away = np.asarray(X, float) @ self.axes_ - mean
            far = np.sum(away * np.linalg.solve(covariance, away.T).T, axis=1)
            scores.append(-(far + np.linalg.slogdet(covariance)[1]) / 2)
        return softmax(np.column_stack(scores) + self.log_priors_, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class KeepBest(TransformerMixin, BaseEstimator):
    """Keeps the inputs that ranking(X, y) yields first. A category counts as one input."""

    def __init__(self, ranking, keep):
        self.ranking, self.keep = ranking, keep

    def fit(self, X, y):
        means = X.select_dtypes("number").mean().fillna(0)
        filled = X.fillna({name: means.get(name, min(X[name].mode(), default="")) for name in X})
        best = [name for _, name in zip(range(self.keep), self.ranking(filled, y), strict=False)]
        self.kept_ = [name for name in X if name in best]
        return self

    def transform(self, X):
        return X[self.kept_]


def by_significance(X, y, classes):
    """The smallest p-value first: of an F test, or for a category against classes of chi-square."""

    def p_value(name):
        if X[name].nunique() < 2:
            return 2
        if name in X.select_dtypes("number"):
            return (f_classif if classes else f_regression)(X[[name]], y)[1][0]
        if classes:
            return chi2_contingency(pd.crosstab(X[name], y), correction=False).pvalue
        return f_classif(y.to_frame(), X[name])[1][0]

    later_first = X.columns[::-1]  # the later input wins a tie, as in SelectKBest
    return sorted(later_first, key=p_value)


def exact_mutual_info(X, y, discrete_features=False, random_state=0):
    """mutual_info_classif with exact distances. It rounds them in a class of under 8 rows, and miscounts."""
    found = mutual_info_classif(X, y, discrete_features=discrete_features, random_state=random_state)
    numbers = np.flatnonzero(~np.broadcast_to(discrete_features, len(found)))
    X = np.asarray(X, float)[:, numbers]
    X = X / np.where(X.std(axis=0) < 1e-14, 1, X.std(axis=0))
    noise = np.random.RandomState(random_state).standard_normal(X.shape)  # it parts equal values
    X += 1e-10 * np.maximum(1, np.abs(X).mean(axis=0)) * noise
    same = np.equal.outer(*[pd.factorize(np.asarray(y))[0]] * 2)
    paired = same.sum(axis=1) > 1
    same, sizes = same[paired][:, paired], same.sum(axis=1)[paired]
    k = np.minimum(3, sizes - 1)
    for place, values in zip(numbers, X[paired].T, strict=True):
        distances = np.abs(values[:, None] - values)
        radius = np.sort(np.where(same, distances, np.inf))[np.arange(len(k)), k]
        closer = (distances < radius[:, None]).sum(axis=1).clip(1)
        found[place] = max(digamma(len(k)) + np.mean(digamma(k) - digamma(sizes) - digamma(closer)), 0)
    return found


def by_information(X, y, estimate, seed):
    """The most mutual information with the target first."""
    discrete = ~X.columns.isin(X.select_dtypes("number").columns)
    coded = X.assign(**{name: X[name].factorize(sort=True)[0] for name in X.columns[discrete]})
    information = estimate(coded, y, discrete_features=discrete, random_state=seed)
    return X.columns[np.argsort(information, kind="stable")[::-1]]


def by_forward_selection(X, y, classes):
    """Each time the input that most lowers the squared error of a linear fit to the target."""
    targets = np.asarray(pd.get_dummies(y) if classes else y, float)
    left = {name: pd.get_dummies(X[[name]], dtype=float).to_numpy(float) for name in X}
    design = np.ones((len(y), 1))

    def error(column):
        wider = np.column_stack([design, column])
        return np.sum((targets - wider @ np.linalg.lstsq(wider, targets, None)[0]) ** 2)

    while left:
        errors = {name: min(map(error, columns.T)) for name, columns in left.items()}
        rounding = 1e-10 * (error(design[:, 0]) - min(errors.values()))  # the earlier input wins a tie
        best = next(name for name in left if errors[name] <= min(errors.values()) + abs(rounding))
        design = np.column_stack([design, left.pop(best)])
        yield best


def best_of(subsets, X, y, classes):
    """Of these subsets of the columns' names, the one whose linear fit has the least squared error."""
    parts = [pd.get_dummies(X[[name]], drop_first=True, dtype=float) for name in X]
    owners = np.repeat(range(len(parts)), [part.shape[1] for part in parts])
    design = pd.concat(parts, axis=1).to_numpy(float)
    design = (design - design.mean(axis=0)) / np.where(np.ptp(design, axis=0), design.std(axis=0), np.inf)
    gram = design.T @ design / len(y)
    cross = design.T @ np.asarray(pd.get_dummies(y) if classes else y, float).reshape(len(y), -1)
    names, explained = list(X), []
    for start in range(0, len(subsets), 500):
        # A column that is not in a subset is set to 0, so that all the fits have one shape.
        used = np.array([[name in subset for name in names] for subset in subsets[start : start + 500]])
        used = used[:, owners, None]
        grams = gram * used * used.transpose(0, 2, 1) + 1e-10 * np.eye(len(gram))
        explained.extend((np.linalg.solve(grams, cross * used) * cross).sum(axis=(1, 2)))
    return subsets[np.argmax(explained)]


def by_backward_selection(X, y, classes, keep):
    """What is left after dropping, each time, the input that a linear fit misses least."""
    left = tuple(X)
    while len(left) > keep:
        left = best_of(list(combinations(left, len(left) - 1)), X, y, classes)
    return left


def by_exhaustive_search(X, y, classes, keep):
    """The best of all subsets of this size."""
    return best_of(list(combinations(X, keep)), X, y, classes)


class CappedPCA(TransformerMixin, BaseEstimator):
    """PCA(count), or as many components as the rows have if those are fewer."""

    def __init__(self, count):
        self.count = count

    def fit(self, X, y=None):
        X = np.asarray(X, float)
        sizes = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
        available = max(np.sum(sizes > 1e-12 * sizes[0]), 1)
        self.pca_ = PCA(min(self.count, available), svd_solver="full").fit(X)
        return self

    def transform(self, X):
        return self.pca_.transform(np.asarray(X, float))


def bootstrap_splits(rows, count, seed):
    """Each trains on rows drawn with replacement, and holds out those that were never drawn."""
    random, splits = np.random.RandomState(seed), []
    while len(splits) < count:
        drawn = random.randint(rows, size=rows)
        left_out = np.setdiff1d(np.arange(rows), drawn)
        if len(left_out):
            splits.append((drawn, left_out))
    return splits


def repeated_group_folds(folds, repeats, y, groups, seed):
    """Each repeat goes on drawing from one stream of random numbers, as in RepeatedKFold."""
    splitter = GroupKFold(folds, shuffle=True, random_state=np.random.RandomState(seed))
    return [split for _ in range(repeats) for split in splitter.split(y, y, groups)]


def stratified_group_folds(folds, repeats, y, groups, seed):
    """StratifiedGroupKFold with shuffling. Older releases lose the stratification when they shuffle."""
    random, splits = np.random.RandomState(seed), []
    names, group_of = np.unique(groups, return_inverse=True)
    for _ in range(repeats):
        shuffled = random.permutation(len(names)).argsort()
        splits += StratifiedGroupKFold(folds).split(y, y, shuffled[group_of])
    return splits


def even_group_folds(folds, groups):
    """GroupKFold without shuffling. Older releases take groups of equal size in no fixed order."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    filled, fold_of = np.zeros(folds), np.zeros(len(sizes), int)
    for group in np.argsort(sizes, kind="stable")[::-1]:
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return list(PredefinedSplit(fold_of[group_of]).split())


def splits_of_groups(cv, groups, forward=False):
    """`cv` splits the groups, and each row goes where its group does."""
    _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
    if forward:
        group_of = first_rows.argsort().argsort()[group_of]
    splits = []
    for trained, held in check_cv(cv).split(first_rows):
        times = np.bincount(trained, minlength=len(first_rows))
        train = np.repeat(np.arange(len(groups)), times[group_of])
        validation = np.flatnonzero(np.isin(group_of, held))
        splits.append((train[train < validation[0]] if forward else train, validation))
    return splits


def sampled_splits(rows, held_out, count, seed):
    """Different random sets of rows to hold out, in place of all of them."""
    random, subsets = np.random.default_rng(seed), {}
    while len(subsets) < count:
        subsets[tuple(np.sort(random.choice(rows, held_out, replace=False)))] = None
    return [(np.delete(np.arange(rows), subset), np.array(subset)) for subset in subsets]


def log_loss_over(classes):
    """A scorer. A class that the training rows lack has the probability 0, which counts as 2e-16."""

    def scorer(model, X, y):
        known = np.union1d(classes, y)
        probabilities = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
        return log_loss(y, probabilities.reindex(columns=known, fill_value=0), labels=known)

    return scorer


def report(name, find_score, in_mdl_lab):
    """Prints a score, with MDL Lab's beside it if that differs, or else why there is none."""
    try:
        value = find_score()
        if np.isnan(value):
            raise ValueError("its score is not a number")
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        print(f"{name}: left out; scikit-learn fails on these rows ({reason})")
        return None
    differs = in_mdl_lab is not None and not np.isclose(value, in_mdl_lab, rtol=1e-5, atol=1e-15)
    print(f"{name}: {value:.10g}" + (f" (MDL Lab has {in_mdl_lab})" if differs else ""))
    return value
