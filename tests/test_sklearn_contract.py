"""The regressor and the classifier behave as scikit-learn estimators."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.random_projection import GaussianRandomProjection
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    KernelClassifier,
    KernelRegressor,
    TableEncoder,
    holdout_masks,
)

X, y = make_friedman1(90, noise=1, random_state=0)
KINDS = [("tree", DecisionTreeRegressor()), ("ridge", Ridge())]
CLASSIFIERS = [
    ("tree", DecisionTreeClassifier()),
    ("linear", LogisticRegression()),
]
AS_IN_BAGGING = {
    f"check_sample_weight_equivalence_on_{kind}_data": (
        "A weight of two is not two rows when rows are held out at random."
    )
    for kind in ("dense", "sparse")
}


@parametrize_with_checks(
    [
        EnsembleRegressor(n_members=2),
        KernelRegressor(),
        KernelRegressor("columns"),
        KernelClassifier(),
        TableEncoder(),
        EnsembleRegressor(KINDS, n_members=3),
        EnsembleRegressor(SVR(), n_members=4, weights="member"),
        EnsembleClassifier(n_members=2),
        EnsembleClassifier(CLASSIFIERS, n_members=3),
    ],
    expected_failed_checks=lambda _: AS_IN_BAGGING,
)
def test_common_checks(estimator, check):
    check(estimator)


def test_grid_search_routes_groups_through_a_pipeline():
    groups = np.arange(len(y)) % 15
    with config_context(enable_metadata_routing=True):
        model = EnsembleRegressor(KINDS, n_members=5, random_state=0)
        search = GridSearchCV(
            make_pipeline(StandardScaler(), model.set_fit_request(groups=True)),
            {"ensembleregressor__estimator__ridge__alpha": [0.1, 1e6]},
            cv=GroupKFold(3),
        ).fit(X, y, groups=groups)
    best = search.best_estimator_[-1]
    assert best.estimators_[-1].alpha == 0.1
    assert (best.holdout_masks_ == best.holdout_masks_[groups]).all()


def test_a_kind_can_be_replaced_and_tuned_at_once():
    model = EnsembleRegressor(KINDS)
    model.set_params(estimator__ridge__C=3, estimator__ridge=SVR())
    assert model.estimator[1][1].C == 3
    assert isinstance(KINDS[1][1], Ridge)
    with pytest.raises(ValueError, match="the kinds are"):
        model.set_params(estimator__lasso__alpha=1)


def test_a_pickle_keeps_every_answer_and_no_inputs():
    wide = np.hstack([X, np.random.default_rng(0).random((len(X), 3000))])
    model = EnsembleRegressor(DecisionTreeRegressor(max_features=5))
    stored = pickle.dumps(model.fit(wide, y))
    assert len(stored) < wide.nbytes / 5
    back = pickle.loads(stored)
    assert back.error_ == model.error_
    assert (back.predict_interval(wide) == model.predict_interval(wide)).all()
    with pytest.raises(NotFittedError):
        _ = clone(back).error_


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_one_seed_fixes_nested_randomness_for_any_n_jobs(n_jobs):
    forest = RandomForestRegressor(2)
    search = GridSearchCV(
        forest, {"max_depth": [2, 5]}, cv=KFold(2, shuffle=True)
    )
    learner = make_pipeline(GaussianRandomProjection(5), search)
    model = EnsembleRegressor(learner, n_members=4, random_state=3)
    first = clone(model).fit(X, y)
    second = clone(model).set_params(n_jobs=n_jobs).fit(X, y)
    many = np.tile(X, (30, 1))
    assert np.allclose(first.predict(many), second.predict(many), rtol=1e-12)
    assert first.error_ == pytest.approx(second.error_, rel=1e-12)
    expected = holdout_masks(len(y), 4, 0.5, random_state=3)
    assert (second.holdout_masks_ == expected).all()


@pytest.mark.parametrize("random_state", [None, 0])
def test_nothing_of_the_callers_is_touched(random_state):
    frozen = FrozenEstimator(GaussianRandomProjection(4, random_state=7).fit(X))
    kinds = [*KINDS, ("svr", make_pipeline(frozen, SVR()))]
    given = X.copy(), y.copy(), np.linspace(0, 1, len(y))

    def state():
        generator = np.random.get_state()  # noqa: NPY002
        return pickle.dumps((kinds, given, generator, warnings.filters))

    before = state()
    model = EnsembleRegressor(kinds, random_state=random_state).fit(*given)
    model.predict_interval(given[0], adaptive=True)
    assert state() == before


def test_only_verbose_shows_a_bar(capsys):
    EnsembleRegressor().fit(X, y)
    assert not any(capsys.readouterr())
    EnsembleRegressor(KINDS, verbose=True).fit(X, y)
    assert "100%" in capsys.readouterr().err
