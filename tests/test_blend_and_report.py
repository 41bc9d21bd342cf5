"""Tables of predictions: blending, the report and its pictures."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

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


def test_blend_counts_repeats_and_groups_once():
    plain, rows = blend(TABLE, y), np.arange(300).repeat(4)
    for groups in None, rows:
        result = blend(TABLE.iloc[rows], y[rows], groups=groups)
        assert (result.error, result.error_se) == pytest.approx(
            (plain.error, plain.error_se)
        )
        assert np.allclose(result.weights, plain.weights)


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
        (EnsembleRegressor(n_members=30, holdout=0.07), 30),
        (
            EnsembleRegressor([("t", DecisionTreeRegressor()), ("r", Ridge())]),
            2,
        ),
        (EnsembleClassifier(), 10),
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
