"""What fits alone in scikit-learn fits as a member, as the same model."""

import pickle
import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from lightgbm import LGBMClassifier, LGBMRegressor, early_stopping
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone, is_classifier
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    AdaBoostRegressor,
    RandomForestRegressor,
    VotingRegressor,
)
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import get_scorer
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    GroupKFold,
    cross_val_score,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    NetworkEnsemble,
    RidgeEnsemble,
    TableEncoder,
)

rng = np.random.default_rng(0)
X = rng.normal(size=(120, 4))
y = X[:, 0] + X[:, 1] ** 2 + rng.normal(0, 0.3, 120)
w, groups = rng.uniform(0.2, 3, 120), np.repeat(list("abcdefghijkl"), 10)
CAT = {"iterations": 8, "verbose": 0, "allow_writing_files": False}
CAT_REGRESSORS, CAT_CLASSIFIERS = [], []
if sys.version_info < (3, 15):  # it has no later build yet
    from catboost import CatBoostClassifier, CatBoostRegressor

    CAT_REGRESSORS = [
        CatBoostRegressor(**CAT, random_seed=1),
        CatBoostRegressor(**CAT),
    ]
    CAT_CLASSIFIERS = [CatBoostClassifier(**CAT, cat_features=["colour"])]


def ensemble(member, **options):
    kind = EnsembleClassifier if is_classifier(member) else EnsembleRegressor
    return kind(member, **{"n_members": 4, "random_state": 0} | options)


def assert_same_alone(member, **arguments):
    method = "predict_proba" if is_classifier(member) else "predict"
    labels = y > 1 if is_classifier(member) else y
    one = ensemble(member, n_members=1, holdout=0).fit(X, labels, **arguments)
    alone = clone(member).fit(X, labels, **arguments)
    assert np.allclose(getattr(one, method)(X), getattr(alone, method)(X))
    assert ensemble(member).fit(X, labels, **arguments).error_ > 0


def asks(estimator, request=True):
    return estimator.set_fit_request(sample_weight=request)


def logistic():
    return asks(LogisticRegression()).set_score_request(sample_weight=True)


@pytest.mark.parametrize(
    "make",
    [
        lambda: make_pipeline(asks(StandardScaler()), asks(Ridge(50))),
        lambda: make_pipeline(asks(StandardScaler()), asks(Ridge(50), False)),
        lambda: make_pipeline(TableEncoder(), asks(Ridge(50))),
        lambda: OneVsRestClassifier(logistic()),
        lambda: FixedThresholdClassifier(logistic()),
        lambda: RFECV(
            logistic(),
            cv=2,
            scoring=get_scorer("accuracy").set_score_request(
                sample_weight=True
            ),
        ),
        *(partial(clone, each) for each in CAT_REGRESSORS[:1]),
    ],
)
def test_routed_weights_go_where_they_are_requested(make):
    with config_context(enable_metadata_routing=True):
        assert_same_alone(make(), sample_weight=w)


@pytest.mark.parametrize(
    "member",
    [
        TransformedTargetRegressor(),
        VotingRegressor([("a", Ridge()), ("b", "drop")]),
        RandomForestRegressor(3, random_state=5),
        XGBRegressor(n_estimators=5, subsample=0.5),
        *CAT_REGRESSORS,
        LGBMRegressor(n_estimators=5, verbose=-1),
    ],
    ids=lambda member: type(member).__name__,
)
def test_weights_reach_the_learner_without_routing(member):
    assert_same_alone(member, sample_weight=w)


def test_routing_keeps_its_own_rules():
    with config_context(enable_metadata_routing=True):
        with (
            config_context(enable_metadata_auto_requests=False),
            pytest.raises(UnsetMetadataPassedError),
        ):
            ensemble(Ridge()).fit(X, y, w)
        with pytest.raises(TypeError, match="colour"):
            ensemble(Ridge()).fit(X, y, colour=w)
        routed = EnsembleRegressor(n_members=2, random_state=0).fit(X, y, w)
        assert ensemble(AdaBoostRegressor(n_estimators=3)).fit(X, y, w).error_
        aliased = ensemble(asks(Ridge(50), "other"), n_members=1, holdout=0)
        aliased.fit(X, y, other=w)
    assert np.allclose(aliased.predict(X), Ridge(50).fit(X, y, w).predict(X))
    assert np.allclose(routed.predict(X), clone(routed).fit(X, y, w).predict(X))


@pytest.mark.parametrize("routing", [False, True])
def test_a_search_that_needs_groups_gets_them(routing):
    search = GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=GroupKFold(3))
    with config_context(enable_metadata_routing=routing):
        assert_same_alone(search, groups=groups)
        ensemble(make_pipeline(StandardScaler(), search)).fit(
            X, y, None, groups
        )


class Checks(RegressorMixin, BaseEstimator):
    def fit(self, X, y, copy=None, whole=None):
        assert np.array_equal(copy, y)
        assert whole == [1, 2]
        self.mean_ = y.mean()
        return self

    def predict(self, X):
        return np.full(len(X), self.mean_)


@pytest.mark.parametrize("time", [None, np.arange(120)])
def test_other_arguments_are_cut_to_each_members_rows(time):
    given = {"copy": pd.Series(y, index=range(120, 0, -1)), "whole": [1, 2]}
    kinds = [
        ("checks", make_pipeline(TableEncoder(), Checks())),
        ("r", Ridge()),
    ]
    named = {f"checks__checks__{k}": v for k, v in given.items()}
    assert EnsembleRegressor(kinds).fit(X, y, time=time, **named).error_ > 0
    with config_context(enable_metadata_routing=True):
        member = Checks().set_fit_request(copy=True, whole=True)
        ensemble(member).fit(X, y, 1.0 * (w > 1), time=time, **given)
        assert cross_val_score(ensemble(member), X, y, params=given).max() < 1


@pytest.mark.parametrize("model", [RidgeEnsemble(), NetworkEnsemble()])
def test_an_argument_that_nobody_takes_is_refused(model):
    with pytest.raises(TypeError, match="'weights'"):
        model.fit(X, y, weights=w)


BOOSTERS = [
    XGBClassifier(n_estimators=8, enable_categorical=True),
    LGBMClassifier(n_estimators=20, min_child_samples=3, verbose=-1),
    *CAT_CLASSIFIERS,
]


@pytest.mark.parametrize("names", [["no", "yes", "odd"], [1, 2, 7], [0, 2, 1]])
@pytest.mark.parametrize("booster", BOOSTERS, ids=lambda b: type(b).__name__)
def test_boosters_take_any_labels_and_categories(booster, names):
    frame = pd.DataFrame(X).add_prefix("x")
    frame["colour"] = pd.Categorical(np.where(w > 1.5, "red", "blue"))
    labels = np.array(names)[np.r_[2, w[1:] > 1.5]]  # one class has one row
    model = pickle.loads(pickle.dumps(ensemble(booster).fit(frame, labels, w)))
    assert model.classes_.tolist() == sorted(names)
    assert (model.predict(frame) == labels).mean() > 0.95
    assert np.allclose(model.predict_proba(frame).sum(1), 1, atol=1e-6)
    assert {*np.ravel(model.estimators_[0].predict(frame))} <= {*names}


def test_class_weights_still_name_the_classes():
    labels = np.where(y > 1, "a", "b")
    plain, heavy = (
        ensemble(LogisticRegression(class_weight={"a": a})).fit(X, labels)
        for a in (1, 9)
    )
    assert (heavy.predict_proba(X) > plain.predict_proba(X))[:, 0].mean() > 0.9


def test_early_stopping_takes_a_set_of_its_own():
    labels = np.where(y > 1, "high", "low")
    kinds = [
        ("xgb", XGBClassifier(n_estimators=500, early_stopping_rounds=3)),
        ("lgb", LGBMClassifier(n_estimators=500, verbose=-1)),
    ]
    with warnings.catch_warnings(action="ignore"):
        model = EnsembleClassifier(kinds, n_members=2).fit(
            X[:90],
            labels[:90],
            eval_set=[(X[90:], labels[90:])],
            xgb__verbose=False,
            xgb__sample_weight_eval_set=[w[90:]],
            lgb__callbacks=[early_stopping(3, verbose=False)],
        )
    assert model.estimators_[0].estimator.best_iteration < 200
    assert 0 < model.estimators_[-1].best_iteration_ < 200


LIGHT = {
    "n_estimators": 5,
    "subsample": 0.5,
    "subsample_freq": 1,
    "verbose": -1,
}


@pytest.mark.parametrize(
    "member",
    [
        *CAT_REGRESSORS,
        LGBMRegressor(**LIGHT, seed=1),
        LGBMRegressor(**LIGHT, bagging_seed=1),
        XGBRegressor(n_estimators=5, subsample=0.5, seed=1),
        GridSearchCV(
            Pipeline([("model", Ridge())]),
            [{"model": [ExtraTreeRegressor(max_depth=3)]}],
            cv=2,
        ),
        make_pipeline(TargetEncoder(), Ridge()),
    ],
    ids=lambda member: type(member).__name__,
)
def test_one_seed_fixes_everything_and_members_differ(member):
    with warnings.catch_warnings(action="error", category=FutureWarning):
        first, again, other = (
            ensemble(member, holdout=0, random_state=seed)
            .fit(X.round(), y)
            .predict_members(X.round())
            for seed in (0, 0, 1)
        )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    assert not np.allclose(first[:, 0], first[:, 1])


@pytest.mark.parametrize(
    "arguments",
    [{}, {"sample_weight": 1.0 * (w > 1)}, {"time": np.arange(120)}],
)
def test_a_precomputed_kernel_gives_the_model_of_that_kernel(arguments):
    given = ensemble(SVR(kernel="precomputed")).fit(X @ X.T, y, **arguments)
    own = ensemble(SVR(kernel="linear")).fit(X, y, **arguments)
    assert given.error_ == pytest.approx(own.error_, rel=0.01)
    assert np.allclose(
        given.predict(X[:9] @ X.T), own.predict(X[:9]), atol=0.01
    )
    assert np.isfinite(cross_val_score(given, X @ X.T, y, cv=2)).all()


def test_many_rows_are_predicted_when_processes_are_preferred():
    model = ensemble(DecisionTreeRegressor()).fit(X, y)
    wanted = model.predict(many := np.tile(X, (20, 1)))
    with parallel_config(prefer="processes"):
        assert np.allclose(model.set_params(n_jobs=2).predict(many), wanted)


@pytest.mark.parametrize("time", [None, np.arange(120)])
@pytest.mark.parametrize(
    "model",
    [
        EnsembleRegressor([("a", Ridge()), ("b", Ridge(9)), ("c", Ridge(99))]),
        RidgeEnsemble(),
        NetworkEnsemble(max_iter=7),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_whole_fit_shows_one_bar(model, time, capsys):
    model = clone(model).set_params(holdout="auto")
    model.fit(X, y, time=time)
    assert not capsys.readouterr().err
    model.set_params(verbose=True).fit(X, y, time=time)
    shown = capsys.readouterr().err
    assert shown.count("\n") == 1
    assert "100%" in shown.rpartition("\r")[2]


@pytest.mark.parametrize(
    "booster",
    [
        XGBClassifier(n_estimators=5, objective="multi:softprob"),
        LGBMClassifier(n_estimators=9, objective="multiclass", verbose=-1),
        LGBMClassifier(n_estimators=9, class_weight={"c": 5}, verbose=-1),
    ],
)
def test_a_booster_of_several_classes_may_lack_one(booster):
    labels = np.array(["c", *np.where(X[1:, 0] > 0, "a", "b")])
    model = ensemble(booster).fit(X, labels)
    assert (model.predict(X) == labels).mean() > 0.9
    assert model.oob_decision_function_[0, 2] < 0.2


@pytest.mark.parametrize("member", CAT_REGRESSORS[:1])
def test_a_member_may_see_a_constant_target(member):
    model = ensemble(member).fit(X, 1.0 * (np.arange(120) == 0))
    assert model.oob_prediction_[0] == 0


def test_a_kernel_that_is_not_square_is_refused():
    with pytest.raises(ValueError, match="must be square"):
        ensemble(SVR(kernel="precomputed")).fit(X[:100] @ X.T, y[:100])
