"""Tables of predictions: blending, the report and its pictures."""

from io import BytesIO
from itertools import count

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.metrics import brier_score_loss
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ensemble_lit import EnsembleClassifier, EnsembleRegressor, blend, decompose
from ensemble_lit.figures import (
    plot_ambiguity,
    plot_correlation,
    plot_size,
    report,
)

rng = np.random.default_rng(0)
y = rng.normal(size=300)
TABLE = pd.DataFrame(
    y[:, None] + rng.normal(size=(300, 3)) * [1, 1.5, 2], columns=list("abc")
)
HOSTILE = ["<script>alert(1)</script>", r"$\nope{$", "_hidden & more"]
PLOTS = [plot_ambiguity, plot_correlation, plot_size]


def test_blend_keeps_names_and_matches_columns_by_them():
    result = blend(TABLE, y)
    assert result.names == ["a", "b", "c"]
    expected = TABLE.to_numpy() @ result.weights
    assert np.allclose(result.predict(TABLE[["c", "a", "b"]]), expected)
    assert np.allclose(result.predict(TABLE.to_numpy()), expected)
    with pytest.raises(ValueError, match="a column for each"):
        result.predict(TABLE.rename(columns={"a": "z"}))


def test_blending_one_model_gives_its_error_and_the_textbook_se():
    squares = (TABLE["a"] - y) ** 2
    result = blend(TABLE[["a"]], y)
    assert (result.error, result.error_se) == pytest.approx(
        (squares.mean(), squares.sem())
    )


def test_blend_counts_a_group_once():
    plain, rows = blend(TABLE, y), np.arange(300).repeat(4)
    result = blend(TABLE.iloc[rows], y[rows], groups=rows)
    assert (result.error, result.error_se) == pytest.approx(
        (plain.error, plain.error_se)
    )
    assert np.allclose(result.weights, plain.weights)


def test_equal_predictions_are_not_copies():
    rng = np.random.default_rng(1)
    labels, hard = rng.integers(2, size=3000), rng.random((3000, 1)) < 0.2
    off = hard * rng.random((3000, 1)) * [0.3, 0.6, 0.9]
    table = abs(labels[:, None] - off)
    result, losses = blend(table, labels), 2 * off[:, 0] ** 2
    assert result.weights[0] > 0.99
    assert result.error == pytest.approx(losses.mean(), rel=0.02)
    assert result.error_se == pytest.approx(losses.std() / 3000**0.5, rel=0.1)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    "dress",
    [
        np.asarray,
        lambda y: y + 1,
        lambda y: 2.0 * y - 1,
        lambda y: np.array(list("abcd"))[y],
        lambda y: pd.Series(list("abcd"), dtype="category").take(y),
        lambda y: np.eye(y.max() + 1)[y],
    ],
)
def test_probabilities_get_the_brier_score_for_any_labels(n_classes, dress):
    rng = np.random.default_rng(2)
    labels = rng.integers(n_classes, size=400)
    logits = rng.normal(size=(400, 3, n_classes))
    table = softmax(
        logits + np.eye(n_classes)[labels, None] * [[2], [1], [0]], 2
    )
    brier = brier_score_loss(labels, table[:, 0], scale_by_half=False)
    for form in [table, table[:, :, 1]][: 2 if n_classes == 2 else 1]:
        if form.ndim < 1 + np.ndim(dress(labels)):
            continue
        assert blend(form[:, :1], dress(labels)).error == pytest.approx(brier)
        assert report(form, dress(labels)).errors[0] == pytest.approx(brier)
        result = blend(form, dress(labels))
        assert np.allclose(result.weights, blend(table, labels).weights)
        assert np.allclose(
            result.predict(form), np.moveaxis(form, 1, -1) @ result.weights
        )


def test_proportions_are_not_taken_for_classes():
    table = rng.random((50, 1))
    for target in rng.random(50), np.where(table[:, 0] > 0.5, 0.25, 0.75):
        squares = (table[:, 0] - target) ** 2
        assert blend(table, target).error == pytest.approx(squares.mean())


def test_blend_follows_the_sample_weights():
    first = np.arange(300) < 150
    table = y[:, None] + rng.normal(size=(300, 2)) * np.c_[~first, first]
    assert blend(table, y, sample_weight=1e-9 + first).weights[0] > 0.99
    absent = blend(TABLE, y, sample_weight=7 * first)
    assert absent.error == pytest.approx(blend(TABLE[first], y[first]).error)


def test_blend_of_exact_and_identical_models():
    result = blend(np.c_[y, y, TABLE["a"]], y)
    assert result.weights == pytest.approx([0.5, 0.5, 0])
    assert result.error == pytest.approx(0)


def test_the_report_of_a_table_is_exact():
    weight, omega = rng.random(300), np.array([0.6, 0.3, 0.1])
    found = report(TABLE, y, weights=omega, sample_weight=weight)
    for k in range(3):
        rest = omega * (np.arange(3) != k) / (1 - omega[k])
        without = decompose(TABLE, y, weights=rest, sample_weight=weight)
        assert found.error + found.if_dropped[k] == pytest.approx(without.error)
    r = (TABLE.to_numpy() - y[:, None]) * weight[:, None] ** 0.5
    r /= np.linalg.norm(r, axis=0)
    assert np.allclose(found.correlation(), r.T @ r)
    assert pd.DataFrame(found.to_dict())["name"].tolist() == ["a", "b", "c"]


def test_names_stay_text():
    table = TABLE.set_axis(HOSTILE, axis=1)
    html = report(table, y)._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
    assert "$\\" not in html
    assert all(name in str(report(table, y)) for name in HOSTILE)
    for plot in PLOTS:
        plot(table, y).savefig(BytesIO(), dpi=30)  # TeX would fail to parse


@pytest.mark.parametrize(
    ("model", "n_lines"),
    [
        (
            EnsembleRegressor(
                DecisionTreeRegressor(), n_members=30, holdout=0.07
            ),
            30,
        ),
        (
            EnsembleRegressor([("t", DecisionTreeRegressor()), ("r", Ridge())]),
            2,
        ),
        (EnsembleClassifier(DecisionTreeClassifier()), 10),
    ],
)
def test_fitted_models_need_no_data(model, n_lines):
    found = report(model.fit(TABLE, y > 0))
    assert len(found.names) == n_lines
    assert found.error == model.error_
    assert found.weights.sum() == pytest.approx(1)
    assert np.nanmax(abs(found.correlation())) == pytest.approx(1)
    for plot in PLOTS:
        assert plot(model).axes[0].has_data()


@pytest.mark.parametrize("n", [60, 400])
def test_luck_does_not_set_members_apart(n):
    rng, told_apart = np.random.default_rng(3), 0
    for _ in range(40):
        X = rng.normal(size=(n, 4))
        model = EnsembleRegressor(Ridge(), random_state=rng)
        found = report(model.fit(X, X.sum(1) + rng.standard_t(4, n)))
        told_apart += (
            np.ptp(found.errors) > 1e-9 or np.ptp(found.if_dropped) > 1e-9
        )
        measured = model.decomposition_.member_errors
        assert found.errors.mean() == pytest.approx(measured.mean())
    assert told_apart <= 3


def test_a_member_that_failed_stands_out():
    class FailsOnce(Ridge):
        fits = count()

        def fit(self, X, y):
            return super().fit(X, y * (next(self.fits) != 6))

    X = rng.normal(size=(600, 4))
    model = EnsembleRegressor(FailsOnce(), random_state=0)
    found = report(model.fit(X, X.sum(1) + rng.normal(size=600)))
    assert found.errors[6] == model.decomposition_.member_errors[6]
    assert found.errors[6] > 3 * np.delete(found.errors, 6).max()
    assert found.if_dropped.argmin() == 6


def test_untidy_probabilities_are_still_probabilities():
    rng = np.random.default_rng(4)
    labels = rng.integers(2, size=400)
    table = 0.2 + 0.6 * labels[:, None] + rng.normal(size=(400, 2)) * [0.1, 0.4]
    table, absent = table.clip(0, 1), np.arange(400) == 9
    clean = blend(table, labels)
    for found in (
        blend(table * 1.001, labels + 1),
        blend(table, np.where(absent, -1, labels + 1), sample_weight=~absent),
    ):
        assert found.error == pytest.approx(clean.error, rel=0.05)
        assert np.allclose(found.weights, clean.weights, atol=0.02)
    ten, digits = rng.dirichlet([1] * 10, (400, 2)), rng.integers(10, size=400)
    assert blend(ten.round(2), digits).error == pytest.approx(
        blend(ten, digits).error, rel=0.01
    )
    with pytest.raises(ValueError, match="from 0 or from 1"):
        blend(np.stack([1 - table, table, 0 * table], 2), labels + 1)


@pytest.mark.parametrize("dress", [np.asarray, lambda y: y.astype(object)])
def test_rare_claims_of_one_size_are_not_taken_for_classes(dress):
    table, claims = rng.random((500, 1)) / 2, 100.0 * (np.arange(500) == 3)
    squares = (table[:, 0] - claims) ** 2
    assert blend(table, dress(claims)).error == pytest.approx(squares.mean())
