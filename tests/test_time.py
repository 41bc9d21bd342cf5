"""With `time`, every estimate comes from predicting later rows from earlier."""

import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    NetworkEnsemble,
    RidgeEnsemble,
)
from ensemble_lit.figures import plot_origins, report

DAYS = pd.date_range("2020-01-01", periods=400)
MODELS = {
    "default": EnsembleRegressor(n_members=4, random_state=0),
    "trees": EnsembleRegressor(DecisionTreeRegressor(), random_state=0),
    "ridge": RidgeEnsemble(alphas=[0.1, 10, 1000], random_state=0),
    "network": NetworkEnsemble(max_iter=20, random_state=0),
}


def drifting(seed=0, n=200):
    rng = np.random.default_rng(seed)
    x, t = rng.normal(size=n), np.arange(n)
    y = x + rng.normal(0, 0.5, n) + rng.normal(0, 0.4, n).cumsum()
    return np.c_[x, t], y, t


def trees(**options):
    return clone(MODELS["trees"]).set_params(**options)


class Spy(RegressorMixin, BaseEstimator):
    """Predicts 1 unless a row's time, or its group, was not new to it."""

    def __init__(self, gap=0):
        self.gap = gap

    def fit(self, X, y):
        self.seen_ = X.copy()
        return self

    def predict(self, X):
        later = X[:, 0] > self.seen_[:, 0].max() + self.gap
        return 1.0 * (later & ~np.isin(X[:, 1], self.seen_[:, 1]))


@pytest.mark.parametrize("gap", [0, 3])
@pytest.mark.parametrize("groups", [None, "throughout", "passing"])
def test_members_are_tested_on_later_times_and_new_groups(groups, gap):
    rng = np.random.default_rng(0)
    t = rng.integers(60, size=600)
    g = {
        None: np.arange(600),
        "throughout": rng.integers(12, size=600),
        "passing": t // 7 * 10 + rng.integers(5, size=600),
    }[groups]
    splitter = TimeSeriesSplit(test_size=5, gap=gap) if gap else None
    model = EnsembleRegressor(Spy(gap), time_cv=splitter)
    X = np.c_[t, g, rng.random(600)]
    model.fit(X, np.ones(600), time=t, groups=g if groups else None)
    assert model.error_ == 0
    assert model.origins_.n_test.sum() > 30
    assert (~model.holdout_masks_).any(1).all()
    assert EnsembleRegressor(Spy()).fit(X, np.ones(600)).error_ > 0.5


@pytest.mark.parametrize("name", MODELS)
def test_no_later_row_moves_an_earlier_forecast(name):
    X, y, t = drifting()
    first = clone(MODELS[name]).fit(X, y, time=t)
    X[160:], y[160:] = 7 * X[160:], -5 * y[160:]
    second = clone(MODELS[name]).fit(X, y, time=t)
    before, after = (m.oob_prediction_[100:160] for m in (first, second))
    assert np.allclose(before, after)
    assert np.allclose(first.origins_.errors[:3], second.origins_.errors[:3])
    assert second.error_ > 2 * first.error_


@pytest.mark.parametrize("name", MODELS)
def test_everything_works_after_a_fit_with_time(name):
    X, y, _ = drifting()
    model = clone(MODELS[name]).fit(X, y, time=DAYS[:200])
    model = pickle.loads(pickle.dumps(model))
    mse = model.evaluate()["mean_squared_error"]
    assert mse.low < mse.value < mse.high
    assert mse.value == pytest.approx(model.error_)
    assert model.origins_.errors.min() > 0
    assert model.importances(X, y)[0].value > 0
    assert np.isfinite(model.predict_interval(X[-3:], 0.95)).all()
    assert model.error_on(X[:50]).value > 0
    assert "2020-04-10" in repr(model.origins_)
    assert "error" in report(model)._repr_html_()
    assert len(plot_origins(model).axes[0].lines) == 6


@pytest.mark.parametrize(
    "time",
    [
        DAYS[:200],
        DAYS[:200].tz_localize("UTC").tz_convert("Europe/Oslo"),
        pd.Series(DAYS[:200].tz_localize("Asia/Tokyo")),
        DAYS[:200].to_period(),
        pd.period_range("1950Q1", periods=200, freq="Q"),
        list(DAYS[:200].date),
        *(DAYS[:200].strftime(f) for f in ("%Y-%m-%d", "%Y%m%d", "%d/%m/%Y")),
        pd.period_range("1990-01", periods=200, freq="M").astype(str),
        pl.Series(DAYS[:200].to_numpy()),
        pd.DataFrame({"t": np.arange(200) / 7}),
        pd.array(range(200), "Int64"),
        10**18 + np.arange(200),
        pd.to_timedelta(np.arange(200), "h"),
    ],
    ids=lambda time: type(time).__name__,
)
def test_any_sort_of_time_gives_the_same_estimate(time):
    X, y, t = drifting()
    model = trees().fit(X, y, time=time)
    assert model.error_ == trees().fit(X, y, time=t).error_
    plot_origins(model).canvas.draw()


def test_the_order_of_the_rows_does_not_matter():
    X, y, t = drifting()
    order = np.random.default_rng(0).permutation(200)
    model = EnsembleRegressor(Ridge(), holdout=0)
    wanted = model.fit(X, y, time=t // 3).error_
    found = model.fit(X[order], y[order], time=t[order] // 3).error_
    assert found == pytest.approx(wanted)


def test_ridge_agrees_with_its_slow_version():
    X, y, t = drifting()
    w = 1.0 + t % 3
    fast = RidgeEnsemble(5.0, random_state=0).fit(X, y, w, time=t)
    slow = EnsembleRegressor(Ridge(5.0), random_state=0).fit(X, y, w, time=t)
    assert np.allclose(fast.origins_.errors, slow.origins_.errors)


def test_each_output_of_ridge_keeps_its_own_penalty():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 20))
    Y = np.c_[X.sum(1), rng.normal(0, 1000, 200)]
    model = RidgeEnsemble().fit(X, Y, time=np.arange(200))
    assert np.mean((model.oob_prediction_ - Y)[100:, 0] ** 2) < 2


def test_rows_of_weight_zero_are_absent():
    X, y, t = drifting()
    kept = t % 4 > 0
    wanted = trees().fit(X[kept], y[kept], time=t[kept])
    y, t = np.where(kept, y, np.nan), np.where(kept, t, np.nan)
    assert trees().fit(X, y, 1.0 * kept, time=t).error_ == wanted.error_


@pytest.mark.parametrize("member", [LogisticRegression(), None])
def test_a_class_that_comes_late_counts_against_the_classifier(member):
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = np.where(np.arange(200) >= 180, "new", np.where(X[:, 0] > 0, "a", "b"))
    model = EnsembleClassifier(member, random_state=0)
    model.fit(X, y, time=np.arange(200))
    assert model.origins_.errors[-1] > 1 > 3 * model.origins_.errors[-2]
    assert 0.7 < model.evaluate("accuracy")["accuracy"].value < 0.83
    assert model.predict_set(X[:2]).shape == (2, 3)


def test_time_is_routed_through_a_search_and_a_pipeline():
    X, y, t = drifting()
    with config_context(enable_metadata_routing=True):
        steps = make_pipeline(
            StandardScaler(), trees().set_fit_request(time=True)
        )
        grid = {"ensembleregressor__holdout": [0.2, "auto"]}
        search = GridSearchCV(steps, grid, cv=TimeSeriesSplit(2))
        search.fit(X, y, time=t)
    assert search.best_estimator_[-1].origins_.last[-1] == 199


def test_the_estimate_and_the_intervals_hold_on_drifting_series():
    found = []
    for seed in range(120):
        X, y, t = drifting(seed, 220)
        model = trees().fit(X[:200], y[:200], time=t[:200])
        low, high = model.predict_interval(X[200:]).T
        error = np.mean((model.predict(X[200:]) - y[200:]) ** 2)
        inside = np.mean((low <= y[200:]) & (y[200:] <= high))
        found.append([model.error_, error, inside])
    estimate, error, coverage = np.mean(found, 0)
    assert 0.75 < estimate / error < 1.35
    assert coverage > 0.85


@pytest.mark.parametrize(
    ("options", "time", "message"),
    [
        ({}, np.zeros(200), "two or more distinct"),
        ({}, np.arange(199), "one value for each row"),
        ({}, [None, *range(199)], "missing"),
        ({}, ["03/04/2020", "04/03/2020"] * 100, "pd.to_datetime"),
        ({}, ["", *DAYS[:199].astype(str)], "pd.to_datetime"),
        ({}, pd.MultiIndex.from_product([[1, 2], DAYS[:100]]), "get_level"),
        ({}, "date", "such as X"),
        ({"weights": "member"}, np.arange(200), "members of its own"),
        ({"time_cv": KFold()}, np.arange(200), "earlier times"),
        ({"time_cv": 5}, np.arange(200), "must be a splitter"),
        ({"time_cv": TimeSeriesSplit()}, np.arange(200) % 3, "3 distinct"),
        ({"time_cv": TimeSeriesSplit()}, None, "no time"),
    ],
)
def test_what_cannot_be_forecast_is_refused(options, time, message):
    with pytest.raises(ValueError, match=message):
        trees(**options).fit(*drifting()[:2], time=time)


def dated(X, where):
    frame = pd.DataFrame(X).add_prefix("x")
    days = DAYS[: len(X)]
    return {
        "index": lambda: frame.set_index(days),
        "periods": lambda: frame.set_index([frame.index, days.to_period()]),
        "column": lambda: frame.assign(day=days),
        "second": lambda: frame.assign(
            born=days[np.arange(len(X)) * 173 % len(X)], day=days
        ),
        "text": lambda: frame.assign(day=days.strftime("%d/%m/%Y")),
        "polars": lambda: pl.from_pandas(frame.assign(day=days.date)),
    }[where]()


@pytest.mark.parametrize(
    "where", ["index", "periods", "column", "second", "text", "polars"]
)
def test_dated_rows_that_help_each_other_draw_a_warning(where):
    X, y, t = drifting(n=400)
    model = clone(MODELS["default"])
    with pytest.warns(UserWarning, match="filling gaps.*time=X"):
        model.fit(dated(X / 2, where), y)
    with warnings.catch_warnings(action="error"):
        model.fit(dated(X / 2, where), y, time=t)


def test_a_trend_that_trees_cannot_follow_draws_a_warning():
    t = np.arange(300)
    y = t / 20 + np.random.default_rng(0).normal(0, 0.3, 300)
    with pytest.warns(UserWarning, match="not for forecasting"):
        trees().fit(dated(t[:, None], "index"), y)


@pytest.mark.parametrize("weather", [0, 3])
def test_dated_but_independent_rows_stay_silent(weather):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(400, 3))
        X[:, 0] += weather * np.sin(np.arange(400) / 10)
        y = X.sum(1) + rng.normal(size=400)
        for name in "trees", "ridge":
            with warnings.catch_warnings(action="error"):
                clone(MODELS[name]).fit(dated(X, "index"), y)


@pytest.mark.parametrize("name", ["trees", "ridge"])
def test_with_routing_on_time_and_groups_arrive_unasked(name):
    X, y, t = drifting()
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(MODELS[name], {}, cv=TimeSeriesSplit(2))
        search.fit(X, y, time=t, groups=t % 10, sample_weight=1.0 + t % 2)
    wanted = clone(MODELS[name]).fit(X, y, 1.0 + t % 2, t % 10, time=t)
    assert search.best_estimator_.error_ == wanted.error_


def test_the_warning_names_the_level_that_holds_the_dates():
    X, y, _ = drifting(n=400)
    with pytest.warns(UserWarning, match=r"time=X.index.get_level_values\(1\)"):
        trees().fit(dated(X, "periods"), y)


def test_a_member_that_cannot_forecast_fits_without_time():
    t = np.arange(120)
    X = dated(np.c_[np.sin(t / 9), t >= 100], "index")
    y = 3 * X["x0"] + np.random.default_rng(0).normal(size=120)
    hot = make_column_transformer(
        (OneHotEncoder(), ["x1"]), remainder="passthrough"
    )
    model = EnsembleRegressor(make_pipeline(hot, Ridge()), random_state=0)
    assert model.fit(X, y).error_ < 1.5
    with pytest.raises(ValueError, match="later origins with time_cv"):
        model.fit(X, y, time=t)


def test_a_class_that_was_never_forecast_is_in_every_set():
    X, _, t = drifting()
    y = np.where((t < 30) & (t % 2 == 0), 2, X[:, 0] > 0)
    model = EnsembleClassifier(LogisticRegression(max_iter=999))
    model.fit(X, y, time=t)
    with pytest.warns(UserWarning, match=r"Every set has classes_\[2\]"):
        assert model.predict_set(X, by_class=True)[:, 2].all()
    with pytest.raises(ValueError, match="No row of that class"):
        model.precision_recall(2)


def test_an_ensemble_within_an_ensemble_gets_the_times_and_groups():
    X, y, t = drifting()
    model = EnsembleRegressor(trees(), n_members=2)
    inner = model.fit(X, y, groups=t // 5, time=t).estimators_[0]
    assert inner.origins_.last[-1] > 150
    masks = inner.holdout_masks_.reshape(-1, 5, 10)
    assert (masks == masks[:, :1]).all()
