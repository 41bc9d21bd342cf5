"""`evaluate`, prediction sets, `assess` and importances against test rows."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from benchmarks.tables import REPORTED, REPORTED_CLASSES, split
from benchmarks.timing import print_table, race
from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    RidgeEnsemble,
    TableEncoder,
    assess,
)


def encoded(learner):
    return make_pipeline(TableEncoder(), learner)


REGRESSORS = {
    "default": EnsembleRegressor(),
    "10 trees": EnsembleRegressor(encoded(DecisionTreeRegressor())),
    "ridge": EnsembleRegressor(encoded(Ridge())),
}
CLASSIFIERS = {
    "default": EnsembleClassifier(),
    "100 trees": EnsembleClassifier(
        encoded(DecisionTreeClassifier()), n_members=100
    ),
    "logistic": EnsembleClassifier(encoded(LogisticRegression(max_iter=500))),
}


def tested(model, X, y) -> dict:
    """scikit-learn's figures for the metrics that we compare."""
    if not hasattr(model, "classes_"):
        f = model.predict(X)
        return {
            "mean_absolute_error": metrics.mean_absolute_error(y, f),
            "mean_squared_error": metrics.mean_squared_error(y, f),
        }
    P, Y = model.predict_proba(X), y.to_numpy()[:, None] == model.classes_
    found = {
        "accuracy": Y[np.arange(len(y)), P.argmax(1)].mean(),
        "roc_auc": metrics.roc_auc_score(Y, P),
        "log_loss": metrics.log_loss(Y, P),
    }
    for name, by_class in ("sets", False), ("sets by class", True):
        hits = Y & model.predict_set(X, by_class=by_class)
        shares = hits.sum(0) / Y.sum(0) if by_class else hits.sum(1)
        found[name] = shares.mean()
    return found


def trials(model, names, n_splits) -> pd.DataFrame:
    rows = []
    for name in names:
        for seed in range(n_splits):
            X, y, X_test, y_test = split(name, seed)
            found = model.set_params(random_state=seed).fit(X, y).evaluate()
            if len(found) == 1:  # refused
                continue
            for metric, truth in tested(model, X_test, y_test).items():
                ends = found.get(metric, [np.nan] * 3)
                rows.append([metric, name, len(y_test), truth, *ends])
    columns = ["metric", "name", "tests", "truth", "value", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def summary(title, found):
    """A row of the table for each metric."""
    for metric, runs in found.dropna().groupby("metric"):
        means = runs.groupby("name")[["value", "truth"]].mean()
        gap, form = means["value"] - means["truth"], "{:+.3f}".format
        if metric.endswith("error"):
            gap, form = gap / means["truth"], "{:+.1%}".format
        worst = gap.abs().idxmax()
        large = runs[runs["tests"] >= 1000]
        covered = large["truth"].between(large["low"], large["high"]).mean()
        yield (
            f"{title}: `{metric}`",
            len(runs),
            form(gap.median()),
            form(gap.abs().median())[1:],
            f"{form(gap[worst])} ({worst})",
            f"{covered:.0%}",
        )


def set_coverage(title, found):
    means = found.groupby(["metric", "name"])["truth"].mean()
    span = "{0[mean]:.3f} ({0[min]:.3f} to {0[max]:.3f})".format
    return title, *(
        span(means[k].describe()) for k in ("sets", "sets by class")
    )


def fifteen_trees(names, kind, n_splits):
    """The gaps of the estimate, of the plain one and of the forecast for 75."""

    def error(forest, X, y):
        if kind is RandomForestRegressor:
            return metrics.mean_squared_error(y, forest.predict(X))
        Y = y.to_numpy()[:, None] == forest.classes_
        return np.square(forest.predict_proba(X) - Y).sum(1).mean()

    def one(name, seed):
        X, y, X_test, y_test = split(name, seed)
        encoder = TableEncoder().fit(X)
        X, X_test = encoder.transform(X), encoder.transform(X_test)
        small, large = (kind(k, random_state=seed).fit(X, y) for k in (15, 75))
        found, truth = assess(small, X, y), error(small, X_test, y_test)
        estimates = found.error, found.oob_error, found.error_at(75)
        return estimates, (truth, truth, error(large, X_test, y_test))

    means = [np.mean([one(n, s) for s in range(n_splits)], 0) for n in names]
    gaps = np.array([estimate / truth - 1 for estimate, truth in means])
    within = f"{(abs(gaps[:, 0]) < 0.1).sum()} of {len(gaps)}"
    return kind.__name__, *map("{:+.1%}".format, np.median(gaps, 0)), within


def importance_times(title, model, name, numeric=False):
    X, y, *_ = split(name, 0)
    X = pd.DataFrame(TableEncoder().fit_transform(X)) if numeric else X

    def validated():
        for train, test in KFold(5).split(X):
            fitted = clone(model).fit(X.iloc[train], y.iloc[train])
            permutation_importance(fitted, X.iloc[test], y.iloc[test])

    model.fit(X, y)
    ours, peer = race(partial(model.importances, X, y), validated, budget=1)
    return f"{title}, {len(X)} × {X.shape[1]}", ours, peer, peer / ours


def main(n_splits=10, numbers=REPORTED, classes=REPORTED_CLASSES):
    warnings.filterwarnings(
        "ignore", ".* rows repeat|Every set has|.* sum to one"
    )
    with threadpool_limits(1):
        first, second = (
            {title: trials(m, names, n_splits) for title, m in models.items()}
            for models, names in [(REGRESSORS, numbers), (CLASSIFIERS, classes)]
        )
        header = ["members: metric", "fits", "median gap", "median size of gap"]
        print_table(
            [*header, "worst gap", "range covers"],
            (r for p in [*first.items(), *second.items()] for r in summary(*p)),
        )
        print_table(
            ["members", "90% sets cover", "each class, `by_class=True`"],
            (set_coverage(*pair) for pair in second.items()),
        )
        print_table(
            [
                "15 trees",
                "`error`",
                "`oob_error`",
                "`error_at(75)`",
                "`error` within 10%",
            ],
            [
                fifteen_trees(numbers, RandomForestRegressor, 4 * n_splits),
                fifteen_trees(classes, RandomForestClassifier, 4 * n_splits),
            ],
        )
        print_table(
            ["importances", "ours (s)", "cross-validated (s)", "speed-up"],
            [
                importance_times("default", REGRESSORS["default"], "carseats"),
                importance_times(
                    "10 trees", REGRESSORS["10 trees"], "carseats"
                ),
                importance_times(
                    "`RidgeEnsemble`", RidgeEnsemble(), "body", True
                ),
            ],
        )


if __name__ == "__main__":
    main()
