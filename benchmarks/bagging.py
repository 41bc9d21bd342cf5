"""How far off is the out-of-bag error of scikit-learn's bagged trees?"""

import warnings

import numpy as np
from sklearn.ensemble import BaggingRegressor
from sklearn.metrics import mean_squared_error

from benchmarks.datasets import NAMES, load, splits
from benchmarks.timing import print_table


def trial(size, seed, X, y, X_test, y_test):
    """Out-of-bag error as reported, and on rows that have one; the truth.

    Last comes the share of the rows that were never out of bag.
    """
    model = BaggingRegressor(
        n_estimators=size, oob_score=True, random_state=seed
    )
    # A row that every tree trained on is scored as a prediction of zero.
    with warnings.catch_warnings(action="ignore"):
        model.fit(X, y)
    seen = sum(np.isin(np.arange(len(y)), s) for s in model.estimators_samples_)
    squares = (model.oob_prediction_ - y) ** 2
    truth = mean_squared_error(y_test, model.predict(X_test))
    never = seen == size
    return squares.mean(), squares[~never].mean(), truth, never.mean()


def one_set(size, name, n_splits):
    """The two estimates' gaps, and the share of rows never out of bag."""
    parts = enumerate(splits(*load(name), n_splits))
    runs = [trial(size, i, *p) for i, p in parts]
    *estimates, truth, never = np.mean(runs, 0)
    return *(np.divide(estimates, truth) - 1), never


def main(n_splits=30):
    def row(size):
        *gaps, never = np.median([one_set(size, n, n_splits) for n in NAMES], 0)
        return size, *map("{:+.1%}".format, gaps), f"{never:.1%}"

    header = ["trees", "as reported", "on rows that were out of bag"]
    header += ["rows never out of bag"]
    print_table(header, map(row, [10, 100]))


if __name__ == "__main__":
    main()
