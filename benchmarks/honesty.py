"""Is `error_` the test error? Repeated splits of real sets."""

import warnings

import numpy as np
from scipy.stats import sem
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


def trial(model, X, y, X_test, y_test, **given):
    """The estimate, its standard error, plain out-of-bag, and the truth."""
    model.fit(X, y, **given)
    if isinstance(model, EnsembleClassifier):
        residuals = model.predict_proba(X_test) - (
            y_test[:, None] == model.classes_
        )
    else:
        residuals = model.predict(X_test) - y_test
    truth = np.square(residuals).sum() / len(y_test)
    return model.error_, model.error_se_, model.oob_error_, truth


def one_set(ensemble, learner, name, n_splits):
    X, y = load(name)
    # Small sets have noisy errors, and need more splits.
    parts = splits(X, y, n_splits * max(1, 2000 // len(y)))
    estimate, se, out_of_bag, truth = np.transpose(
        [
            trial(ensemble(learner, random_state=i), *p)
            for i, p in enumerate(parts)
        ]
    )
    # A test set is noisy too, so the mean over splits stands for the truth.
    target = truth.mean()
    return (
        estimate.mean() / target - 1,
        sem(estimate - truth) / target,
        out_of_bag.mean() / target - 1,
        np.mean(abs(estimate - target) < 2 * se),
        np.mean(abs(np.log(estimate / target)) < 3 * se / estimate),
    )


def summary(ensemble, learner, names, n_splits):
    found = [one_set(ensemble, learner, name, n_splits) for name in names]
    gap, gap_se, out_of_bag, narrow, wide = np.transpose(found)
    worst = abs(gap).argmax()
    return [
        f"{np.median(abs(gap)):.1%}",
        f"{gap[worst]:+.1%} ± {gap_se[worst]:.1%} ({names[worst]})",
        f"{np.median(out_of_bag):+.1%}",
        *(
            f"{c.mean():.0%} (at least {c.min():.0%}, {names[c.argmin()]})"
            for c in (narrow, wide)
        ),
    ]


def main(n_splits=30):
    # The meats have real duplicates. `repeats` counts such warnings.
    warnings.filterwarnings("ignore", ".* rows repeat")
    regressors = {k: KINDS[k] for k in ("tree", "ridge", "neighbours")}
    header = [
        "median gap",
        "worst gap",
        "`oob_error_`",
        "±2 SE covers",
        "wide range covers",
    ]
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
