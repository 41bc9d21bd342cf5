"""`plan_ridge` against leave-one-out, SK's theory and awkward data."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse
from sklearn.linear_model import Ridge, RidgeCV

from benchmarks.datasets import load
from benchmarks.planner import compare
from benchmarks.timing import peak_megabytes
from ensemble_lit import plan_ridge
from ensemble_lit.figures import explore_plan

ALPHAS = np.logspace(-2, 3, 6)
GRID = ALPHAS[:, None], [0, 0.2, 0.5], 10


def problem(n, p, outputs=()):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p)) * np.geomspace(0.3, 3, p)
    y = X @ rng.normal(size=(p, *outputs)) + rng.normal(size=(n, *outputs))
    return X, y


@pytest.mark.parametrize("shape", [(80, 5), (41, 40), (40, 40), (30, 200)])
def test_no_holdout_is_leave_one_out(shape):
    X, y = problem(*shape, outputs=(2,))
    errors = RidgeCV(ALPHAS, store_cv_results=True).fit(X, y).cv_results_
    forecast = plan_ridge(X, y).error(ALPHAS, 0, 7)
    np.testing.assert_allclose(forecast, errors.mean((0, 1)), rtol=2e-4)


def test_collinear_spectra_match_literal_leave_one_out():
    X, y = (values[:60] for values in load("meats"))
    X, first = np.unique(X[:, ::3], axis=0, return_index=True)
    y, plan = y[first], plan_ridge(X, y[first])
    for alpha in 1e-10, 1e-6:
        member = Ridge(alpha, solver="svd")
        misses = [
            member.fit(X[~out], y[~out]).predict(X[out]) - y[out]
            for out in np.eye(len(y), dtype=bool)
        ]
        literal = np.square(misses).mean()
        assert plan.error(alpha, 0, 1) == pytest.approx(literal, rel=2e-4)


@pytest.mark.parametrize("shape", [(80, 30), (30, 200)])
@pytest.mark.parametrize(("alpha", "c"), [(1e-3, 0.3), (5, 0.1), (0.1, 0.8)])
def test_an_endless_ensemble_is_ridge_at_the_effective_penalty(shape, alpha, c):
    X, y = problem(*shape)
    n, squares = len(y), np.linalg.svdvals(X - X.mean(0)) ** 2

    def gap(penalty):
        df = 1 + (squares / (squares + penalty)).sum()
        return penalty * ((1 - c) * n - df) / (n - df) - alpha

    ridge = RidgeCV([optimize.brentq(gap, alpha, 1e9)]).fit(X, y)
    forecast = plan_ridge(X, y).error(alpha, c, np.inf)
    assert forecast == pytest.approx(-ridge.best_score_, rel=2e-4)


@pytest.mark.parametrize("name", ["hitters", "auto"])
def test_forecasts_match_trained_ensembles(name):
    X, y = load(name)
    ratios, _ = compare((X - X.mean(0)) / X.std(0), y)
    assert np.median(abs(ratios[1:] - 1)) < 0.1


@pytest.mark.parametrize("shape", [(80, 12), (30, 90)])
@pytest.mark.parametrize(
    "disguise",
    [
        pd.DataFrame,
        sparse.csc_array,
        np.asfortranarray,
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.int16),
        lambda X: X + 1e12,
        lambda X: np.c_[X, np.full(len(X), 0.1)],
    ],
)
def test_the_form_of_the_data_does_not_matter(shape, disguise):
    X, y = problem(*shape)
    X = X.round()
    np.testing.assert_allclose(
        plan_ridge(disguise(X), y).error(*GRID),
        plan_ridge(X, y).error(*GRID),
        rtol=2e-4,
    )


def test_copies_are_no_test_of_each_other():
    X, y = problem(40, 100)
    twice = plan_ridge(np.tile(X, (2, 1)), np.tile(y, 2))
    np.testing.assert_allclose(
        twice.error(2 * GRID[0], *GRID[1:]),
        plan_ridge(X, y).error(*GRID),
        rtol=2e-4,
    )


def test_the_search_finds_the_least_error():
    plan = plan_ridge(*problem(60, 50))
    alphas, sizes = np.array([[0], [0.01], [1], [1e4]]), [1, 5, 50, np.inf]
    found = plan.error(alphas, plan.optimal_holdout(alphas, sizes), sizes)
    grid = np.linspace(0, plan.max_holdout, 2000)[:, None, None]
    assert np.all(found <= 1.001 * plan.error(alphas, grid, sizes).min(0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("constant", ["X", "y", "neither"])
def test_extreme_settings_and_data_give_numbers(constant):
    X, y = problem(12, 11)
    plan = plan_ridge(X * (constant != "X"), y * (constant != "y"))
    holdouts = np.linspace(0, plan.max_holdout, 11)[:, None, None]
    errors = plan.error([[0], [1e-300], [1e99]], holdouts, [1, 2, np.inf])
    assert np.all(np.isfinite(errors) & (errors >= 0))
    assert explore_plan(plan).figure().axes


def test_a_tall_plan_needs_little_memory():
    X, y = problem(20_000, 100)
    assert 1e6 * peak_megabytes(lambda: plan_ridge(X, y)) < X.nbytes / 2


def test_mistakes_are_named():
    X, y = problem(20, 3)
    plan = plan_ridge(X, y)
    for mistake, words in [
        (lambda: plan_ridge(X, y[1:]), "20 rows, but y has 19"),
        (lambda: plan_ridge(X[:2], y[:2]), "3 or more"),
        (lambda: plan_ridge(X * np.nan, y), "NaN"),
        (lambda: plan_ridge(X * 1e200, y), "overflow"),
        (lambda: plan.error(-1, 0.2, 10), "alpha must lie"),
        (lambda: plan.error(1, 0.95, 10), "at most 0.9"),
        (lambda: plan.error(1, 0.2, 2.5), "whole number"),
        (lambda: plan.error([1, 2], [0, 0.1, 0.2], 5), "broadcast"),
    ]:
        with pytest.raises(ValueError, match=words):
            mistake()
    with pytest.raises(TypeError, match="plan_ridge"):
        explore_plan(X)


def test_the_widget_marks_the_best_and_follows_its_sliders():
    plan = plan_ridge(*problem(40, 60))
    explorer = explore_plan(plan)
    surface = explorer.figure(alpha=0.01, n_members=20).axes[0]
    marks = {line.get_marker(): line.get_xydata()[0] for line in surface.lines}
    assert list(marks["o"]) == [0.01, plan.optimal_holdout(0.01, 20)]
    assert plan.error(*marks["*"], 20) == pytest.approx(
        plan.error(np.logspace(-6, 6, 999), 0, 1).min(), rel=1e-3
    )
    widget = explorer.widget()
    before = bytes(widget.image.value)
    widget.controls["n_members"].value = np.inf
    assert bytes(widget.image.value) != before


def test_replicates_and_rounded_copies_leave_together():
    X, y = problem(40, 100)
    noise = np.random.default_rng(0).normal(0, 0.3, 40)
    both = np.r_[X, X.astype(np.float32)], np.r_[y + noise, y - noise]
    np.testing.assert_allclose(
        plan_ridge(*both).error(2 * GRID[0], 0, 1),
        plan_ridge(X, y).error(GRID[0], 0, 1) + np.mean(noise**2),
        rtol=2e-4,
    )
