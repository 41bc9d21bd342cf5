"""The error on unlabeled rows: pools like the training rows, and edge cases."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.labelling import real_run
from ensemble_lit import EnsembleClassifier, EnsembleRegressor, RidgeEnsemble

TREE = DecisionTreeRegressor()
KINDS = [("tree", TREE), ("ridge", Ridge())]
MODELS = {
    "default": EnsembleRegressor(),
    "trees": EnsembleRegressor(TREE),
    "ridge": RidgeEnsemble(1.0),
    "kinds": EnsembleRegressor(KINDS),
    "one of each kind": EnsembleRegressor(KINDS, n_members=1),
    "member weights": EnsembleRegressor(TREE, weights="member"),
    "default classifier": EnsembleClassifier(),
    "tree classifier": EnsembleClassifier(DecisionTreeClassifier()),
    "logistic": EnsembleClassifier(LogisticRegression()),
}


def problem(rng, n=100, df=100):
    X = rng.standard_t(df, (n + 1000, 5))
    y = X[:, 0] + np.sin(2 * X[:, 1]) + rng.normal(0, 0.5, len(X))
    return X[:n], y[:n], X[n:], y[n:]


def assert_unbiased(changes):
    noise = np.std(changes, ddof=1) / len(changes) ** 0.5
    assert abs(np.mean(changes)) < 0.03 + 4 * noise


@pytest.mark.parametrize("name", MODELS)
def test_a_pool_like_the_training_rows_gives_error_(name):
    rng, model, changes = np.random.default_rng(0), MODELS[name], []
    for _ in range(6 if "default" in name else 20):
        X, y, pool, _ = problem(rng)
        if isinstance(model, EnsembleClassifier):
            y = np.digitize(y, [-0.6, 0.6])
        model.set_params(random_state=rng).fit(X, y)
        value, low, high = model.error_on(pool)
        assert low < model.error_ < high
        changes.append(np.log(value / model.error_))
    print(name, np.mean(changes), np.std(changes))
    assert_unbiased(changes)


def test_the_range_holds_when_a_few_rows_have_most_of_the_ambiguity():
    rng, held = np.random.default_rng(0), []
    for _ in range(200):
        X, y, pool, y_pool = problem(rng, 50, df=2.5)
        model = RidgeEnsemble(1.0, random_state=rng).fit(X, y)
        _, low, high = model.error_on(pool)
        held.append(low < np.mean((model.predict(pool) - y_pool) ** 2) < high)
    print(np.mean(held))
    assert np.mean(held) > 0.95 - 3 * (0.95 * 0.05 / 200) ** 0.5


def test_a_single_member_repeats_error_():
    X, y, pool, _ = problem(np.random.default_rng(0))
    model = EnsembleRegressor(TREE, n_members=1, random_state=0).fit(X, y)
    value, low, high = model.error_on(5 * pool)
    assert low < value == pytest.approx(model.error_)
    assert high > value


def test_slight_disagreement_barely_moves_the_error():
    X, y, pool, _ = problem(np.random.default_rng(0), 5000)
    model = RidgeEnsemble(1.0, random_state=0).fit(X, y)
    assert model.ambiguity(2 * pool).mean() > 2 * model.ambiguity(pool).mean()
    assert model.error_on(2 * pool).value < 1.05 * model.error_


def test_a_constant_target_has_no_error():
    X, _, pool, _ = problem(np.random.default_rng(0))
    model = EnsembleRegressor(TREE, random_state=0).fit(X, np.zeros(len(X)))
    assert model.error_on(pool) == (0, 0, 0)


def test_a_classifier_with_no_mistakes_still_has_a_range():
    X = np.r_[-2:-1:20j, 1:2:20j][:, None]
    model = EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
    model.fit(X, X[:, 0] > 0)
    assert model.error_ == 0
    assert 0 == model.error_on(1.01 * X).value < model.error_on(1.01 * X).high
    value, _, high = model.error_on(np.c_[-0.03:0.03:50j])
    assert 0 < value < high <= 2


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_it_follows_the_units_of_the_target(unit):
    X, y, pool, _ = problem(np.random.default_rng(0))
    plain, scaled = (
        RidgeEnsemble(1.0, random_state=0).fit(X, u * y).error_on(2 * pool)
        for u in (1, unit)
    )
    assert np.divide(scaled, unit**2) == pytest.approx(plain)


def test_rows_that_one_member_held_out_borrow_their_ambiguity():
    X, y, pool, _ = problem(np.random.default_rng(0))
    model = EnsembleRegressor(TREE, holdout=0.1, random_state=0)
    value, low, high = model.fit(X, y, X_unlabeled=pool).error_on(pool)
    assert low < value < high
    assert value == pytest.approx(model.error_)


def test_it_removes_most_of_the_bias_after_queries():
    runs = [real_run("computers", "cover", s, (30, 60, 90)) for s in range(4)]
    error, _, error_, error_on, *_ = np.mean(runs, (0, 1))
    assert abs(error_on - error) < (error_ - error) / 2
