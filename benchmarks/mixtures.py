"""Do learned weights help? Four untuned kinds, on repeated real splits."""

import numpy as np
from scipy.stats import gmean
from sklearn.ensemble import StackingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from benchmarks.datasets import NAMES, load, splits
from benchmarks.learners import KINDS
from benchmarks.timing import print_table
from ensemble_lit import EnsembleRegressor


def trial(seed, X, y, X_test, y_test):
    """Test errors of the default, uniform weights and stacking; `error_`."""
    kinds = list(KINDS.items())
    model = EnsembleRegressor(kinds, random_state=seed).fit(X, y)
    members = model.predict_members(X_test)
    predictions = (
        members @ model.weights_,
        members.mean(1),
        StackingRegressor(kinds).fit(X, y).predict(X_test),
    )
    return *(mean_squared_error(y_test, p) for p in predictions), model.error_


def ratios(name, n_splits, standardise):
    X, y = load(name)
    y = (y - y.mean()) / y.std() if standardise else y
    runs = [trial(i, *s) for i, s in enumerate(splits(X, y, n_splits))]
    ours, uniform, stacking, estimate = np.mean(runs, axis=0)
    return ours / uniform, ours / stacking, estimate / ours


def summary(n_splits, standardise):
    table = np.array([ratios(name, n_splits, standardise) for name in NAMES])
    return [
        f"{gmean(column):.3f} (at most {column.max():.3f}, "
        f"{NAMES[column.argmax()]})"
        for column in table.T
    ]


def at_the_peak(name, n_fits):
    """Our error over the best kind's, when least squares interpolates."""
    X, y = load(name)
    kinds = [("least squares", LinearRegression()), *KINDS.items()]
    rows = round((X.shape[1] + 1) / 0.8)
    for seed, (*train, X_test, y_test) in enumerate(splits(X, y, n_fits, rows)):
        model = EnsembleRegressor(kinds, random_state=seed).fit(*train)
        members = model.predict_members(X_test)
        own = members.reshape(-1, len(kinds), 10).mean(2)
        best = np.square(own - y_test[:, None]).mean(0).min()
        yield mean_squared_error(y_test, members @ model.weights_) / best


def main(n_splits=20):
    print_table(
        ["target", "÷ uniform", "÷ stacking", "`error_` ÷ test error"],
        (
            [title, *summary(n_splits, standardise)]
            for title, standardise in [("raw", False), ("standardised", True)]
        ),
    )
    sets = "meats", "chem_yield", "college", "hitters", "diabetes"
    peak = np.array([list(at_the_peak(name, 3 * n_splits)) for name in sets])
    print_table(
        ["fits at the peak", "median ÷ best kind", "over 5 × best kind"],
        [[peak.size, float(np.median(peak)), f"{np.mean(peak > 5):.1%}"]],
    )


if __name__ == "__main__":
    main()
