"""A column gives what its clean form gives, or a message that names it."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from ensemble_lit import EnsembleRegressor, TableEncoder

rng, N = np.random.default_rng(0), 80
GAP = np.arange(N) % 9 == 4
NUMBER = pd.Series(rng.integers(900, 4000, N).astype(float)).mask(GAP)
LEVEL = pd.Series(rng.choice(["a", "b", "c"], N), dtype=object).mask(GAP)
TRUTH = pd.Series(rng.integers(2, size=N).astype(float)).mask(GAP)
DAY = pd.Series(pd.Timestamp(2020, 1, 1) + pd.to_timedelta(NUMBER, "D"))
X = pd.DataFrame({"u": rng.normal(size=N), "v": rng.normal(size=N)})
y = 2 * X["u"] + rng.normal(0, 0.3, N)


def encoded(table):
    return TableEncoder().fit_transform(table)


def written(values, form, gap):
    return [gap if pd.isna(v) else form(v) for v in values]


FORMS = {
    "nullable integers": (NUMBER, NUMBER.astype("Int64")),
    "single precision": (NUMBER, NUMBER.astype("Float32")),
    "objects": (NUMBER, pd.Series(written(NUMBER, int, None), dtype=object)),
    "decimals": (NUMBER, written(NUMBER, Decimal, None)),
    "text": (NUMBER, written(NUMBER, str, "")),
    "money": (NUMBER, written(NUMBER, "${:,.2f}".format, "N/A")),
    "decimal commas": (
        NUMBER,
        written(NUMBER / 8, lambda v: f"{v}".replace(".", ","), "?"),
    ),
    "stray words": (NUMBER, written(NUMBER, str, "unknown")),
    "infinities": (NUMBER, NUMBER.fillna(np.inf)),
    "other units": (NUMBER, 1e-40 * NUMBER),
    "durations": (NUMBER, pd.to_timedelta(NUMBER, "s")),
    "categories": (LEVEL, LEVEL.astype("category")),
    "strings": (LEVEL, LEVEL.astype("string")),
    "padded text": (LEVEL, written(LEVEL, " {} ".format, "")),
    "bytes": (LEVEL, written(LEVEL, str.encode, None)),
    "coded levels": (
        LEVEL,
        LEVEL.map({"a": 1, "b": 2, "c": 3}).astype("category"),
    ),
    "nullable booleans": (TRUTH, TRUTH.astype("boolean")),
    "booleans as text": (TRUTH, written(TRUTH, lambda v: str(bool(v)), "NA")),
    "zoned dates": (DAY, DAY.dt.tz_localize("UTC")),
    "date objects": (DAY, written(DAY, pd.Timestamp.date, None)),
    "ISO dates": (DAY, DAY.dt.strftime("%Y-%m-%d")),
    "day-first dates": (DAY, DAY.dt.strftime("%d.%m.%Y")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_column_encodes_as_its_clean_form(form):
    clean, raw = (encoded(X.assign(c=column)) for column in FORMS[form])
    assert clean.shape[1] > X.shape[1] + 1
    assert_allclose(raw, clean, atol=1e-5)


@pytest.mark.parametrize(
    "columns",
    [
        {"same": 3.3},
        {"same": "text"},
        {"empty": np.nan},
        {"empty": None},
        {"code": [f"K{i:03}" for i in range(N)]},
        {"patient_id": rng.permutation(N) + 100},
        {"Unnamed: 0": np.arange(N)},
    ],
    ids=lambda columns: str(*columns),
)
def test_a_column_that_says_nothing_is_dropped(columns):
    assert_allclose(encoded(X.assign(**columns)), encoded(X))


def test_every_container_gives_the_same_model():
    table = X.assign(n=NUMBER, level=LEVEL, truth=TRUTH, day=DAY)
    polars = pl.DataFrame(
        {
            **{name: X[name].to_numpy() for name in X},
            "n": written(NUMBER, int, None),
            "level": pl.Series(written(LEVEL, str, None), dtype=pl.Categorical),
            "truth": written(TRUTH, bool, None),
            "day": written(DAY, pd.Timestamp.date, None),
        }
    )
    model = EnsembleRegressor(n_members=4, random_state=0)
    expected = model.fit(table, y).predict(table)
    for other in polars, table.to_numpy(), table.set_axis(N * ["same"]):
        assert_allclose(model.fit(other, y.values).predict(other), expected)


def test_a_sparse_matrix_encodes_as_its_array():
    dense = X.to_numpy().clip(0)
    assert_allclose(encoded(csr_array(dense)), encoded(dense))


def test_a_row_encodes_alone_as_it_does_in_its_table():
    table = X.assign(**{name: raw for name, (_, raw) in FORMS.items()})
    encoder = TableEncoder().fit(table)
    whole = encoder.transform(table)
    assert whole.shape[1] == len(encoder.get_feature_names_out())
    for i in 0, 4:
        assert_allclose(encoder.transform(table[i : i + 1]), whole[[i]])


def test_a_new_level_is_none_of_the_old_ones():
    encoder = TableEncoder().fit(LEVEL.to_frame("level"))
    known = encoder.transform(LEVEL.to_frame("level"))
    new = encoder.transform(pd.DataFrame({"level": ["z"]}))
    assert_allclose(new[0], known.min(0))


def test_levels_survive_a_change_of_type():
    encoder = TableEncoder().fit(
        pd.DataFrame({"ward": 5 * ["1", "2", "A", "B"]})
    )
    text, numbers = (
        pd.DataFrame({"ward": v}) for v in (["1", "2"], [1.0, 2.0])
    )
    assert_allclose(encoder.transform(numbers), encoder.transform(text))


def test_a_stranger_among_two_levels_is_a_gap():
    encoder = TableEncoder().fit(pd.DataFrame({"sex": list("FMMM")}))
    found = encoder.transform(pd.DataFrame({"sex": ["M", None, "X"]}))
    assert_allclose(found, found[[0, 0, 0]])


def test_words_among_numbers_stay_distinct():
    table = pd.DataFrame({"dose": [*5 * ["low", "high"], "1", "2", "<3"]})
    assert len(np.unique(encoded(table), axis=0)) == 5


def test_a_wild_cell_spoils_no_other_row():
    wild = X.copy()
    wild.loc[0, "u"] = 1e300
    assert_allclose(encoded(wild)[1:], encoded(X)[1:], atol=0.1)
    model = EnsembleRegressor(n_members=4, random_state=0).fit(X, y)
    assert abs(model.predict(wild[:1])) < 5 * abs(y).max()


def test_a_date_past_the_range_of_pandas_is_only_a_wild_value():
    days = [date(9999, 12, 31), *DAY.dropna().dt.date]
    assert abs(encoded(pd.DataFrame({"until": days}))).max() < 8


@pytest.mark.parametrize(
    ("cells", "error"),
    [(N * [[1, 2]], TypeError), (1j * np.arange(N), ValueError)],
)
def test_an_unusable_column_is_named(cells, error):
    with pytest.raises(error, match="'odd'"):
        EnsembleRegressor().fit(X.assign(odd=cells), y)


def test_a_column_that_changes_its_sort_is_named():
    with pytest.raises(ValueError, match="'u' held numbers"):
        TableEncoder().fit(X).transform(X.assign(u="red"))
