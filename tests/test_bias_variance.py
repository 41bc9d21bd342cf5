"""`bias_variance` against exact values and fresh training sets."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import coo_matrix
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from benchmarks.datasets import load
from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    RidgeEnsemble,
    bias_variance,
)


class Means(RegressorMixin, BaseEstimator):
    """Two members: the mean of y, and the constant 1."""

    def __init__(self, learn=False, watch=None):
        self.learn, self.watch = learn, watch

    def fit(self, X, y, groups=None):
        if self.watch:
            self.watch(X, groups)
        self.mean_ = np.mean(y)
        share = 0.9 if self.learn and self.mean_ > 0 else 0.25
        self.weights_ = np.array([share, 1 - share])
        return self

    def predict_members(self, X):
        return np.tile([self.mean_, 1], (len(X), 1))

    def predict(self, X):
        return self.predict_members(X) @ self.weights_


def sample(n=40, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X, X[:, 0] + rng.normal(size=n)


def terms(*args, **options):
    options = {"n_repeats": 2, "random_state": 0, **options}
    return np.array(astuple(bias_variance(*args, **options))[:4])


@pytest.mark.parametrize("learn", [False, True])
def test_terms_match_their_definitions_on_fresh_training_sets(learn):
    rng = np.random.default_rng(0)
    f = np.column_stack([rng.normal(0, 0.1**0.5, 10**6), np.ones(10**6)])
    share = np.where(learn & (f[:, 0] > 0), 0.9, 0.25)
    w = np.column_stack([share, 1 - share])
    mean, centroids = (w * f).sum(1), (w * f).sum(0) / w.sum(0)
    expected = [
        np.mean((mean - 0.5) ** 2),
        w.mean(0) @ (centroids - 0.5) ** 2,
        (w * (f - centroids) ** 2).sum(1).mean(),
        (w * (f - mean[:, None]) ** 2).sum(1).mean(),
    ]
    X = np.arange(20.0)[:, None]
    runs = [
        terms(Means(learn), X, y, [[0]], [0.5], n_repeats=4, random_state=rng)
        for y in rng.normal(size=(80, 20))
    ]
    se = np.std(runs, 0, ddof=1) / len(runs) ** 0.5
    assert (abs(np.mean(runs, 0) - expected) < 4 * se).all()


def test_mixed_kinds_and_several_outputs_add_up():
    (X, y), (X_test, y_test) = sample(), sample(seed=1)
    kinds = [("tree", DecisionTreeRegressor()), ("ridge", Ridge())]
    found = bias_variance(
        EnsembleRegressor(kinds, n_members=4),
        *(X, np.c_[y, -y], X_test, np.c_[y_test, -y_test]),
        n_repeats=3,
        random_state=0,
    )
    assert min(found.bias, found.variance, found.diversity) > 0
    assert_allclose(found.error, found.bias + found.variance - found.diversity)
    assert found.n_train == 20


def test_identical_members_have_variance_but_no_diversity():
    model = EnsembleRegressor(Ridge(), n_members=3, holdout=0)
    _, _, variance, diversity = terms(model, *sample(), *sample(seed=1))
    assert variance > 0.01
    assert diversity < 1e-25


def test_a_classifier_is_scored_by_brier_even_on_classes_it_never_saw():
    X, _ = sample()
    y = ["b"] * 39 + ["a"]
    member = DummyClassifier(strategy="most_frequent")
    model = EnsembleClassifier(member, n_members=3)
    found = terms(model, X, y, X[:4], ["a", "b", "b", "c"])
    assert_allclose(found, [1, 1, 0, 0], atol=1e-12)


@pytest.mark.parametrize("named", [False, True])
def test_halves_share_no_copy_and_no_group(named):
    X, y = (part.repeat(3, 0) for part in sample(20))
    groups = X[:, 0].astype(str) if named else None
    seen = []

    def watch(X, groups):
        seen.append(set(X[:, 0]))
        assert len(X) == 30
        assert len(set(groups)) == 10 if named else groups is None

    labels = y + named * np.arange(60)
    terms(Means(watch=watch), X, labels, X, y, groups=groups, n_repeats=1)
    assert len(seen) == 2
    assert seen[0].isdisjoint(seen[1])


def test_containers_jobs_and_the_models_seed_change_nothing():
    (X, y), test = sample(), sample(seed=1)
    member = KNeighborsRegressor()
    model = EnsembleRegressor(member, n_members=3, random_state=5)
    expected = terms(model, X, y, *test)
    assert model.random_state == 5
    assert not hasattr(model, "weights_")
    model.set_params(random_state=None)
    index = np.arange(40)[::-1]
    frames = pd.DataFrame(X, index), pd.Series(y, index)
    assert_allclose(terms(model, *frames, *test), expected)
    assert_allclose(terms(model, X.tolist(), list(y), *test), expected)
    assert_allclose(terms(model, coo_matrix(X), y, *test), expected)
    assert_allclose(terms(model, X, y, *test, n_jobs=2), expected)
    assert not np.allclose(terms(model, X, y, *test, random_state=1), expected)


class Largest(Means):
    def predict(self, X):
        return self.predict_members(X).max(1)


def test_other_ensembles_are_told_what_they_lack():
    with pytest.raises(TypeError, match="no predict_members"):
        terms(RandomForestRegressor(), *sample(), *sample())
    with pytest.raises(ValueError, match="not the mean"):
        terms(Largest(), *sample(), *sample())


def test_bad_arguments_are_named():
    X, y = sample()
    with pytest.raises(ValueError, match="n_repeats"):
        terms(Means(), X, y, X, y, n_repeats=0)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        terms(Means(), X, y, X, y[:5])
    with pytest.raises(ValueError, match="two distinct rows"):
        terms(Means(), X, y, X, y, groups=np.zeros(40))
    with pytest.raises(ValueError, match="share no class"):
        terms(EnsembleClassifier(), X, y > 0, X, (y > 0).astype(str))


def test_a_ridge_ensemble_may_choose_other_penalties_on_each_half():
    X, y = load("hitters")
    data = X[:200], y[:200], X[200:], y[200:]
    chosen = terms(RidgeEnsemble(), *data, n_repeats=10)
    fixed = terms(
        RidgeEnsemble(alphas=np.logspace(-3, 9, 13)), *data, n_repeats=10
    )
    assert chosen[0] == pytest.approx(chosen[1] + chosen[2] - chosen[3])
    assert chosen[0] == pytest.approx(fixed[0], rel=0.05)
    assert min(chosen) > 0
