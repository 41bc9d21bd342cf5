"""`error_` and the intervals against the truth, in simulation."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from ensemble_lit import EnsembleRegressor, RidgeEnsemble, ambiguity, decompose

KINDS = [("tree", DecisionTreeRegressor()), ("ridge", Ridge())]


def smooth(rng, n):
    X = rng.normal(size=(n, 3))
    return X, X[:, 0] + np.sin(2 * X[:, 1]) + rng.normal(0, 0.5, n), {}


def tripled(rng, n):
    X, y, _ = smooth(rng, n)
    order = rng.permutation(3 * n) % n
    return X[order], y[order], {}


def coarse(rng, n):
    X = rng.integers(2, size=(n, 2))
    return X, X[:, 0] ^ X[:, 1] ^ (rng.random(n) < 0.2), {}


def pure_noise(rng, n):
    return rng.normal(size=(n, 3)), rng.normal(size=n), {}


def patients(rng, n):
    X, y, _ = smooth(rng, n // 3)
    groups = np.arange(len(y)).repeat(5)
    X = X[groups] + rng.normal(0, 0.01, (len(groups), 3))
    return X, y[groups] + rng.normal(0, 0.2, len(groups)), {"groups": groups}


def weighted(rng, n):
    X, y, _ = smooth(rng, n)
    noisy = X[:, 2] > 0.5
    return X, y + noisy * rng.normal(size=n), {"sample_weight": 1 + 4 * noisy}


def unlabeled(rng, n):
    X, y, _ = smooth(rng, n)
    return X, y, {"X_unlabeled": np.vstack([X, smooth(rng, n)[0]])}


def within_chance(gaps):
    return abs(np.mean(gaps)) < 4 * np.std(gaps) / np.sqrt(len(gaps))


@pytest.mark.parametrize(
    ("world", "options"),
    [
        (smooth, {}),
        (smooth, {"holdout": 0.15}),
        (smooth, {"weights": "member"}),
        (smooth, {"n_members": 1}),
        (tripled, {}),
        (coarse, {}),
        (pure_noise, {"estimator": KINDS}),
        (patients, {"estimator": KINDS}),
        (weighted, {"estimator": KINDS}),
        (unlabeled, {"holdout": 0.1}),
        (unlabeled, {"holdout": 0.1, "weights": "member"}),
        (unlabeled, {"holdout": 0.1, "estimator": KINDS}),
    ],
)
def test_the_estimate_is_unbiased_and_intervals_cover(world, options):
    rng, gaps, covered = np.random.default_rng(0), [], []
    for _ in range(25):
        X, y, extra = world(rng, 150)
        model = EnsembleRegressor(
            DecisionTreeRegressor(), random_state=rng
        ).set_params(**options)
        model.fit(X, y, **extra)
        X, y, extra = world(rng, 1000)
        weight = extra.get("sample_weight")
        truth = np.average((model.predict(X) - y) ** 2, weights=weight)
        gaps.append(model.error_ - truth)
        low, high = model.predict_interval(X, 0.8).T
        covered.append(np.average((low <= y) & (y <= high), weights=weight))
    assert within_chance(gaps)
    assert np.mean(covered) > 0.8 or within_chance(np.array(covered) - 0.8)
    assert np.mean(covered) < 0.92


def test_the_standard_error_matches_the_scatter_of_grouped_data():
    rng, runs = np.random.default_rng(0), []
    for _ in range(60):
        X, y, extra = patients(rng, 300)
        model = EnsembleRegressor(Ridge(), n_members=4, random_state=rng)
        runs.append((model.fit(X, y, **extra).error_, model.error_se_))
    errors, ses = np.transpose(runs)
    assert errors.std() / ses.mean() == pytest.approx(1, abs=4 / np.sqrt(120))


def test_disjoint_holdouts_give_the_papers_estimate():
    X, y, _ = smooth(np.random.default_rng(0), 300)
    model = EnsembleRegressor(
        DecisionTreeRegressor(), holdout=0.1, random_state=0
    )
    model.fit(X[:100], y[:100], X_unlabeled=X[100:])
    table = model.predict_members(X)
    tests = ((table[:100] - y[:100, None]) ** 2).mean(
        0, where=model.holdout_masks_
    )
    assert model.error_ == pytest.approx(
        tests.mean() - ambiguity(table[100:]).mean()
    )
    assert np.allclose(model.decomposition_.member_errors, tests)


@pytest.mark.parametrize("weights", ["auto", "uniform", "member"])
def test_the_decomposition_is_what_was_measured(weights):
    X, y, _ = smooth(np.random.default_rng(0), 203)
    model = EnsembleRegressor(KINDS, weights=weights, random_state=0).fit(X, y)
    parts, omega = model.decomposition_, model.weights_
    squares = (model.predict_members(X) - y[:, None]) ** 2
    tests = squares.mean(0, where=np.tile(model.holdout_masks_, 2))
    assert np.allclose(parts.member_errors, tests)
    assert parts.mean_error == pytest.approx(omega @ tests)
    assert parts.error == model.error_
    new = decompose(model.predict_members(X), y, weights=omega)
    assert new.error == pytest.approx(np.mean((model.predict(X) - y) ** 2))
    assert new.ambiguity == pytest.approx(model.ambiguity(X).mean())


def test_error_at_forecasts_other_sizes():
    rng, gaps = np.random.default_rng(0), []
    for _ in range(25):
        (X, y, _), (X_test, y_test, _) = smooth(rng, 150), smooth(rng, 1000)
        small, large = (
            EnsembleRegressor(
                DecisionTreeRegressor(),
                n_members=k,
                holdout=0.7,
                random_state=rng,
            ).fit(X, y)
            for k in (3, 20)
        )
        one = (large.predict_members(X_test) - y_test[:, None]) ** 2
        many = (large.predict(X_test) - y_test) ** 2
        gaps.append(
            [small.error_at(1) - one.mean(), small.error_at(20) - many.mean()]
        )
    assert all(map(within_chance, np.transpose(gaps)))


def test_the_search_ends_with_the_model_of_its_choice():
    X, y, _ = smooth(np.random.default_rng(0), 200)
    model = EnsembleRegressor(KNeighborsRegressor(1), random_state=0)
    found = model.set_params(holdout="auto").fit(X, y).error_
    assert model.holdout_ > 0.2
    assert model.set_params(holdout=model.holdout_).fit(X, y).error_ == found


def test_a_kind_at_its_interpolation_peak_does_no_harm():
    rng = np.random.default_rng(0)
    kinds = [("peak", LinearRegression()), ("ridge", Ridge(10))]
    for _ in range(20):
        X = rng.normal(size=(550, 39))
        y = X[:, :5].sum(1) + rng.normal(size=550)
        model = EnsembleRegressor(kinds, random_state=rng).fit(X[:50], y[:50])
        ridge = Ridge(10).fit(X[:50], y[:50])
        ours, best = (
            np.mean((m.predict(X) - y)[50:] ** 2) for m in (model, ridge)
        )
        assert ours < 5 * best
        assert model.error_ > 0


def test_the_plain_interval_is_the_conformal_rank():
    X, y, _ = smooth(np.random.default_rng(0), 99)
    model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0).fit(X, y)
    held = model.predict_members(X).mean(1, where=model.holdout_masks_)
    high = model.predict_interval(X, 0.9, adaptive=False)[:, 1]
    assert np.allclose(high - model.predict(X), np.sort(abs(held - y))[89])


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize(
    ("n", "groups"), [(1, None), (8, None), (80, np.arange(80) % 8)]
)
def test_too_few_rows_or_groups_give_infinite_bounds(n, groups, adaptive):
    X, y, _ = smooth(np.random.default_rng(0), n)
    model = EnsembleRegressor(DecisionTreeRegressor()).fit(X, y, groups=groups)
    with pytest.warns(UserWarning, match="needs 9 held-out rows or groups"):
        bounds = model.predict_interval(X, adaptive=adaptive)
    assert (bounds == [-np.inf, np.inf]).all()


@pytest.mark.parametrize("holdout", [None, 0.2, "auto"])
@pytest.mark.parametrize("n_groups", [4, 5, 6, 7])
def test_few_groups_give_the_ensembles_error(n_groups, holdout):
    rng, runs = np.random.default_rng(0), []
    for _ in range(20):
        (X, y, _), (X_test, y_test, _) = smooth(rng, 240), smooth(rng, 1000)
        model = EnsembleRegressor(
            DecisionTreeRegressor(), holdout=holdout, random_state=rng
        )
        model.fit(X, y, groups=rng.integers(n_groups, size=240))
        runs.append(
            [model.error_, np.mean((model.predict(X_test) - y_test) ** 2)]
        )
    estimate, truth = np.mean(runs, 0)
    assert estimate == pytest.approx(truth, rel=0.2)


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize(
    "lopsided",
    [
        lambda rng: {"groups": (np.arange(500) // 3).clip(66)},
        lambda rng: {"groups": np.arange(500).clip(470)},
        lambda rng: {"sample_weight": rng.lognormal(0, 3, 500)},
        lambda rng: {"sample_weight": np.r_[1e6, np.ones(499)]},
    ],
)
def test_heavy_groups_and_rows_leave_intervals_right(lopsided, adaptive):
    rng, covered = np.random.default_rng(0), []
    for _ in range(20):
        (X, y, _), (X_test, y_test, _) = smooth(rng, 500), smooth(rng, 1000)
        model = EnsembleRegressor(DecisionTreeRegressor(), random_state=rng)
        model.fit(X, y, **lopsided(rng))
        low, high = model.predict_interval(X_test, adaptive=adaptive).T
        assert np.isfinite(high - low).all()
        covered.append(np.mean((low <= y_test) & (y_test <= high)))
    assert 0.88 < np.mean(covered) < 0.97


def test_a_regressor_that_never_missed_has_an_error_bar():
    x = np.r_[np.linspace(0, 1, 15), np.linspace(2, 3, 15)]
    model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
    model.fit(x[:, None], 10.0 * (x > 1.5))
    assert model.error_ == 0
    assert model.error_se_ > 1


def test_the_parts_add_up_for_one_kind_and_equal_holdouts():
    X, y, _ = smooth(np.random.default_rng(0), 200)
    parts = (
        EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
        .fit(X, y)
        .decomposition_
    )
    assert parts.error == pytest.approx(parts.mean_error - parts.ambiguity)


@pytest.mark.parametrize("ensemble", [EnsembleRegressor, RidgeEnsemble])
def test_the_holdout_search_leaves_the_model_alone(ensemble, monkeypatch):
    model, seen = ensemble(holdout="auto"), []
    train = ensemble._train

    def spy(self, *arguments):
        seen.append(set(vars(self)))
        return train(self, *arguments)

    monkeypatch.setattr(ensemble, "_train", spy)
    X = np.random.default_rng(0).normal(size=(60, 3))
    model.fit(X, X[:, 0], groups=np.arange(60) // 2)
    assert len(seen) > 2
    assert all(attributes == seen[0] for attributes in seen)
