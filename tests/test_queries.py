"""Choosing rows to label: the contract, awkward data, scale and benefit."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import coo_matrix, csr_array
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.labelling import real_run
from benchmarks.queries import ratios, wave_run
from benchmarks.timing import peak_megabytes
from ensemble_lit import EnsembleClassifier, EnsembleRegressor, RidgeEnsemble
from ensemble_lit.core.queries import choose_queries

both = pytest.mark.parametrize("strategy", ["cover", "ambiguity"])


def fitted(n_labels=20, n_pool=200, member=None):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_pool, 3))
    y = X @ [2, 1, 0] + rng.normal(size=n_pool)
    model = EnsembleRegressor(member or DecisionTreeRegressor(), random_state=0)
    return model.fit(X[:n_labels], y[:n_labels]), X, X[:n_labels]


def choose(members, pool, labelled, n, strategy, weights=(0.5, 0.5)):
    """`choose_queries` for members given as a function of the inputs."""

    def predict(X):
        return np.column_stack(members(X))[..., None]

    rng = np.random.default_rng(0)
    weights = np.array(weights)
    return choose_queries(predict, weights, pool, labelled, n, strategy, rng)


def test_ambiguity_takes_the_most_ambiguous_first():
    model, X, labelled = fitted()
    picks = model.query(X, labelled, 15, strategy="ambiguity")
    spread = model.predict_members(X).var(1)
    assert np.allclose(spread[picks], np.sort(spread[20:])[::-1][:15])


@both
def test_every_new_row_can_be_picked_once(strategy):
    model, X, labelled = fitted(n_pool=700)
    picks = model.query(np.vstack([X, X]), labelled, 680, strategy=strategy)
    assert sorted(picks % 700) == list(range(20, 700))
    with pytest.raises(ValueError, match="only 680 distinct rows"):
        model.query(np.vstack([X, X]), labelled, 681, strategy=strategy)


@both
def test_order_repeats_and_batch_size_do_not_change_the_choice(strategy):
    model, X, labelled = fitted()
    chosen = X[model.query(X, labelled, 8, strategy=strategy)]
    messy = np.vstack([X[::-1], X[:50]])
    again = model.query(
        messy, labelled[::-1].repeat(2, 0), 5, strategy=strategy
    )
    assert_array_equal(messy[again], chosen[:5])


@both
@pytest.mark.parametrize("wrap", [np.ndarray.tolist, csr_array, coo_matrix])
def test_containers_agree(wrap, strategy):
    model, X, labelled = fitted()
    expected = model.query(X, labelled, 6, strategy=strategy)
    for known in labelled, wrap(labelled):
        picks = model.query(wrap(X), known, 6, strategy=strategy)
        assert_array_equal(picks, expected)


@both
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_raw_frames(library, strategy):
    rng = np.random.default_rng(1)
    size = np.where(rng.random(90) < 0.1, np.nan, rng.normal(size=90))
    columns = {
        "size": size,
        "town": rng.choice(["Ayr", "Wick", None], 90).tolist(),
        "sold": np.datetime64("2020-01-01", "ms")
        + np.arange(90).astype("m8[D]"),
        "note": [f"house {i}" for i in range(90)],
        "empty": np.full(90, np.nan),
    }
    if library == "pandas":
        frame = pd.DataFrame(columns, index=[7] * 90)
        frame["garden"] = pd.array([True, False, None] * 30, "boolean")
        frame["town"] = frame["town"].astype("category")
        frame.iloc[40, 2] = pd.NaT
    else:
        frame = pl.DataFrame(columns)
    encode = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["town"]),
        ("passthrough", ["size"]),
        sparse_threshold=0,
    )
    member = make_pipeline(encode, DecisionTreeRegressor())
    model = EnsembleRegressor(member, n_members=4, random_state=0)
    model.fit(frame[:20], np.nan_to_num(size[:20]))
    picks = model.query(frame, frame[:20], 70, strategy=strategy)
    assert sorted(picks) == list(range(20, 90))


@both
def test_documents(strategy):
    texts = [f"w{i % 7} w{i % 5} w{i % 3}" for i in range(105)]
    member = make_pipeline(CountVectorizer(), DecisionTreeRegressor())
    model = EnsembleRegressor(member, n_members=4, random_state=0)
    model.fit(texts[:10], np.arange(10))
    picks = model.query(texts * 2, texts[:10], 95, strategy=strategy)
    assert sorted(picks % 105) == list(range(10, 105))


@both
def test_classifier_asks_about_the_classes_that_overlap(strategy):
    X, y = load_iris(return_X_y=True)
    model = EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
    model.fit(X[::5], y[::5].astype(str))
    picks = model.query(X, X[::5], 6, strategy=strategy)
    assert (y[picks] > 0).sum() >= 5


@pytest.mark.parametrize("n_labels", [1, 2, 5])
def test_cover_spreads_out_when_all_members_agree(n_labels):
    X = np.linspace(0, 1, 500)[:, None]
    model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
    model.fit(X[:n_labels], np.full(n_labels, 0.1))
    picks = X[model.query(X, X[:n_labels], 9), 0]
    assert np.diff(np.sort([0, *picks, 1])).max() < 0.2


def test_ties_in_ambiguity_do_not_follow_the_order_of_the_pool():
    X = np.linspace(0, 1, 500)[:, None]
    model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
    model.fit(X[:1], [3.0])
    assert np.ptp(model.query(X, X[:1], 20, strategy="ambiguity")) > 250


@both
def test_no_labelled_rows(strategy):
    model, X, _ = fitted()
    for nothing in X[:0], []:
        assert len(set(model.query(X, nothing, 5, strategy=strategy))) == 5


@both
def test_a_member_of_no_weight_has_no_say(strategy):
    X = np.random.default_rng(2).normal(size=(200, 2))

    def picks(wild):
        def members(X):
            return X[:, 0], X[:, 0] ** 2, wild * X[:, 1]

        return choose(members, X, X[:9], 5, strategy, (0.5, 0.5, 0))

    assert_array_equal(picks(0), picks(1e6))


@pytest.mark.parametrize(("scale", "offset"), [(1e-60, 0), (1e60, 0), (1, 1e6)])
def test_units_of_the_target_do_not_matter(scale, offset):
    model, X, labelled = fitted()

    def members(X):
        return model.predict_members(X).T * scale + offset

    picks = choose(members, X, labelled, 6, "cover", model.weights_)
    expected = choose(
        lambda X: model.predict_members(X).T,
        *(X, labelled, 6, "cover", model.weights_),
    )
    assert_array_equal(picks, expected)


@both
@pytest.mark.parametrize(("n_labels", "n"), [(10, 3), (200_000, 50_000)])
def test_a_huge_pool_takes_little_memory_and_shows_a_rare_region(
    n_labels, n, strategy
):
    X = np.random.default_rng(3).random((400_000, 1))
    picks = []

    def members(X):
        # The table for the whole pool would fill 128 MB.
        return np.outer(np.arange(40), abs(X[:, 0] - 0.5) < 1e-4)

    arguments = members, X, X[:n_labels], n, strategy, [1 / 40] * 40
    assert peak_megabytes(lambda: picks.extend(choose(*arguments))) < 125
    assert len(set(picks)) == n
    assert min(picks) >= n_labels
    assert abs(X[picks[0], 0] - 0.5) < 1e-4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 0}, "n must be an integer"),
        ({"n": 2.5}, "n must be an integer"),
        ({"strategy": "random"}, '"cover" or "ambiguity"'),
        ({"X_labeled": None}, "X_labeled must hold rows"),
        ({"X_labeled": 5}, "X_labeled must hold rows"),
        ({"X_pool": np.empty((0, 3))}, "only 0 distinct rows"),
        ({"X_pool": np.ones((4, 2))}, "features"),
        ({"X_labeled": np.ones((4, 2))}, "features"),
        ({"X_labeled": np.ones((4, 2)), "strategy": "ambiguity"}, "features"),
    ],
)
def test_bad_arguments_are_named(change, message):
    model, X, labelled = fitted()
    with pytest.raises(ValueError, match=message):
        model.query(**{"X_pool": X, "X_labeled": labelled, **change})


def test_both_strategies_halve_passive_error_on_a_jump():
    model = EnsembleRegressor(DecisionTreeRegressor(), n_members=5)
    errors = np.array([wave_run(model, seed) for seed in range(3)])
    assert (ratios(errors)[0] < 0.5).all()


def test_cover_beats_random_choice_on_real_data():
    def error(rule):
        tree = DecisionTreeRegressor()
        runs = (real_run("meats", rule, s, member=tree) for s in range(5))
        return np.mean([each.error for run in runs for each in run])

    assert error("cover") < 0.95 * error("random")


def test_a_wide_pool_is_read_a_few_rows_at_a_time():
    X = np.random.default_rng(0).normal(size=(20_000, 500))
    model = RidgeEnsemble(1.0, random_state=0).fit(X[:50], X[:50, 0])
    peak = peak_megabytes(lambda: model.query(X, X[:50], strategy="ambiguity"))
    assert 1e6 * peak < X.nbytes / 2
