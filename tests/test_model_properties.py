"""Laws that the default model obeys on any table, with or without time."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ensemble_lit import EnsembleClassifier, EnsembleRegressor

few = settings(
    max_examples=5,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
)
generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(60, 120)
scales = st.floats(-6, 6).map(lambda power: 10.0**power)


def table(rng, n):
    """Numbers, gaps and text; then the target."""
    a, b, c = rng.normal(size=(3, n))
    X = pd.DataFrame({"a": a, "b": np.where(c > 1.3, np.nan, b)})
    X["sort"] = rng.choice(list("xyz"), n)
    return X, np.sin(2 * a) + b + (X["sort"] == "x") + rng.normal(0, 0.3, n)


def fit(X, y, seed=0, **arguments):
    model = EnsembleRegressor(n_members=5, random_state=seed)
    return model.fit(X, y, **arguments)


def distance(one, other):
    return np.mean((one - other) ** 2)


@few
@given(generators, sizes)
def test_the_order_of_rows_and_columns_matters_as_little_as_the_seed(rng, n):
    (X, y), (new, _) = table(rng, n), table(rng, 300)
    rows, columns = rng.permutation(n), X.columns[::-1]
    first, reseeded = fit(X, y), fit(X, y, seed=1)
    shuffled = fit(X.iloc[rows][columns], y.iloc[rows])
    chance = distance(first.predict(new), reseeded.predict(new))
    assert (
        distance(first.predict(new), shuffled.predict(new[columns]))
        < 5 * chance
    )
    assert abs(shuffled.error_ - first.error_) < 3 * first.error_se_


@few
@given(generators, sizes, scales, scales, st.booleans())
def test_units_do_not_matter(rng, n, x_unit, y_unit, timed):
    (X, y), time = table(rng, n), np.arange(n) if timed else None
    moved = X.assign(a=x_unit * (X["a"] + 100), b=X["b"] / x_unit)
    before = fit(X, y, time=time)
    after = fit(moved, y_unit * y, time=time)
    assert after.error_ / y_unit**2 == pytest.approx(before.error_, rel=0.03)
    gap = distance(after.predict(moved) / y_unit, before.predict(X))
    assert gap < 0.01 * before.error_


@few
@given(generators, sizes, st.booleans())
def test_a_prediction_lies_between_the_members(rng, n, timed):
    (X, y), (new, _) = table(rng, n), table(rng, 100)
    new["a"] *= 30
    model = fit(X, y, time=np.arange(n) if timed else None)
    members, f = model.predict_members(new), model.predict(new)
    low, high = model.predict_interval(new).T
    assert (members.min(1) - 1e-9 <= f).all()
    assert (f <= members.max(1) + 1e-9).all()
    assert ((low <= f) & (f <= high)).all()


@few
@given(generators, sizes, st.floats(0.7, 0.95), st.booleans())
def test_no_later_row_informs_an_earlier_forecast(rng, n, share, classify):
    (X, y), (other_X, other_y) = table(rng, n), table(rng, n)
    time = rng.integers(40, size=n)
    later = time > np.quantile(time, share)
    kind = EnsembleClassifier if classify else EnsembleRegressor
    found = []
    for _ in range(2):
        model = kind(n_members=5, random_state=0)
        model.fit(X, y > 0 if classify else y, time=time)
        found.append(model.summary_.held_out.mean()[~later])
        X[later], y[later] = other_X[later], 9 * other_y[later]
    assert np.isfinite(found[0]).any()
    assert np.array_equal(*found, equal_nan=True)


@few
@given(generators, sizes, st.integers(1, 60), st.booleans())
def test_noise_never_looks_predictable(rng, n, n_columns, timed):
    X, y = rng.normal(size=(n, n_columns)), rng.normal(size=n)
    time = np.arange(n) if timed else None
    assert fit(X, y, time=time).evaluate("r2")["r2"].low < 0
    classifier = EnsembleClassifier(random_state=0).fit(X, y > 0, time=time)
    brier = classifier.evaluate("brier_score")["brier_score"]
    assert brier.high > 2 * np.var(y > 0)
