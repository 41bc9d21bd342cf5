"""`blend` against greedy ensemble selection, on out-of-fold tables."""

import numpy as np
from scipy.stats import gmean
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from benchmarks.datasets import NAMES, load, splits
from benchmarks.learners import scaled
from benchmarks.timing import print_table
from ensemble_lit import blend
from tools.notebooks import definition

greedy_selection = definition("3_practice/09_blend", "greedy_selection")
LIBRARY = [
    *(
        DecisionTreeRegressor(min_samples_leaf=k, random_state=0)
        for k in (1, 5, 20)
    ),
    *(scaled(Ridge(alpha)) for alpha in (0.1, 10, 300)),
    *(scaled(KNeighborsRegressor(k)) for k in (1, 5, 20)),
    *(scaled(SVR(C=C)) for C in (0.1, 1, 10)),
]


def trial(X, y, X_test, y_test):
    """Each method's test error and reported error; the best model's error."""
    table = np.column_stack([cross_val_predict(m, X, y) for m in LIBRARY])
    test = np.column_stack([m.fit(X, y).predict(X_test) for m in LIBRARY])
    ours, (believed, greedy) = blend(table, y), greedy_selection(table, y)
    best = np.eye(len(LIBRARY))[np.square(table.T - y).mean(1).argmin()]
    errors = np.square([ours.weights, greedy, best] @ test.T - y_test).mean(1)
    return *errors, ours.error, believed


def main(n_splits=10):
    means = []
    for name in NAMES:
        X, y = load(name)
        y = (y - y.mean()) / y.std()
        means.append(np.mean([trial(*s) for s in splits(X, y, n_splits)], 0))
    ours, greedy, best, reported, believed = np.transpose(means)
    print_table(
        ["method", "test error ÷ best model's", "reported ÷ test error"],
        [
            [name, gmean(error / best), gmean(claim / error)]
            for name, error, claim in [
                ("blend", ours, reported),
                ("greedy selection", greedy, believed),
            ]
        ],
    )


if __name__ == "__main__":
    main()
