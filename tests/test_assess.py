"""`assess` reads any of scikit-learn's bagged models, on its own rows only."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_friedman1
from sklearn.ensemble import (
    BaggingClassifier,
    BaggingRegressor,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.neighbors import KNeighborsRegressor

from ensemble_lit import assess

X, y = make_friedman1(300, noise=1, random_state=0)
LABELS = np.array(["low", "middle", "high"])[np.digitize(y, [12, 17])]


@pytest.mark.parametrize(
    "forest",
    [
        RandomForestRegressor(),
        RandomForestRegressor(max_depth=2, criterion="absolute_error"),
        RandomForestRegressor(max_samples=0.3, min_samples_leaf=5),
        ExtraTreesRegressor(bootstrap=True),
        BaggingRegressor(max_features=0.5),
        BaggingRegressor(Ridge(), bootstrap=False, max_samples=0.6),
        BaggingRegressor(KNeighborsRegressor()),
        RandomForestClassifier(),
        RandomForestClassifier(class_weight="balanced_subsample", max_depth=6),
        BaggingClassifier(LogisticRegression()),
        BaggingClassifier(RidgeClassifier()),
    ],
    ids=repr,
)
def test_it_reads_the_same_hold_outs_as_scikit_learn(forest):
    forest = clone(forest).set_params(n_estimators=40, random_state=0)
    target = LABELS if is_classifier(forest) else y
    theirs = clone(forest).set_params(bootstrap=True, oob_score=True)
    found = assess(forest.fit(X, target), X, target)
    assert found.error_at(np.inf) < found.error < found.oob_error
    theirs.fit(X, target)
    if is_classifier(forest):
        truth = target[:, None] == theirs.classes_
        error = np.square(theirs.oob_decision_function_ - truth).sum(1).mean()
    else:
        error = np.mean((theirs.oob_prediction_ - y) ** 2)
    assert assess(theirs, X, target).oob_error == pytest.approx(error)
    for other in (
        (X[::-1], target[::-1]),
        (X, target[::-1]),
        (X[:200], target[:200]),
    ):
        with pytest.raises(ValueError, match="not the rows"):
            assess(forest, *other)


@pytest.mark.parametrize("copies", [1, 2])
def test_it_is_unbiased_at_fifteen_trees(copies):
    runs = []
    for seed in range(20):
        inputs, target = make_friedman1(1300, noise=1, random_state=seed)
        train = inputs[:300].repeat(copies, 0), target[:300].repeat(copies)
        forest = RandomForestRegressor(15, random_state=seed).fit(*train)
        truth = np.mean((forest.predict(inputs[300:]) - target[300:]) ** 2)
        runs.append(assess(forest, *train).error / truth)
    assert abs(np.mean(runs) - 1) < 3.5 * np.std(runs) / 20**0.5


def test_a_class_that_is_always_drawn_is_refused():
    rare, forest = y > np.quantile(y, 0.95), RandomForestClassifier(15)
    forest.fit(X, rare)
    draws = [
        np.r_[own, np.flatnonzero(rare)] for own in forest.estimators_samples_
    ]
    with (
        patch.object(type(forest), "estimators_samples_", draws),
        patch("ensemble_lit.models.assessment.was_fitted_on"),
        pytest.raises(ValueError, match="uneven weights"),
    ):
        assess(forest, X, rare)


def test_frames_gaps_weights_and_outputs():
    frame = pd.DataFrame(np.where(X < 0.05, np.nan, X)).add_prefix("x")
    Y, weight = np.c_[y, 1e6 * y], np.arange(300) % 3
    forest = RandomForestRegressor(20, random_state=0)
    found = assess(forest.fit(frame, Y, weight), frame, Y, sample_weight=weight)
    assert found.evaluate()["r2"].value > 0.4
    found = assess(forest.fit(csr_array(X), y), csr_array(X), y)
    assert "no limit" in repr(found)


@pytest.mark.parametrize(
    ("forest", "groups", "message"),
    [
        (ExtraTreesRegressor(5), None, "bootstrap=True"),
        (RandomForestRegressor(10), np.arange(300) // 20, "whole groups"),
        (GradientBoostingRegressor(n_estimators=2), None, "random forests"),
    ],
)
def test_a_model_with_no_hold_outs_is_refused(forest, groups, message):
    with pytest.raises((TypeError, ValueError), match=message):
        assess(forest.fit(X, y), X, y, groups=groups)
