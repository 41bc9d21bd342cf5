"""A column that the member can use or drop never stops `fit`."""

import threading
import warnings
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    NetworkEnsemble,
    RidgeEnsemble,
    blend,
)
from ensemble_lit.core.fingerprints import fingerprints
from ensemble_lit.figures import report

rng = np.random.default_rng(0)
N = 60
x, z = rng.normal(size=(2, N))
y = x + rng.normal(0, 0.3, N)
FAR = [date(9999, 12, 31) - timedelta(int(i)) for i in rng.permutation(N)]
PAIRS = [[i, i + 1] for i in range(N)]
ODD = {
    "far dates": pd.Series(np.array(FAR, "M8[s]")),
    "complex": pd.Series(z * 1j),
    "locks": pd.Series([threading.Lock() for _ in z]),
    "arrays": pd.Series([np.arange(i % 3 + 1) for i in range(N)]),
    "huge": pd.Series([10**400 + i for i in range(N)], dtype=object),
    "decimals": pd.Series([Decimal(i) / 7 for i in range(N)]),
    "intervals": pd.Series(pd.cut(z, 3)),
    "periods": pd.Series(pd.period_range("2000", periods=N, freq="M")),
    "sparse": pd.Series(pd.arrays.SparseArray(z.clip(0), fill_value=0)),
    "nullable": pd.Series([None, *range(N - 1)], dtype="Int64"),
    "flags": pd.Series([None, *(z[1:] > 0)], dtype="boolean"),
    "polars dates": pl.Series(FAR),
    "polars array": pl.Series(PAIRS, dtype=pl.Array(pl.Int64, 2)),
    "polars list": pl.Series(PAIRS),
    "polars struct": pl.Series([{"a": i, "b": "c"} for i in range(N)]),
    "polars int128": pl.Series([2**100 + i for i in range(N)], dtype=pl.Int128),
    "polars nulls": pl.Series([None] * N),
    "polars bytes": pl.Series([bytes([200 + i % 9]) for i in range(N)]),
    "arrow list": pa.array(PAIRS),
    "arrow struct": pa.array([{"a": i} for i in range(N)]),
    "arrow dictionary": pa.array(["a", "b", None] * 20).dictionary_encode(),
    "arrow dates": pa.array(FAR),
}


def only_x(table):
    return np.asarray(table["x"])[:, None]


@pytest.mark.parametrize("name", ODD)
def test_a_column_that_the_member_drops_may_hold_anything(name):
    library = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}
    table = library.get(type(ODD[name]), pa.table)({"odd": ODD[name], "x": x})
    member = make_pipeline(FunctionTransformer(only_x), Ridge())
    model = EnsembleRegressor(member, random_state=0).fit(table, y)
    plain = EnsembleRegressor(Ridge(), random_state=0).fit(x[:, None], y)
    assert model.error_ == pytest.approx(plain.error_)
    assert model.query(table, table[:30], 3).min() >= 30
    assert model.importances(table, y)["odd"].value == pytest.approx(0)


def test_rows_may_be_dictionaries():
    rows = [{"x": v, f"extra {i % 3}": 1} for i, v in enumerate(x)]
    model = EnsembleRegressor(make_pipeline(DictVectorizer(), Ridge()))
    assert model.fit(rows, y).error_ < 0.3


def test_large_whole_numbers_and_far_dates_are_told_apart():
    numbers = 10**18 + np.arange(200)
    found = fingerprints(numbers)
    assert len(set(found)) == 200
    assert (found == fingerprints(numbers.tolist())).all()
    assert (found == fingerprints(pl.DataFrame({"n": numbers}))).all()
    days, seconds = (fingerprints(np.array(FAR, f"M8[{u}]")) for u in "Ds")
    assert len(set(days)) == N
    assert (days == seconds).all()


@pytest.mark.parametrize("library", [pl.DataFrame, pa.table])
def test_every_library_gives_the_default_model_of_pandas(library):
    columns = {"x": x, "sign": np.where(z > 0, "up", "down").tolist()}
    wanted, found = (
        EnsembleRegressor(n_members=4, random_state=0).fit(make(columns), y)
        for make in (pd.DataFrame, library)
    )
    assert found.error_ == wanted.error_
    assert list(found.importances(library(columns), y)) == ["x", "sign"]


@pytest.mark.parametrize(
    "model",
    [
        RidgeEnsemble(),
        NetworkEnsemble(max_iter=5),
        EnsembleClassifier(LogisticRegression()),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_row_of_weight_zero_may_hold_gaps(model):
    model = clone(model).set_params(random_state=0)
    X, labels, kept = pd.DataFrame({"x": x}), pd.Series(1.0 * (y > 0)), z > -1
    wanted = model.fit(X[kept], labels[kept]).error_
    X[~kept], labels[~kept] = np.nan, np.nan
    assert model.fit(X, labels, 1.0 * kept).error_ == pytest.approx(wanted)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_blend_reads_every_library_and_skips_absent_rows(library):
    kept = z > -1
    gappy = np.where(kept, x, np.nan)
    table, labels = library({"good": gappy, "bad": z}), y + 0 * gappy
    found = blend(table, labels, sample_weight=1.0 * kept)
    wanted = blend(np.c_[x, z][kept], y[kept])
    assert found.names == ["good", "bad"]
    assert np.allclose(found.weights, wanted.weights)
    swapped = library({"bad": z, "good": x})
    assert np.allclose(found.predict(swapped), wanted.predict(np.c_[x, z]))
    assert report(swapped, y).names == ["bad", "good"]


def test_blend_takes_class_names():
    p = 1 / (1 + np.exp(-np.c_[3 * x, z]))
    table = np.stack([1 - p, p], axis=2)
    named = blend(table, np.where(y > 0, "yes", "no"))
    assert named.error == blend(table, 1 * (y > 0)).error


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_members_keep_their_names_and_the_columns_are_checked(library):
    table = library({"x": x, "z": (9 * z).astype(int)})
    model = EnsembleRegressor(Ridge()).fit(table, y)
    with warnings.catch_warnings(action="error"):
        found = model.predict_members(table)
        alone = [member.predict(table) for member in model.estimators_]
    assert np.allclose(found.T, alone)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(library({"z": z, "x": x}))
