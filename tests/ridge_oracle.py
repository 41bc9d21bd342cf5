"""Ridge problems, and slower ways to the same members."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import Ridge

from ensemble_lit import EnsembleRegressor, RidgeEnsemble


def problem(n, p, outputs=(), seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    signal = X @ rng.normal(size=(p, *outputs)) / np.sqrt(p)
    return X, 3 + signal + rng.normal(0, 0.5, (n, *outputs))


def ensemble(alpha=None, **options):
    return RidgeEnsemble(alpha, random_state=0, **options)


def distance(found, truth):
    return abs(found - truth).max() / abs(truth).max()


def refitted(model, member, X, y, X_new):
    """The predictions of `member` trained on each of the model's subsets."""
    fits = (member.fit(X[k], y[k]) for k in ~model.holdout_masks_.T)
    return np.stack([fit.predict(X_new) for fit in fits], axis=1)


def assert_same_as_slow(X, y, alpha, options, intercept=True, **given):
    member = Ridge(alpha, fit_intercept=intercept)
    slow = EnsembleRegressor(member, random_state=0, **options)
    fast = ensemble(alpha, fit_intercept=intercept, **options)
    for model in slow, fast:
        model.fit(X, y, **given)
    assert_array_equal(fast.holdout_masks_, slow.holdout_masks_)
    new = problem(20, X.shape[1], seed=99)[0]
    for method in "predict", "predict_members", "ambiguity":
        found, truth = (getattr(m, method)(new) for m in (fast, slow))
        assert found.shape == truth.shape
        assert distance(found, truth) < 1e-8
    bounds = (m.predict_interval(new, 0.5) for m in (fast, slow))
    assert distance(*bounds) < 1e-8
    assert fast.error_ == pytest.approx(slow.error_, rel=1e-8)
    assert fast.error_se_ == pytest.approx(slow.error_se_, rel=1e-8)
    for part in "member_errors", "member_ambiguities":
        both = (getattr(m.decomposition_, part) for m in (fast, slow))
        assert distance(*both) < 1e-7
    return fast
