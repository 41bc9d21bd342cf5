"""What one fit says of itself, against new rows and against scikit-learn."""

import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ensemble_lit import (
    EnsembleClassifier,
    EnsembleRegressor,
    NetworkEnsemble,
    RidgeEnsemble,
    TableEncoder,
    blend,
    decompose,
    plan_ridge,
)
from ensemble_lit.figures import report
from ensemble_lit.theory import ensemble_error


def numbers(rng, n):
    X = rng.normal(size=(n, 4))
    return X, 2 * X[:, 0] + X[:, 1] + rng.normal(size=n)


def classes(rng, n):
    X, y = numbers(rng, n)
    return X, np.where(rng.random(n) < expit(y - 2), "yes", "no")


X, y = numbers(np.random.default_rng(0), 200)
X_CLASSES, LABELS = classes(np.random.default_rng(0), 300)
KINDS = [("tree", DecisionTreeRegressor()), ("ridge", Ridge())]


def logistic(labels=LABELS, **arguments):
    model = EnsembleClassifier(LogisticRegression(), random_state=0)
    return model.fit(X_CLASSES, labels, **arguments)


def test_squared_error_is_the_estimate():
    groups, weight = np.arange(200) // 4, np.linspace(0, 1, 200)
    model = EnsembleRegressor(KINDS, random_state=0)
    model.fit(X, np.c_[y, y**2], weight, groups)
    found = model.evaluate()["mean_squared_error"]
    assert found.value == pytest.approx(model.error_)
    brier = logistic().evaluate("brier_score")["brier_score"]
    assert brier.value == pytest.approx(logistic().error_)


@pytest.mark.parametrize(
    ("model", "sample", "scorers"),
    [
        (
            EnsembleRegressor(DecisionTreeRegressor()),
            numbers,
            {"mean_absolute_error": "neg_mean_absolute_error", "r2": "r2"},
        ),
        (
            EnsembleClassifier(
                DecisionTreeClassifier(min_samples_leaf=15), n_members=20
            ),
            classes,
            {"accuracy": "accuracy", "roc_auc": "roc_auc"},
        ),
    ],
)
def test_metrics_are_unbiased_and_their_ranges_cover(model, sample, scorers):
    rng, runs = np.random.default_rng(0), []
    for _ in range(40):
        model.set_params(random_state=rng).fit(*sample(rng, 300))
        found, test = model.evaluate(list(scorers)), sample(rng, 3000)
        truths = [
            abs(metrics.get_scorer(s)(model, *test)) for s in scorers.values()
        ]
        runs.append(np.array(list(found.values())) - np.c_[truths])
    gap, low, high = np.transpose(runs)
    assert (abs(gap.mean(1)) < 3.5 * gap.std(1) / 40**0.5).all()
    assert np.mean((low < 0) & (high > 0)) > 0.85


def test_ranges_count_groups_and_weights():
    def width(**arguments):
        model = EnsembleRegressor(DummyRegressor(), random_state=0)
        found = model.fit(X, target, **arguments).evaluate()
        return np.ptp(found["mean_absolute_error"])

    groups = np.arange(200) // 10
    target = y[groups] + 0.01 * y
    assert width(groups=groups) > 2 * width()
    assert (
        width(sample_weight=np.where(np.arange(200) % 10, 1e-3, 1))
        > 2 * width()
    )


def test_a_function_gives_what_its_name_gives():
    model = EnsembleRegressor(Ridge(), random_state=0)
    model.fit(X, y, sample_weight=np.linspace(0.1, 1, 200))

    def own(y, prediction, sample_weight):
        return np.average((y - prediction) ** 2, weights=sample_weight)

    assert_allclose(*model.evaluate(["mean_squared_error", own]).values())


def test_a_refusal_names_settings_that_work():
    model = EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
    model.fit(X_CLASSES, LABELS)
    assert list(model.evaluate()) == ["brier_score"]
    assert "n_members=" in str(report(model))
    for call in model.calibration_curve, model.precision_recall:
        with pytest.raises(ValueError, match="n_members="):
            call()
    with pytest.raises(ValueError, match="n_members=") as refusal:
        model.evaluate("accuracy")
    enough = int(re.search(r"n_members=(\d+)", str(refusal.value))[1])
    model.set_params(n_members=enough).fit(X_CLASSES, LABELS)
    assert model.evaluate("accuracy")["accuracy"].value > 0.7
    with pytest.raises(ValueError, match="probability zero"):
        model.evaluate("log_loss")


@pytest.mark.parametrize(
    ("settings", "metric", "message"),
    [
        ({"holdout": 0.1}, None, "n_members or holdout"),
        ({"holdout": 0}, None, "n_members or holdout"),
        ({"weights": "member"}, None, 'weights="auto"'),
        ({}, "accuracy", "mean_absolute_error"),
        ({}, "typo", "mean_absolute_error"),
    ],
)
def test_what_cannot_be_had_is_refused(settings, metric, message):
    model = EnsembleRegressor(DecisionTreeRegressor(), **settings).fit(X, y)
    with pytest.raises(ValueError, match=message):
        model.evaluate(metric)


def test_noisy_members_are_refused_for_a_rare_class_too():
    inputs, target = numbers(np.random.default_rng(0), 2000)
    model = EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
    with pytest.raises(ValueError, match="n_members="):
        model.fit(inputs, target > 5.6).evaluate("recall")


def test_classes_of_one_row_leave_a_range_its_width():
    model = logistic(np.r_[list("abcdefghij"), LABELS[10:]])
    found = model.evaluate({"kappa": metrics.cohen_kappa_score})["kappa"]
    assert found.high - found.low > 0.1


def test_out_of_bag_predictions_are_in_the_callers_order():
    weight = np.arange(200) % 7
    model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
    model.fit(X, y, weight)
    held = model.predict_members(X).mean(1, where=model.holdout_masks_)
    assert_allclose(model.oob_prediction_, np.where(weight, held, np.nan))
    model = logistic()
    masks = model.holdout_masks_[..., None]
    held = model.predict_members(X_CLASSES).mean(1, where=masks)
    assert_allclose(model.oob_decision_function_, held)


def test_a_model_does_not_change_with_the_callers_labels():
    target = y.copy()
    model = RidgeEnsemble(random_state=0).fit(X, target)
    before = model.evaluate()
    target[:] = 0
    assert pickle.loads(pickle.dumps(model)).evaluate() == before


@pytest.mark.parametrize("n", [15, 60, 400])
def test_intervals_cover_a_skewed_target(n):
    rng, runs = np.random.default_rng(0), []
    for _ in range(40):
        inputs, logs = numbers(rng, n + 500)
        target = np.exp(logs / 3)
        model = RidgeEnsemble(1.0, random_state=rng).fit(inputs[:n], target[:n])
        low, high = model.predict_interval(inputs[n:]).T
        assert low.min() >= 0
        inside = (low <= target[n:]) & (target[n:] <= high)
        runs.append([inside.mean(), inside[inputs[n:, 0] > 0.84].mean()])
    overall, top = np.mean(runs, 0)
    assert 0.87 < overall < 0.96
    assert top > 0.83 or n < 400


def test_intervals_cover_when_there_is_nothing_to_learn():
    rng, runs = np.random.default_rng(0), []
    for _ in range(30):
        noise = rng.normal(size=1100)
        model = EnsembleRegressor(
            DummyRegressor(), n_members=100, random_state=rng
        )
        low, high = model.fit(X[:100], noise[:100]).predict_interval(X[:1])[0]
        runs.append(np.mean((low < noise[100:]) & (noise[100:] < high)))
    assert np.mean(runs) > 0.88


def test_a_perfect_model_has_intervals_of_no_width():
    model = EnsembleRegressor(DecisionTreeRegressor()).fit(X, np.full(200, 3.0))
    assert_allclose(model.predict_interval(X), 3)


def test_a_class_too_rare_to_cover_is_in_every_set():
    model = logistic(np.where(np.arange(300) < 5, "rare", LABELS))
    with pytest.warns(UserWarning, match=r"classes_\[1\].* needs 9"):
        sets = model.predict_set(X, by_class=True)
    assert sets.all(0).tolist() == [False, True, False]


def test_curves_follow_their_label():
    model = logistic(np.where(X_CLASSES[:, 2] > 1, "other", LABELS))
    for j, label in enumerate(model.classes_):
        curve = model.precision_recall(label)
        share = model.summary_.held_out.labels.targets[:, j].mean()
        assert curve.precision[0] == pytest.approx(share, abs=0.02)
        assert (np.diff(curve.recall) <= 0).all()
        bins = model.calibration_curve(label, n_bins=1)
        assert bins.observed == pytest.approx([share])
    with pytest.raises(ValueError, match="label"):
        model.precision_recall()
    with pytest.raises(ValueError, match="'maybe'"):
        model.calibration_curve("maybe")


@pytest.mark.parametrize(
    "model",
    [
        EnsembleRegressor(KINDS),
        RidgeEnsemble(),
        NetworkEnsemble(max_iter=30),
    ],
    ids=lambda model: type(model).__name__,
)
def test_importances_are_the_same_for_every_container(model):
    model = clone(model).set_params(random_state=0)
    expected = model.fit(X, y).importances(X, y)
    assert list(expected)[:2] == [0, 1]
    frame = pd.DataFrame(X, index=200 * [5], columns=list("abcd"))
    for table in frame, pl.DataFrame(X, list("abcd")), csr_array(X), X.tolist():
        found = model.fit(table, y).importances(table, y)
        assert_allclose([*found.values()], [*expected.values()], atol=0.05)
        assert next(iter(found)) == ("a" if hasattr(table, "columns") else 0)


def test_a_column_of_noise_is_not_told_from_zero():
    rng, ends = np.random.default_rng(0), []
    model = EnsembleRegressor(
        make_pipeline(TableEncoder(), DecisionTreeRegressor())
    )
    for _ in range(20):
        inputs, target = numbers(rng, 150)
        frame = pd.DataFrame(inputs, columns=list("abcd"))
        frame["text"] = rng.choice(list("pqrstu"), 150)
        model.set_params(random_state=rng).fit(frame, target)
        found = model.importances(frame, target)
        assert found["a"].low > 0
        ends += [found[name].low for name in ("c", "d", "text")]
    assert np.mean(np.array(ends) > 0) <= 0.05


@pytest.mark.parametrize(
    "other", [(X[::-1], y[::-1]), (X[::-1], y), (X, y[::-1]), (X[1:], y[1:])]
)
def test_importances_refuse_other_rows(other):
    with pytest.raises(ValueError, match="given to fit"):
        EnsembleRegressor(KINDS).fit(X, y).importances(*other)


def test_every_result_shows_a_short_table_of_text():
    name = "<i>$x$</i>"
    frame = pd.DataFrame({name: X[:, 0], "b": X[:, 1]})
    model = EnsembleRegressor([(name, Ridge()), KINDS[0]], random_state=0)
    model.fit(frame, y)
    mixture = blend(frame, y)
    named = [
        mixture,
        report(mixture),
        report(model),
        model.importances(frame, y),
    ]
    assert all(name in repr(result) for result in named)
    assert report(mixture).error == mixture.error
    for result in [
        *named,
        decompose(frame, y),
        ensemble_error(1, [0.1, 0.2], 0.1, holdout=0.2, n_members=5),
        plan_ridge(X, y),
        logistic().precision_recall(),
        report(logistic()),
    ]:
        assert len(repr(result).splitlines()) < 35
        assert not re.search(r"[1-9]\d{6}|array", repr(result))
        assert "<table" in result._repr_html_()
        assert "<i>" not in result._repr_html_()
    assert "<img" in report(model)._repr_html_()
