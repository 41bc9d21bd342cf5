"""`RidgeEnsemble` on tables large enough for threads and memory to matter."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from ridge_oracle import assert_same_as_slow, distance, ensemble, problem
from scipy import sparse
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from benchmarks.timing import peak_megabytes
from ensemble_lit import EnsembleRegressor

TALL = 21_000, 100
# One shape for each solver.
each_solver = pytest.mark.parametrize("shape", [TALL, (60, 200), (3000, 600)])


def some_absent(n):
    weight = np.random.default_rng(1).exponential(size=n)
    weight[::7] = 0
    return weight


@pytest.mark.parametrize(
    ("outputs", "options", "given"),
    [
        ((), {"n_members": 50}, {}),
        ((2,), {"holdout": 0.25}, {"sample_weight": some_absent(TALL[0])}),
        ((), {"holdout": 0.15}, {"groups": np.arange(TALL[0]) // 30}),
        ((), {"weights": "member"}, {}),
    ],
)
def test_tall_equals_slow(outputs, options, given):
    X, y = problem(*TALL, outputs)
    assert_same_as_slow(X + 5, y, 2.0, options, **given)


def test_tall_kinds_equal_slow():
    X, y = problem(*TALL)
    alphas = [1, 3000, 100_000]
    kinds = [(f"a{a}", Ridge(a)) for a in alphas]
    slow = EnsembleRegressor(kinds, random_state=0).fit(X, y)
    fast = ensemble(alphas=alphas).fit(X, y)
    assert_allclose(fast.weights_, slow.weights_, atol=1e-7)
    assert fast.error_ == pytest.approx(slow.error_, rel=1e-8)


def test_the_number_of_threads_changes_no_digit():
    X, y = problem(*TALL)
    found = []
    for n_threads in 1, 2, 2:
        with threadpool_limits(n_threads):
            model = ensemble(1.0, n_members=50).fit(X, y)
        found.append(np.append(model.member_coefs_, model.error_))
    assert_array_equal(found[1:], found[:-1])


@each_solver
@pytest.mark.parametrize(
    "container", [np.asarray, pd.DataFrame, sparse.csr_array]
)
def test_absent_rows_are_never_read(shape, container):
    X, y = problem(*shape)
    X[abs(X) < 2] = 0
    weight = some_absent(len(y))
    kept = weight > 0
    truth = ensemble(1.0, n_members=20).fit(X[kept], y[kept], weight[kept])
    X[~kept], X[0, 0] = 1e200, np.nan
    found = ensemble(1.0, n_members=20).fit(container(X), y, weight)
    assert distance(found.member_coefs_, truth.member_coefs_) < 1e-8
    assert found.error_ == pytest.approx(truth.error_, rel=1e-8)


@each_solver
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"alpha": 1},
        {"alpha": 1, "holdout": "auto"},
        {"alpha": 0, "holdout": 0},
    ],
)
def test_one_bad_entry_is_refused(shape, container, options):
    X, y = problem(*shape)
    X[abs(X) < 2.5] = 0
    for row, bad, name in (0, np.inf, "infinity"), (-3, np.nan, "NaN"):
        spoilt = X.copy()
        spoilt[row, 2] = bad
        with pytest.raises(ValueError, match=f"X contains {name}"):
            ensemble(n_members=20, **options).fit(container(spoilt), y)


@pytest.mark.parametrize("x_scale", [1e-25, 1e25, 1e45])
@pytest.mark.parametrize("y_scale", [1e-45, 1e45])
def test_single_precision_inside_does_not_limit_the_range(x_scale, y_scale):
    X, y = problem(2000, 200)
    plain = ensemble(1.0, n_members=50).fit(X, y)
    scaled = ensemble(x_scale**2, n_members=50).fit(x_scale * X, y_scale * y)
    assert plain.solvers_ == ["descent"]
    assert distance(scaled.coef_ * x_scale / y_scale, plain.coef_) < 1e-8


FIFTY = {"alpha": 1, "n_members": 50}


@pytest.mark.parametrize(
    ("shape", "dtype", "form", "options"),
    [
        ((10_000, 100), "f8", "array", FIFTY),
        ((20_000, 100), "f8", "array", FIFTY),
        ((20_000, 100), "f8", "frame", FIFTY),
        ((20_000, 100), "f8", "absent rows", FIFTY),
        ((10_000, 200), "f8", "absent rows", {"alpha": 1, "holdout": "auto"}),
        ((40_000, 100), "f4", "mapped", FIFTY),
        ((50_000, 100), "f4", "mapped", FIFTY),
        ((40_000, 100), "f4", "array", {}),
        ((50_000, 100), "f8", "mapped", {}),
        ((20_000, 100), "f8", "mapped", {"alpha": 1, "holdout": "auto"}),
        ((4600, 450), "f8", "array", {"alpha": 1, "n_members": 3}),
        ((7000, 300), "f8", "array", {"alpha": 1}),
        ((8000, 400), "f8", "mapped", FIFTY),
    ],
)
def test_memory_stays_near_twice_the_data(
    shape, dtype, form, options, tmp_path
):
    X, y = problem(*shape)
    X = (X + 10).astype(dtype)
    size, matrix = 8 * X.size, 8 * shape[1] ** 2
    weight = some_absent(len(y)) if form == "absent rows" else None
    if form == "mapped":
        np.save(tmp_path / "X.npy", X)
        X = np.load(tmp_path / "X.npy", mmap_mode="r")
    elif form in ("frame", "absent rows"):
        X = pd.DataFrame(X)
    model = ensemble(**options)
    peak = peak_megabytes(lambda: model.fit(X, y, weight).predict(X))
    copy = 0 if weight is None else size  # of the rows that are present
    assert 1e6 * peak < max(2 * size, 32e6) + 6 * matrix + copy
    out_of_bag = model.summary_.held_out.predictions.nbytes
    assert len(pickle.dumps(model)) - out_of_bag < size / 4
