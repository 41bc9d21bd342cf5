"""Every public call, small and large, beside a peer or the bare arithmetic."""

from functools import partial
from io import BytesIO

import numpy as np
from sklearn.base import clone
from sklearn.calibration import calibration_curve
from sklearn.ensemble import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestRegressor,
)
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import (
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeCV,
)
from sklearn.metrics import precision_recall_curve, r2_score, roc_auc_score
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import RobustScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import ensemble_lit as el
from benchmarks.datasets import synthetic
from benchmarks.timing import peak_megabytes, print_table, race, rounded
from ensemble_lit import figures
from ensemble_lit.figures.style import new_figure

SHALLOW = {"max_depth": 6, "max_features": 4}
BAGGED = {"max_samples": 0.8, "bootstrap": False}


def empty_plot():
    figure = new_figure()
    figure.subplots().plot([0, 1])
    return figure


def saved(plot, *arguments):
    return lambda: plot(*arguments).savefig(BytesIO(), format="png")


def on_tables(n, container):
    """name: (the call, what it is compared with, that comparison)."""
    table, y = synthetic(n, 20, container)
    values = np.asarray(table)
    errors = np.square(values - y[:, None]).mean(0)
    blended, plot = el.blend(table, y), saved(empty_plot)
    rng = np.random.default_rng(0)

    def textbook():
        mean = values.mean(1, keepdims=True)
        return [np.square(values - m).mean(0) for m in (y[:, None], mean)]

    def gram():
        return values.T @ values

    stacker = partial(LinearRegression(positive=True).fit, table, y)
    return {
        "decompose": (partial(el.decompose, table, y), "bare NumPy", textbook),
        "ambiguity": (
            partial(el.ambiguity, table),
            "`var`",
            partial(values.var, 1),
        ),
        "holdout_masks": (
            partial(el.holdout_masks, n, 20, 0.2),
            "random masks",
            lambda: rng.random((n, 20)) < 0.2,
        ),
        "optimal_weights": (
            partial(el.optimal_weights, errors, table),
            "FᵀF",
            gram,
        ),
        "blend": (partial(el.blend, table, y), "one non-negative fit", stacker),
        "Blend.predict": (
            partial(blended.predict, table),
            "one product",
            lambda: np.asarray(table) @ blended.weights,
        ),
        "report": (partial(figures.report, table, y), "bare NumPy", textbook),
    } | {
        name: (saved(getattr(figures, name), table, y), "an empty plot", plot)
        for name in ("plot_ambiguity", "plot_correlation", "plot_size")
    }


def on_trees(n, container):
    X, y = synthetic(n, 20, container)
    tree, sorter = (
        DecisionTreeRegressor(**SHALLOW),
        DecisionTreeClassifier(**SHALLOW),
    )
    ours, peer = (
        el.EnsembleRegressor(tree).fit(X, y),
        BaggingRegressor(tree, **BAGGED).fit(X, y),
    )
    labels = np.digitize(y, [-0.5, 0.5])
    classifier = el.EnsembleClassifier(sorter).fit(X, labels)
    voter = BaggingClassifier(sorter, **BAGGED).fit(X, labels)
    predict = "bagging's `predict`", partial(peer.predict, X)
    resample = X[:400], y[:400], X, y
    return {
        "EnsembleRegressor.fit": (
            partial(clone(ours).fit, X, y),
            "bagging",
            partial(peer.fit, X, y),
        ),
        "predict": (partial(ours.predict, X), *predict),
        "predict_members": (partial(ours.predict_members, X), *predict),
        "model.ambiguity": (partial(ours.ambiguity, X), *predict),
        "predict_interval": (partial(ours.predict_interval, X), *predict),
        "predict_interval, constant": (
            partial(ours.predict_interval, X, adaptive=False),
            *predict,
        ),
        "query, ambiguity": (
            partial(ours.query, X, X[:30], 10, strategy="ambiguity"),
            *predict,
        ),
        "query, cover": (partial(ours.query, X, X[:30], 10), *predict),
        "error_at": (partial(ours.error_at, 100), *predict),
        "EnsembleClassifier.fit": (
            partial(classifier.fit, X, labels),
            "bagging",
            partial(voter.fit, X, labels),
        ),
        "predict_proba": (
            partial(classifier.predict_proba, X),
            "bagging",
            partial(voter.predict_proba, X),
        ),
        "bias_variance": (
            partial(el.bias_variance, ours, *resample, n_repeats=3),
            "its fits and predictions",
            lambda: [
                clone(ours).fit(X[:200], y[:200]).predict_members(X)
                for _ in range(6)
            ],
        ),
    }


def on_fast_members(n, container):
    X, y = synthetic(n, 20, container)
    ridge, one = el.RidgeEnsemble(1.0).fit(X, y), Ridge().fit(X, y)
    few = X[:400], y[:400]
    networks = el.NetworkEnsemble(max_iter=5).fit(*few)
    network = MLPRegressor(hidden_layer_sizes=(20,)).partial_fit(*few)
    tuned = "one `RidgeCV`", partial(RidgeCV().fit, X, y)
    return {
        "RidgeEnsemble(alpha).fit": (
            partial(ridge.fit, X, y),
            "one `Ridge`",
            partial(one.fit, X, y),
        ),
        "RidgeEnsemble().fit": (partial(el.RidgeEnsemble().fit, X, y), *tuned),
        "RidgeEnsemble.predict": (
            partial(ridge.predict, X),
            "one `Ridge`",
            partial(one.predict, X),
        ),
        "plan_ridge": (
            lambda: el.plan_ridge(X, y).optimal_holdout(1.0, 10),
            *tuned,
        ),
        "NetworkEnsemble.predict": (
            partial(networks.predict, X),
            "ten `MLPRegressor`s",
            lambda: [network.predict(X) for _ in range(10)],
        ),
    }


def on_estimates(n, container):
    X, y = synthetic(n, 20, container)
    tree, labels, t = DecisionTreeRegressor(**SHALLOW), y > 0, np.arange(n)
    model = el.EnsembleRegressor(tree).fit(X, y)
    timed = clone(model).fit(X, y, time=t)
    classifier = el.EnsembleClassifier(LogisticRegression()).fit(X, labels)
    forest = RandomForestRegressor(10, **SHALLOW).fit(X, y)
    f, p = model.oob_prediction_, classifier.oob_decision_function_[:, 1]
    predict = "`predict`", partial(model.predict, X)
    binned = partial(calibration_curve, n_bins=10, strategy="quantile")

    def bootstrap(metric, *columns):
        """A hundredth of the 600 resamples that we take."""
        draws = np.random.default_rng(0).integers(n, size=(6, n))
        return "6 resamples of one metric", lambda: [
            metric(*(c[rows] for c in columns)) for rows in draws
        ]

    return {
        "fit, with time": (
            partial(clone(model).fit, X, y, time=t),
            "without",
            partial(clone(model).fit, X, y),
        ),
        "evaluate, numbers": (model.evaluate, *bootstrap(r2_score, y, f)),
        "evaluate, classes": (
            classifier.evaluate,
            *bootstrap(roc_auc_score, labels, p),
        ),
        "calibration_curve": (
            classifier.calibration_curve,
            *bootstrap(binned, labels, p),
        ),
        "precision_recall": (
            classifier.precision_recall,
            *bootstrap(precision_recall_curve, labels, p),
        ),
        "importances": (
            partial(model.importances, X, y),
            "a `predict` for each column",
            lambda: [model.predict(X) for _ in range(20)],
        ),
        "error_on": (partial(model.error_on, X), *predict),
        "predict_set": (
            partial(classifier.predict_set, X),
            "`predict_proba`",
            partial(classifier.predict_proba, X),
        ),
        "assess": (
            partial(el.assess, forest, X, y),
            "the forest's `predict`",
            partial(forest.predict, X),
        ),
        "plot_origins": (
            saved(figures.plot_origins, timed),
            "an empty plot",
            saved(empty_plot),
        ),
        "TableEncoder.fit_transform": (
            partial(el.TableEncoder().fit_transform, X),
            "`RobustScaler`",
            partial(RobustScaler().fit_transform, X),
        ),
    }


def on_default(n, container):
    X, y = synthetic(n, 20, container)
    model, forest = el.EnsembleRegressor(), RandomForestRegressor()
    kernel, exact = el.KernelRegressor(), KernelRidge(kernel="rbf")
    found = {}
    for name, ours, against, peer in [
        ("EnsembleRegressor()", model, "a random forest", forest),
        ("KernelRegressor()", kernel, "one untuned `KernelRidge`", exact),
    ]:
        # Cases are timed in order, so each model is fitted before it predicts.
        for method, given in ("fit", (X, y)), ("predict", (X,)):
            own, other = (
                partial(getattr(m, method), *given) for m in (ours, peer)
            )
            found[f"{name}.{method}"] = own, against, other
    return found


def rows(cases, containers, sizes):
    """Times on arrays, and the worst ratio, with the container that gave it."""
    found, against, memory = {}, {}, {}
    for n in sizes:
        for container in containers:
            for name, (call, against[name], peer) in cases(
                n, container
            ).items():
                ours, theirs = race(call, peer, budget=0.1)
                found.setdefault(name, []).append([1e3 * ours, ours / theirs])
                if (n, container) == (sizes[-1], "array"):
                    memory[name] = peak_megabytes(call)
    for name, results in found.items():
        cells = []
        for size in np.reshape(results, (len(sizes), len(containers), 2)):
            times, ratios = size.T
            worst = containers[ratios.argmax()]
            cells += [times[0], f"{rounded(ratios.max())} ({worst})"]
        yield f"`{name}`", against[name], *cells, memory[name]


def table(sizes, *groups):
    header = ["call", "against"]
    header += [h for n in sizes for h in (f"ms, {n:,} rows", "ratio")]
    found = (row for group in groups for row in rows(*group, sizes))
    print_table([*header, "MB"], found)


def main():
    dense = "array", "pandas", "Polars"
    table(
        (500, 100_000),
        (on_tables, dense),
        (on_trees, (*dense, "sparse")),
        (on_fast_members, (*dense, "sparse")),
        (on_estimates, dense),
    )
    table((200, 2000), (on_default, dense))


if __name__ == "__main__":
    main()
