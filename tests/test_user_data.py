"""Data as users have it gives the same answer as clean data."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.datasets import make_friedman1
from sklearn.ensemble import VotingRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from ensemble_lit import EnsembleRegressor

X, y = make_friedman1(120, noise=1, random_state=0)
X, y = X.astype(np.float32).astype(float), np.round(y + 5)
WEIGHT = np.random.default_rng(0).uniform(0.2, 3, len(y))
KINDS = [("stiff", Ridge(30, tol=1e-12)), ("loose", Ridge(0.1, tol=1e-12))]
METHODS = ["auto", "uniform", "member"]


def fit(X, y, estimator=KINDS, weights="auto", **options):
    model = EnsembleRegressor(estimator, weights=weights, random_state=0)
    return model.fit(X, y, **options)


@pytest.mark.parametrize(
    "dress",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.float32,
        sparse.csr_array,
        sparse.coo_matrix,
        pl.DataFrame,
        lambda X: pd.DataFrame(X, index=np.arange(len(X))[::-1] // 3),
        lambda X: pd.DataFrame(X).astype("Float64"),
    ],
)
def test_containers_of_inputs(dress):
    clean, model = fit(X, y), fit(dress(X), y)
    assert model.error_ == pytest.approx(clean.error_, rel=1e-4)
    assert np.allclose(model.predict(dress(X)), clean.predict(X), rtol=1e-4)


@pytest.mark.parametrize(
    "dress",
    [
        np.uint8,
        np.int64,
        np.float32,
        np.ndarray.tolist,
        pl.Series,
        lambda y: y.astype(object),
        lambda y: pd.Series(y, np.arange(len(y))[::-1], dtype="Int64"),
    ],
)
def test_types_of_targets(dress):
    assert fit(X, dress(y)).error_ == fit(X, y).error_


def test_strings_and_gaps_reach_the_members_intact():
    town = np.array(["Ayr", "Wick", None])[np.arange(len(y)) % 3]
    frame = pd.DataFrame(
        {"town": town, "size": np.where(y > 25, np.nan, X[:, 3])}
    )
    prepare = make_column_transformer(
        (OneHotEncoder(), ["town"]), (SimpleImputer(), ["size"])
    )
    learner = make_pipeline(prepare, Ridge())
    model = fit(frame.set_axis(np.arange(len(y))[::-1] // 2), y, learner)
    train = ~model.holdout_masks_[:, 4]
    by_hand = learner.fit(frame[train], y[train]).predict(frame)
    assert np.allclose(model.predict_members(frame)[:, 4], by_hand)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[["size", "town"]])


@pytest.mark.parametrize("dress", [list, np.array, pd.Series])
def test_documents(dress):
    texts = dress([f"{'good ' * (i % 4)}item{i}" for i in range(80)])
    learner = make_pipeline(CountVectorizer(), Ridge())
    model = fit(texts, np.arange(80) % 4, learner)
    assert model.error_ < 0.01
    assert model.predict(dress(["good good"])) == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("weights", METHODS)
def test_several_outputs_are_averaged(weights):
    one = fit(X, y, weights=weights)
    two = fit(X, pd.DataFrame({"a": y, "b": 9 - 3 * y}), weights=weights)
    assert two.error_ == pytest.approx(5 * one.error_)
    assert two.predict_members(X).shape == (120, 20, 2)
    assert np.allclose(two.predict_interval(X)[..., 0], one.predict_interval(X))
    assert fit(X, y[:, None]).predict(X).shape == (120, 1)


@pytest.mark.parametrize("weights", METHODS)
@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (0, 1e-9), (0, -1e12)])
def test_shift_and_scale_of_the_target(weights, shift, scale):
    plain, moved = (fit(X, t, weights=weights) for t in (y, scale * y + shift))
    assert moved.error_ / scale**2 == pytest.approx(plain.error_, rel=1e-7)
    assert np.allclose(moved.weights_, plain.weights_, atol=1e-7)


def test_sorting_the_rows_matters_only_by_chance():
    def errors(order):
        models = (
            EnsembleRegressor(DecisionTreeRegressor(), random_state=s)
            for s in range(20)
        )
        return np.array([m.fit(X[order], y[order]).error_ for m in models])

    gap = errors(np.argsort(y)) - errors(np.arange(len(y)))
    assert abs(gap.mean()) < 4 * gap.std() / np.sqrt(len(gap))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda ridge: ridge,
        lambda ridge: VotingRegressor([("only", ridge)]),
        lambda ridge: make_pipeline("passthrough", make_pipeline(ridge)),
        lambda ridge: TransformedTargetRegressor(
            make_pipeline(ridge), transformer=StandardScaler()
        ),
    ],
)
def test_sample_weights_reach_the_members_and_the_estimate(wrap):
    model = fit(X, y, wrap(Ridge()), sample_weight=WEIGHT)
    table, masks = model.predict_members(X), model.holdout_masks_
    train = ~masks[:, 0]
    ridge = Ridge().fit(X[train], y[train], WEIGHT[train])
    assert np.allclose(table[:, 0], ridge.predict(X))
    r = (table - y[:, None])[masks].reshape(-1, 2)
    corrected = r.mean(1) ** 2 - r.var(1, ddof=1) * (1 / 2 - 1 / 10)
    assert model.error_ == pytest.approx(np.average(corrected, weights=WEIGHT))


def test_the_weights_scale_leaves_the_subsets_alone():
    masks = [
        fit(X, y, sample_weight=s * WEIGHT).holdout_masks_ for s in (1e-6, 1e6)
    ]
    assert (masks[0] == masks[1]).all()
    assert (masks[0] == fit(X, y).holdout_masks_).all()


@pytest.mark.parametrize("groups", [None, np.arange(120) % 23])
def test_weight_zero_means_absent(groups):
    kept = np.arange(len(y)) % 4 > 0
    spoiled = np.where(kept[:, None], X, np.nan), np.where(kept, y, 1e9)
    model = fit(*spoiled, sample_weight=WEIGHT * kept, groups=groups)
    groups = None if groups is None else groups[kept]
    absent = fit(X[kept], y[kept], sample_weight=WEIGHT[kept], groups=groups)
    assert model.error_ == absent.error_
    assert (model.holdout_masks_[kept] == absent.holdout_masks_).all()
    assert model.holdout_masks_[~kept].all()


def test_a_member_that_takes_no_weights_is_named():
    near = make_pipeline(StandardScaler(), KNeighborsRegressor())
    with pytest.raises(ValueError, match="'near' cannot take sample_weight"):
        fit(X, y, [*KINDS, ("near", near)], sample_weight=WEIGHT)


@pytest.mark.parametrize("dress", [list, pd.Categorical, pd.Series, np.array])
def test_groups_stay_whole_whatever_they_are_called(dress):
    numbers = np.arange(len(y)) % 17
    masks = fit(
        X, y, groups=dress([f"p{99 - g}" for g in numbers])
    ).holdout_masks_
    assert (masks == masks[numbers]).all()
    assert (masks == fit(X, y, groups=numbers).holdout_masks_).all()


@pytest.mark.parametrize("dress", [np.array, pd.DataFrame, sparse.csr_array])
def test_members_that_work_in_place_spoil_nothing(dress):
    given = dress(X.copy())
    careful, careless = (
        fit(
            given,
            y,
            make_pipeline(StandardScaler(copy=c, with_mean=False), Ridge()),
        )
        for c in (True, False)
    )
    expected = careful.predict(given)
    assert np.allclose(careless.predict(given), expected)
    assert np.allclose(careful.predict(given), expected)
