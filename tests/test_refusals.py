"""Bad input, failing members and huge requests end in errors that help."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge

from ensemble_lit import (
    EnsembleRegressor,
    ambiguity,
    blend,
    decompose,
    holdout_masks,
)

rng = np.random.default_rng(0)
X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
GAP = np.where(np.arange(40) == 3, np.nan, y)


class Fails(RegressorMixin, BaseEstimator):
    def __init__(self, error=None):
        self.error = error

    def fit(self, X, y):
        if self.error:
            raise self.error
        return self

    def predict(self, X):
        return np.full(len(X), np.nan)


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({}, {"y": GAP}, "y contains NaN"),
        ({}, {"y": pd.Series(GAP, dtype="Float64")}, "y contains NaN"),
        ({}, {"y": ["a"] * 40}, "y must be"),
        ({}, {"y": y[:39]}, "one row of y for each"),
        ({}, {"X": None}, "X must have"),
        ({}, {"sample_weight": y}, "sample_weight must be non-negative"),
        ({}, {"sample_weight": np.ones(39)}, "sample_weight has shape"),
        ({}, {"groups": np.ones(39)}, "groups has shape"),
        ({}, {"groups": GAP}, "groups has missing"),
        ({}, {"X_unlabeled": X[:, :2]}, "expecting 3 features"),
        ({"n_members": 0}, {}, "n_members must be"),
        ({"n_members": 2.5}, {}, "n_members must be"),
        ({"holdout": 1}, {}, "holdout is the fraction"),
        ({"holdout": "best"}, {}, "holdout is the fraction"),
        ({"weights": np.ones(10) / 10}, {}, "weights must be"),
        ({"weights": "member", "holdout": 0.1}, {}, "X_unlabeled"),
        ({"random_state": "x"}, {}, "random_state must be"),
        ({"estimator": Ridge}, {}, "estimator instance"),
        ({"estimator": FrozenEstimator(Ridge().fit(X, y))}, {}, "frozen"),
        ({"estimator": [Ridge(), Ridge()]}, {}, "pairs"),
        ({"estimator": [("a", Ridge()), ("a", Ridge())]}, {}, "distinct"),
        ({"estimator": LogisticRegression()}, {}, "EnsembleClassifier"),
        ({"estimator": [("odd", Fails())]}, {}, "'odd'.*NaN"),
    ],
)
def test_fit_names_the_argument(settings, arguments, message):
    with pytest.raises(ValueError, match=message):
        EnsembleRegressor(**settings).fit(**{"X": X, "y": y} | arguments)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decompose(X.T, y), "transposed"),
        (lambda: decompose(X, GAP), "y contains NaN"),
        (lambda: decompose(X, y, weights=[1, 1, 1]), "sum to 1"),
        (lambda: decompose(X, y, weights=[2, -1, 0]), "non-negative"),
        (lambda: decompose(X, y, loss="hinge"), "loss"),
        (lambda: ambiguity(y), "column_stack"),
        (lambda: blend(X.T, y), "transposed"),
        (lambda: blend(X, y, groups=np.zeros(40)), "two or more"),
        (
            lambda: blend(pd.DataFrame(X, columns=list("aab")), y),
            "column names",
        ),
        (lambda: holdout_masks(10, 3, -0.1), "holdout"),
        (lambda: EnsembleRegressor().fit(X, y).error_at(0), "n_members"),
        (lambda: EnsembleRegressor().fit(X, y).predict_interval(X, 90), "0.9"),
    ],
)
def test_functions_name_the_argument(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("settings", "arguments", "reason"),
    [
        ({}, {"X": X[:1], "y": y[:1]}, "two or more distinct rows"),
        ({"weights": "member"}, {"X": X[:1], "y": y[:1]}, "two or more"),
        ({"holdout": "auto"}, {"X": X[:1], "y": y[:1]}, "two or more"),
        ({}, {"groups": np.zeros(40)}, "groups"),
        ({"holdout": 0}, {}, "holdout above 0"),
        ({"holdout": 0.1}, {}, "X_unlabeled"),
        ({"holdout": 0.1}, {"X_unlabeled": X}, "not in X"),
        ({"holdout": 0.1}, {"X_unlabeled": X[:2] + 1}, "ten or more"),
        ({"holdout": 0.103}, {}, "held out twice"),
        ({"weights": "member"}, {"groups": np.arange(40) % 5}, "too few"),
    ],
)
@pytest.mark.parametrize("estimator", [None, [("a", Ridge()), ("b", Ridge(9))]])
def test_no_estimate_is_an_error_not_a_number(
    estimator, settings, arguments, reason
):
    model = EnsembleRegressor(estimator, **settings)
    model.fit(**{"X": X, "y": y} | arguments)
    assert np.isfinite(model.predict(X)).all()
    for name in "error_", "error_se_", "decomposition_":
        with pytest.raises(AttributeError, match=reason):
            getattr(model, name)


@pytest.mark.parametrize("error", [RuntimeError("boom"), KeyboardInterrupt()])
def test_a_failure_names_the_member_and_leaves_no_trace(error):
    kinds = [("fine", Ridge()), ("flaky", Fails(error))]
    fresh, fitted = EnsembleRegressor(kinds), EnsembleRegressor().fit(X, y)
    before = fitted.predict(X)
    for model in fresh, fitted.set_params(estimator=kinds):
        with pytest.raises(type(error), match="member 0 of 'flaky'"):
            model.fit(X[:, :2], y)
    with pytest.raises(NotFittedError):
        fresh.predict(X)
    assert (fitted.predict(X) == before).all()


def test_a_failure_in_another_process_names_the_member():
    model = EnsembleRegressor([("flaky", Ridge(-1))], n_jobs=2)
    with pytest.raises(ValueError, match="of 'flaky'"):
        model.fit(X, y)


def test_huge_requests_are_refused_with_the_limit():
    with pytest.raises(MemoryError, match="limit is 100,000"):
        EnsembleRegressor(n_members=10**6).fit(X, y)
    with pytest.raises(MemoryError, match="the limit is"):
        holdout_masks(10**7, 10**6, 0.2)
    many = np.arange(10.0**6)
    with pytest.raises(MemoryError, match="the limit is"):
        EnsembleRegressor(n_members=10**5).fit(many[:, None], many)
