"""Bad input, failing members and huge requests end in errors that help."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.ensemble import VotingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    ambiguity,
    bias_variance,
    blend,
    decompose,
    holdout_masks,
    plan_ridge,
)
from ensemble_lit.figures import report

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
        ({"weights": "member"}, {"X": X[:5], "y": y[:5]}, "too few"),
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


FITTED = FrozenEstimator(Ridge().fit(X, y))


@pytest.mark.parametrize(
    "member",
    [
        make_pipeline(StandardScaler(), FITTED),
        VotingRegressor([("fresh", Ridge()), ("old", make_pipeline(FITTED))]),
        GridSearchCV(Pipeline([("m", Ridge())]), {"m": [Ridge(), FITTED]}),
        FrozenEstimator(make_pipeline(StandardScaler(), Ridge()).fit(X, y)),
        make_pipeline(SelectFromModel(FITTED), Ridge()),
    ],
)
def test_a_frozen_predictor_is_refused_at_any_depth(member):
    with pytest.raises(ValueError, match="frozen"):
        EnsembleRegressor(member).fit(X, y)


def test_a_calibrated_frozen_classifier_is_refused():
    frozen = FrozenEstimator(LogisticRegression().fit(X, y > 0))
    with pytest.raises(ValueError, match="frozen"):
        EnsembleClassifier(CalibratedClassifierCV(frozen)).fit(X, y > 0)


@pytest.mark.parametrize("step", [StandardScaler(), KMeans(3, random_state=0)])
def test_a_frozen_transformer_is_fine(step):
    union = make_union(FrozenEstimator(step.fit(X)))
    assert EnsembleRegressor(make_pipeline(union, Ridge())).fit(X, y).error_ > 0


FRAME, SERIES = pd.DataFrame(X, columns=list("abc")), pd.Series(y)


@pytest.mark.parametrize(
    "call",
    [
        lambda y: EnsembleRegressor().fit(FRAME, y),
        lambda y: EnsembleRegressor().fit(FRAME, SERIES, sample_weight=y**2),
        lambda y: EnsembleRegressor().fit(X, SERIES, groups=y.round(1)),
        lambda y: blend(FRAME, y),
        lambda y: decompose(FRAME, y),
        lambda y: report(FRAME, y),
        lambda y: plan_ridge(FRAME, y),
        lambda y: bias_variance(
            EnsembleRegressor(), X, SERIES, FRAME, y, n_repeats=1
        ),
    ],
)
def test_the_same_index_in_another_order_is_refused(call):
    with pytest.raises(ValueError, match="same index labels in different"):
        call(SERIES.sort_values())
    call(SERIES.set_axis(range(5, 45)))  # other labels are matched by position


@pytest.mark.parametrize("dress", [pd.Series, dict])
def test_named_weights_are_matched_by_name(dress):
    named, plain = dress({"c": 0.1, "a": 0.7, "b": 0.2}), [0.7, 0.2, 0.1]
    for call in decompose, report:
        assert call(FRAME, y, weights=named).error == pytest.approx(
            np.mean((X @ plain - y) ** 2)
        )
    assert np.allclose(
        ambiguity(FRAME, weights=named), ambiguity(X, weights=plain)
    )
    with pytest.raises(ValueError, match="same names"):
        decompose(FRAME.rename(columns={"a": "z"}), y, weights=named)
