"""Is `error_` the test error? Repeated splits of real sets."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.datasets import CLASS_NAMES, NAMES, load, splits
from benchmarks.learners import KINDS, scaled
from benchmarks.timing import print_table
from ensemble_lit import EnsembleClassifier, EnsembleRegressor

CLASSIFIERS = {
    "tree": DecisionTreeClassifier(),
    "logistic": scaled(LogisticRegression(max_iter=1000)),
    "neighbours": scaled(KNeighborsClassifier()),
}


def trial(model, X, y, X_test, y_test):
    """The estimate, its standard error, plain out-of-bag, and the truth."""
    model.fit(X, y)
    if isinstance(model, EnsembleClassifier):
        residuals = model.predict_proba(X_test) - (
            y_test[:, None] == model.classes_
        )
    else:
        residuals = model.predict(X_test) - y_test
    truth = np.square(residuals).sum() / len(y_test)
    return model.error_, model.error_se_, model.oob_error_, truth


def summary(ensemble, learner, names, n_splits):
    runs = np.array(
        [
            [
                trial(ensemble(learner, random_state=seed), *parts)
                for seed, parts in enumerate(splits(*load(name), n_splits))
            ]
            for name in names
        ]
    )
    estimate, se, out_of_bag, truth = runs.transpose(2, 0, 1)
    ratios = estimate.mean(1) / truth.mean(1)
    worst = abs(ratios - 1).argmax()
    # A test set is noisy too, so the mean over splits stands for the truth.
    target = truth.mean(1, keepdims=True)
    return [
        f"{np.median(abs(ratios - 1)):.1%}",
        f"{ratios[worst] - 1:+.1%} ({names[worst]})",
        f"{np.median(out_of_bag.mean(1) / truth.mean(1)) - 1:+.1%}",
        f"{np.mean(abs(estimate - target) < 2 * se):.0%}",
    ]


def main(n_splits=30):
    regressors = {k: KINDS[k] for k in ("tree", "ridge", "neighbours")}
    header = ["median gap", "worst gap", "out of bag", "within 2 SE"]
    for title, ensemble, learners, names in [
        ("regressor", EnsembleRegressor, regressors, NAMES),
        ("classifier", EnsembleClassifier, CLASSIFIERS, CLASS_NAMES),
    ]:
        print_table(
            [title, *header],
            (
                [name, *summary(ensemble, learner, names, n_splits)]
                for name, learner in learners.items()
            ),
        )


if __name__ == "__main__":
    main()
