"""`NetworkEnsemble` as its users meet it.

Its notebooks check the gradient against finite differences, and training
against `MLPRegressor` step for step.
"""

import pickle
import threading
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_friedman1
from sklearn.exceptions import NotFittedError
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.datasets import load
from ensemble_lit import NetworkEnsemble
from ensemble_lit.models.network.backprop import Stack

X, y = make_friedman1(150, 5, noise=0.5, random_state=0)
X_NEW, Y_NEW = make_friedman1(1000, 5, noise=0.5, random_state=1)
Ensemble = partial(NetworkEnsemble, random_state=0)
Brief = partial(Ensemble, max_iter=30)
PEER = TransformedTargetRegressor(
    make_pipeline(StandardScaler(), MLPRegressor(random_state=0)),
    transformer=StandardScaler(),
)
REASON = "Repeating a row changes the hold-outs and the batches."


@parametrize_with_checks(
    [NetworkEnsemble(max_iter=30)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": REASON,
        "check_sample_weight_equivalence_on_sparse_data": REASON,
    },
)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("hidden", [12, [12, 8], (12, 8, 8)])
def test_any_depth_learns_what_a_line_cannot(hidden, activation):
    model = Ensemble(hidden, activation=activation, alpha=0.01, n_members=4)
    line = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0]
    linear_error = np.mean((X_NEW @ line[:-1] + line[-1] - Y_NEW) ** 2)
    error = np.mean((model.fit(X, y).predict(X_NEW) - Y_NEW) ** 2)
    assert error < linear_error / 2


def test_no_hidden_layer_is_weighted_ridge_regression():
    weight = np.random.default_rng(0).uniform(0.2, 5, len(y))
    model = Ensemble((), alpha=30, n_members=2, holdout=0, max_iter=500)
    model.fit(X, y, sample_weight=weight)
    u = weight / weight.mean()
    centred = X - np.average(X, 0, u)
    Z = centred / np.sqrt(np.average(centred**2, 0, u))
    slopes = np.linalg.solve((Z.T * u) @ Z + 30 * np.eye(5), (Z.T * u) @ y)
    assert_allclose(model.predict(X), np.average(y, 0, u) + Z @ slopes, 1e-3)


def test_default_decay_leaves_a_clean_curve_learnable():
    x = np.random.default_rng(0).uniform(-4, 4, (1000, 1))
    model = Ensemble().fit(x[:100], np.sin(x[:100, 0]))
    assert model.score(x, np.sin(x[:, 0])) > 0.98


def test_small_batches_take_more_steps_an_epoch():
    scores = [
        Ensemble(max_iter=10, batch_size=size).fit(X, y).score(X_NEW, Y_NEW)
        for size in (7, "auto", 10**9)
    ]
    assert scores[0] > 0.8 > scores[1] == scores[2]


def test_outputs_on_different_scales_are_all_learned():
    def outputs(X, y):
        return np.c_[1e6 * y, 1e-6 * X[:, 0] ** 2]

    model = Ensemble().fit(X, outputs(X, y))
    assert model.predict_members(X_NEW).shape == (1000, 10, 2)
    wanted = outputs(X_NEW, Y_NEW)
    errors = np.mean((model.predict(X_NEW) - wanted) ** 2, axis=0)
    assert np.all(errors < 0.1 * wanted.var(0))


def test_units_of_measurement_do_not_matter():
    unit, origin = np.array([1e-150, 1e-3, 1, 1e4, 1e150]), [0, 5, 1e7, -1e9, 0]
    plain = Brief().fit(X, y)
    odd = Brief().fit(X * unit + origin, 1e9 + 1e3 * y)
    predictions = (odd.predict(X_NEW * unit + origin) - 1e9) / 1e3
    assert_allclose(predictions, plain.predict(X_NEW), atol=1e-3)
    assert_allclose(odd.error_, 1e6 * plain.error_, 1e-3)


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_the_scale_of_sample_weights_does_not_matter(factor):
    weight = 1 + X[:, 0]
    plain = Brief().fit(X, y, sample_weight=weight)
    scaled = Brief().fit(X, y, sample_weight=factor * weight)
    assert_allclose(scaled.predict(X_NEW), plain.predict(X_NEW), atol=1e-3)


def test_rows_of_weight_zero_leave_no_trace():
    weight, wrecked_X, wrecked_y = np.ones(len(y)), X.copy(), y.copy()
    weight[::7], wrecked_X[::7], wrecked_y[::7] = 0, 1e30, -1e30
    clean = Brief().fit(X, y, sample_weight=weight)
    wrecked = Brief().fit(wrecked_X, wrecked_y, sample_weight=weight)
    assert_array_equal(wrecked.predict(X_NEW), clean.predict(X_NEW))
    assert wrecked.error_ == clean.error_


def test_members_never_see_their_held_out_rows():
    moved_X, moved_y = X.copy(), y.copy()
    moved_X[3], moved_y[3] = 50, -500
    first = Brief(batch_size=32).fit(X, y)
    second = Brief(batch_size=32).fit(moved_X, moved_y)
    same = first.predict_members(X_NEW) == second.predict_members(X_NEW)
    assert_array_equal(same.all(0), first.holdout_masks_[3])


COUNTS = np.rint(100 * X)
CONTAINERS = {
    "lists": np.ndarray.tolist,
    "int8": lambda a: a.astype(np.int8),
    "float16": lambda a: a.astype(np.float16),
    "objects": lambda a: a.astype(object),
    "Fortran order": np.asfortranarray,
    "odd index": lambda a: pd.DataFrame(a, index=["x"] * len(a)),
    "nullable": lambda a: pd.DataFrame(a).astype("Int64").add_prefix("x"),
    "polars": pl.DataFrame,
    "sparse": sparse.csr_array,
}


@pytest.mark.parametrize("wrap", CONTAINERS.values(), ids=CONTAINERS)
def test_containers_and_dtypes_give_the_same_model(wrap):
    model = Brief().fit(wrap(COUNTS), pd.Series(y, index=-np.arange(len(y))))
    expected = Brief().fit(COUNTS, y).predict(COUNTS)
    assert_allclose(model.predict(wrap(COUNTS)), expected, 1e-5)


def test_gaps_strings_and_dates_are_refused_with_a_remedy():
    frame = pd.DataFrame(X).add_prefix("x")
    with pytest.raises(ValueError, match=r"(?s)NaN.*impute"):
        Brief().fit(frame.mask(frame > 0.99), y)
    for value in "Lund", pd.Timestamp("1995-01-01"):
        with pytest.raises(ValueError, match="Encode"):
            Brief().fit(frame.assign(extra=value), y)


def test_sorted_rows_train_as_well_as_shuffled_ones():
    order = np.argsort(y)
    model = Ensemble(batch_size=16, max_iter=50).fit(X[order], y[order])
    assert model.score(X_NEW, Y_NEW) > 0.9


def test_a_column_that_never_varied_is_ignored():
    model = Brief().fit(np.c_[X, np.where(y > 14, 0.3, 0.1 + 0.2)], y)
    assert_array_equal(
        model.predict(np.c_[X, y]), model.predict(np.c_[X, 0 * y])
    )


@pytest.mark.parametrize("n_rows", [1, 2, 150])
def test_a_constant_target_is_predicted_exactly(n_rows):
    model = Ensemble().fit(X[:n_rows], np.full(n_rows, 7.0))
    assert_allclose(model.predict(X_NEW), 7, 1e-14)


@pytest.mark.parametrize("hidden", [(50,), (30, 20)])
def test_results_do_not_depend_on_threads(hidden):
    model = Ensemble(hidden, n_members=11, max_iter=3)
    tables = []
    for blas, n_jobs in (1, None), (2, None), (1, 3), (2, 1), (2, -1):
        with threadpool_limits(blas):
            before = threadpool_info()
            model.set_params(n_jobs=n_jobs).fit(X_NEW, Y_NEW)
            assert threadpool_info() == before
        tables.append(model.predict_members(X))
    assert_array_equal(tables[1:], tables[:-1])


@pytest.mark.parametrize("limit", [1, 2])
def test_the_default_uses_as_many_threads_as_blas(limit, monkeypatch):
    gradient, together = Stack.gradient, threading.Barrier(limit, timeout=30)
    threads = set()

    def watched(*args):
        threads.add(threading.get_ident())
        together.wait()
        return gradient(*args)

    monkeypatch.setattr(Stack, "gradient", watched)
    with threadpool_limits(limit):
        Ensemble(n_members=50, max_iter=2).fit(X, y)
    assert len(threads) == limit


@pytest.mark.parametrize(
    ("activation", "rate"),
    [("relu", 10), ("relu", 1e4), ("relu", 1e300), ("tanh", 1e4)],
)
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_divergence_is_an_error(activation, rate, n_jobs):
    model = Ensemble(
        activation=activation, learning_rate_init=rate, n_jobs=n_jobs
    )
    with pytest.raises(ValueError, match=r"diverged.*learning_rate_init"):
        model.set_params(n_members=20).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_having_nothing_to_learn_is_not_divergence():
    noise = np.random.default_rng(0).standard_cauchy(len(y))
    model = Ensemble(alpha=1e300).fit(X, noise)
    assert np.abs(model.predict(X) - noise.mean()).max() < 0.1 * noise.std()


def test_an_overflowing_prediction_is_an_error():
    with pytest.raises(ValueError, match="overflowed"):
        Brief().fit(X, y).predict(np.full((1, 5), 1e308))


def test_the_default_rate_suits_thousands_of_columns():
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(300, 3))
    wide = hidden @ rng.normal(size=(3, 3000)) + rng.normal(size=(300, 3000))
    default, brisk, peer = (
        model.fit(wide[:60], hidden[:60, 0]).score(wide[60:], hidden[60:, 0])
        for model in (Ensemble(), Ensemble(learning_rate_init=0.02), PEER)
    )
    assert default > max(brisk, peer, 0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden_layer_sizes", (20, 0)),
        ("hidden_layer_sizes", 2.5),
        ("hidden_layer_sizes", None),
        ("activation", "gelu"),
        ("activation", ["relu"]),
        ("alpha", -1),
        ("alpha", np.nan),
        ("alpha", "high"),
        ("max_iter", 0),
        ("learning_rate_init", 0),
        ("learning_rate_init", np.inf),
        ("batch_size", 0.5),
        ("n_jobs", 0),
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        Ensemble(**{name: value}).fit(X, y)


def test_networks_too_large_for_memory_are_refused():
    with pytest.raises(MemoryError, match="hidden_layer_sizes"):
        Ensemble((10**6, 10**6)).fit(X, y)


def test_a_pickle_predicts_alike_and_holds_no_inputs():
    wide = np.tile(X_NEW, 8)
    model = Ensemble(2, max_iter=2).fit(wide, Y_NEW)
    saved = pickle.dumps(model)
    assert_array_equal(pickle.loads(saved).predict(wide), model.predict(wide))
    out_of_bag = model.summary_.held_out.predictions.nbytes
    assert len(saved) - out_of_bag < wide.nbytes / 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_defaults_on_real_data_are_accurate_and_honest():
    against_peer, honesty = [], []
    for name in [
        "diabetes",
        "concrete",
        "auto",
        "schools",
        "college",
        "quakes",
        "wage",
    ]:
        X, y = load(name)
        train = np.random.default_rng(0).permutation(len(y)) < 250
        model = Ensemble().fit(X[train], y[train])
        squares, peers = (
            (fitted.predict(X[~train]) - y[~train]) ** 2
            for fitted in (model, PEER.fit(X[train], y[train]))
        )
        noise = np.hypot(model.error_se_, squares.std() / len(squares) ** 0.5)
        assert abs(model.error_ - squares.mean()) < 4 * noise, name
        honesty.append((model.error_ - squares.mean()) / noise)
        against_peer.append(squares.mean() / peers.mean())
    assert abs(np.mean(honesty)) < 3 / len(honesty) ** 0.5
    assert np.mean(np.log(against_peer)) < np.log(1.1)
    assert max(against_peer) < 1.3
