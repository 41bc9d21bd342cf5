"""`RidgeEnsemble` against slower and more careful ways to the same members."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from ridge_oracle import (
    assert_same_as_slow,
    distance,
    ensemble,
    problem,
    refitted,
)
from scipy import sparse
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.datasets import load
from benchmarks.timing import peak_megabytes
from ensemble_lit import EnsembleRegressor, RidgeEnsemble, plan_ridge

TALL, WIDE = (120, 8), (30, 90)
both_shapes = pytest.mark.parametrize("shape", [TALL, WIDE])


@parametrize_with_checks(
    [RidgeEnsemble(), RidgeEnsemble(1.0, holdout="auto")],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": (
            "Repeating or dropping rows changes the random hold-outs."
        )
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    shape=st.tuples(st.integers(24, 90), st.integers(1, 120)),
    outputs=st.sampled_from([(), (3,)]),
    alpha=st.floats(1e-2, 1e3),
    size=st.integers(5, 12),
    holdout=st.floats(0.4, 0.7),
    flags=st.tuples(*[st.booleans()] * 4),
    seed=st.integers(0, 50),
)
def test_fast_equals_slow(shape, outputs, alpha, size, holdout, flags, seed):
    X, y = problem(*shape, outputs, seed)
    intercept, weighted, grouped, shifted = flags
    weight = np.random.default_rng(seed).exponential(size=len(y))
    weight[seed % len(y)] = 0
    assert_same_as_slow(
        X + 5 * shifted,
        y,
        alpha,
        {"n_members": size, "holdout": holdout},
        intercept,
        sample_weight=weight if weighted else None,
        groups=np.arange(len(y)) // 2 if grouped else None,
    )


@pytest.mark.parametrize(
    ("shape", "size", "solver"),
    [
        ((500, 15), 50, "moments"),
        ((600, 80), 10, "moments"),
        ((9000, 70), 10, "moments"),
        ((300, 300), 10, "kernel"),
        ((3000, 600), 20, "descent"),
    ],
)
def test_every_solver_equals_slow(shape, size, solver):
    model = assert_same_as_slow(*problem(*shape), 0.5, {"n_members": size})
    assert model.solvers_ == [solver]


@both_shapes
@pytest.mark.parametrize("weights", ["auto", "uniform", "member"])
def test_alphas_are_kinds_and_predict_is_a_product(shape, weights):
    X, y = problem(*shape, (2,))
    alphas, options = [0.1, 30, 300], {"weights": weights, "random_state": 0}
    kinds = [(f"a{a}", Ridge(a)) for a in alphas]
    slow = EnsembleRegressor(kinds, **options).fit(X, y)
    fast = RidgeEnsemble(alphas=alphas, **options).fit(X, y)
    assert_allclose(fast.weights_, slow.weights_, atol=1e-7)
    assert fast.error_ == pytest.approx(slow.error_, rel=1e-7)
    assert distance(fast.predict_members(X), slow.predict_members(X)) < 1e-7
    assert distance(X @ fast.coef_.T + fast.intercept_, slow.predict(X)) < 1e-7
    moves = np.einsum("kqp,p->kq", fast.member_coefs_, X[1] - X[0])
    assert_allclose(moves, np.diff(slow.predict_members(X[:2]), axis=0)[0])


@both_shapes
def test_no_intercept_means_none_after_weighting(shape):
    model = ensemble(fit_intercept=False).fit(*problem(*shape))
    assert model.intercept_ == 0
    assert not model.predict_members(np.zeros((1, shape[1]))).any()


@pytest.mark.parametrize("outputs", [(), (2,)])
def test_without_holdouts_it_is_ridge(outputs):
    X, y = problem(*TALL, outputs)
    model, ridge = ensemble(2, holdout=0).fit(X, y), Ridge(2).fit(X, y)
    assert_allclose(model.coef_, ridge.coef_, strict=True)
    assert_allclose(model.intercept_, ridge.intercept_, strict=True)


@pytest.mark.parametrize("name", ["meats", "permeability", "chem_yield"])
@pytest.mark.parametrize("alpha", [1e-10, 1e-6, 1e-4, 1e-2])
def test_real_ill_conditioned_data_matches_the_svd_solver(name, alpha):
    X, y = load(name)
    if name == "permeability":
        # On repeated rows, that solver magnifies rounding at a tiny alpha.
        X, first = np.unique(X[:60], axis=0, return_index=True)
        y = y[first]
    model = ensemble(alpha, n_members=4).fit(X, y)
    truth = refitted(model, Ridge(alpha, solver="svd"), X, y, X)
    assert distance(model.predict_members(X), truth) < 1e-7


def exact_coefficients(X, y, alpha):
    with mpmath.workdps(80):
        table = np.vectorize(mpmath.mpf)(np.c_[X, y])
        table -= table.sum(0) / len(y)
        A, b = mpmath.matrix(table[:, :-1]), mpmath.matrix(table[:, -1])
        gram = A.T * A + mpmath.mpf(alpha) * mpmath.eye(A.cols)
        return np.array(list(mpmath.lu_solve(gram, A.T * b)), dtype=float)


@pytest.mark.parametrize("shape", [(40, 6), (12, 16)])
@pytest.mark.parametrize("alpha", [1e-12, 1e-6, 1.0])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: X + 1e9,
        lambda X: X * np.geomspace(1e-5, 1e6, X.shape[1]),
        lambda X: np.c_[X, np.full(len(X), 1234.567), np.zeros(len(X))],
        lambda X: np.c_[X, X[:, :2]],
        lambda X: X[:, :1] + 1e-6 * X,
    ],
    ids=["huge mean", "scales", "constant", "repeated", "collinear"],
)
def test_as_close_to_exact_as_the_svd_solver(shape, alpha, spoil):
    X, y = problem(*shape)
    X = spoil(X)
    model = ensemble(alpha, n_members=2, holdout=0.2).fit(X, y)
    subsets = [(X[k], y[k]) for k in ~model.holdout_masks_.T]
    exact = np.mean([exact_coefficients(*s, alpha) for s in subsets], 0)
    theirs = [Ridge(alpha, solver="svd").fit(*s).coef_ for s in subsets]
    allowed = max(10 * distance(np.mean(theirs, 0), exact), 1e-8)
    assert distance(model.coef_, exact) < min(allowed, 1e-6)


@pytest.mark.parametrize("shape", [TALL, WIDE, (40, 38), (50, 39)])
def test_no_penalty_gives_the_shortest_fit(shape):
    X, y = problem(*shape)
    model = ensemble(0).fit(X, y)
    truth = refitted(model, LinearRegression(), X, y, X)
    assert distance(model.predict_members(X), truth) < 1e-8


@both_shapes
@pytest.mark.parametrize("alpha", [1.0, None])
@pytest.mark.parametrize(
    "disguise",
    [
        lambda X: pd.DataFrame(X, index=np.arange(len(X))[::-1]),
        lambda X: pd.DataFrame(X).astype("Int64"),
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.int8),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        np.ndarray.tolist,
        sparse.csr_matrix,
        sparse.coo_array,
    ],
)
def test_the_form_of_the_data_does_not_matter(shape, alpha, disguise):
    X, y = problem(*shape)
    X = (20 * X).round() * (X > 0)
    X[:, 0] += 50
    clean, model = (ensemble(alpha).fit(Z, y) for Z in (X, disguise(X)))
    assert distance(model.predict(disguise(X)), clean.predict(X)) < 1e-8
    assert model.error_ == pytest.approx(clean.error_, rel=1e-8)


@pytest.mark.parametrize("shape", [(9000, 300), (300, 9000), (9000, 9000)])
def test_sparse_data_stays_sparse(shape):
    n, p = shape
    X = sparse.random_array(shape, density=3e4 / n / p, rng=0, format="csr")
    y = X @ np.cos(np.arange(p)) + np.sin(np.arange(n))
    model = ensemble(1.0, n_members=3)
    assert 1e6 * peak_megabytes(lambda: model.fit(X, y)) < 8 * n * p / 3
    truth = refitted(model, Ridge(solver="sparse_cg", tol=1e-13), X, y, X)
    assert distance(model.predict_members(X), truth) < 1e-8


@both_shapes
def test_the_default_grid_follows_the_scale(shape):
    X, y = problem(*shape)
    plain, scaled = (ensemble().fit(Z, y) for Z in (X, 1e5 * X + 7))
    assert_allclose(scaled.alphas_, 1e10 * plain.alphas_)
    assert_allclose(scaled.predict(1e5 * X + 7), plain.predict(X), rtol=1e-6)


@pytest.mark.parametrize(
    "name", ["meats", "permeability", "hitters", "salaries"]
)
def test_the_default_is_near_tuned_ridge(name):
    X, y = load(name)
    errors, fold = np.zeros(2), np.arange(len(y)) % 5
    for test in fold == np.arange(5)[:, None]:
        for i, model in enumerate([ensemble(), RidgeCV(np.logspace(-7, 8))]):
            guess = model.fit(X[~test], y[~test]).predict(X[test])
            errors[i] += np.square(guess - y[test]).sum()
    assert errors[0] < 1.15 * errors[1]


def test_auto_plans_for_the_actual_size():
    X, y = problem(300, 60)
    plan = plan_ridge(X, y)
    endless = plan.optimal_holdout(1e-3, np.inf)
    for size in 10, 200:
        model = ensemble(1e-3, n_members=size, holdout="auto").fit(X, y)
        found = plan.error(1e-3, model.holdout_, size)
        best = plan.error(1e-3, np.linspace(2 / size, 0.9, 500), size).min()
        assert found < 1.005 * best
        assert model.error_ > 0
        # The endless ensemble's choice is near the interpolation peak.
        assert model.holdout_ < endless - 0.02


@pytest.mark.parametrize("what", ["groups", "sample_weight", "no intercept"])
def test_auto_searches_where_the_planner_does_not_apply(what):
    X, y = problem(100, 75)
    given = {
        "groups": {"groups": np.arange(100) // 2},
        "sample_weight": {"sample_weight": np.linspace(1, 3, 100)},
    }.get(what, {})
    member = Ridge(0.01, fit_intercept=bool(given))
    slow = EnsembleRegressor(member, holdout="auto", random_state=0)
    fast = ensemble(0.01, holdout="auto", fit_intercept=bool(given))
    assert fast.fit(X, y, **given).holdout_ == slow.fit(X, y, **given).holdout_


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"alpha": 1, "alphas": [1, 2]}, "not both"),
        ({"alpha": [1, 2]}, "alphas"),
        ({"alpha": -1}, "alpha must lie"),
        ({"alpha": "auto"}, "real number"),
        ({"alphas": []}, "alphas"),
        ({"alphas": [1, np.nan]}, "alphas must lie"),
        ({"fit_intercept": "no"}, "fit_intercept"),
    ],
)
def test_bad_parameters_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        RidgeEnsemble(**options).fit(*problem(*TALL))


def test_numbers_too_large_to_square_are_solved_or_refused():
    X, y = problem(*TALL)
    huge = ensemble(1).fit(1e200 * X, y)
    assert_allclose(1e200 * huge.coef_, ensemble(0).fit(X, y).coef_)
    with pytest.raises(ValueError, match="Scale"):
        ensemble().fit(1e200 * X, y)
