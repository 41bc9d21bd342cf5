"""The labelling loop, as the benchmark `queries` runs it.

`query` and `error_on` were tuned on every other data set. The remaining sets
played no part in their design.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import is_classifier

from benchmarks.datasets import CLASS_NAMES, NAMES, load
from ensemble_lit import EnsembleClassifier, EnsembleRegressor

STRATEGIES = ["ambiguity", "cover"]
TUNING = {"numbers": NAMES[::2], "classes": CLASS_NAMES[::2]}
OTHERS = {"numbers": NAMES[1::2], "classes": CLASS_NAMES[1::2]}


class Round(NamedTuple):
    """A model's error on the test rows, and what it said of itself."""

    error: float
    mistakes: float  # the share of test rows put in the wrong class
    error_: float
    error_on: float
    low: float
    high: float


def choose(rule, model, X, y, rows, n) -> np.ndarray:
    """The rows are in random order, so random choice takes the next ones."""
    if rule == "random":
        return np.arange(len(rows), len(rows) + n)
    if rule in STRATEGIES:
        return model.query(X, X[rows], n, strategy=rule)
    from benchmarks import activeml

    return activeml.choose(rule, model, X, rows, y[rows], n)


def learn(model, X, y, rule, sizes):
    """Grow the first `sizes[0]` labels to each later size, refitting `model`.

    Yields the labelled rows after each of those fits.
    """
    rows = np.arange(sizes[0])
    model.fit(X[rows], y[rows])
    for size in sizes[1:]:
        rows = np.r_[rows, choose(rule, model, X, y, rows, size - len(rows))]
        model.fit(X[rows], y[rows])
        yield rows


def score(model, X, y) -> tuple[float, float]:
    """The squared error or Brier score, and the share of wrong classes."""
    if not is_classifier(model):
        return np.mean((model.predict(X) - y) ** 2), np.nan
    P, Y = model.predict_proba(X), y[:, None] == model.classes_
    brier = ((P - Y) ** 2).sum(1) + ~Y.any(1)  # a class may be still unseen
    return brier.mean(), np.mean(model.classes_[P.argmax(1)] != y)


def real_run(name, rule, seed, sizes=None, member=None) -> list[Round]:
    """From 30 labels to 100, or to half of a small pool, in batches of ten."""
    X, y = load(name)
    order = np.random.default_rng(seed).permutation(len(y))
    pool, test = np.split(order, [2 * len(y) // 3])
    sizes = sizes or range(30, np.clip(len(pool) // 2, 50, 100) + 1, 10)
    ensemble = EnsembleRegressor if name in NAMES else EnsembleClassifier
    model = ensemble(member, random_state=seed)
    return [
        Round(
            *score(model, X[test], y[test]),
            model.error_,
            *model.error_on(X[np.delete(pool, rows)]),
        )
        for rows in learn(model, X[pool], y[pool], rule, sizes)
    ]


@cache
def real_runs(name: str, rule: str, seeds: range, sizes=None) -> Round:
    """The default model's rounds, with each field as (runs, rounds)."""
    runs = Parallel(-1)(delayed(real_run)(name, rule, s, sizes) for s in seeds)
    return Round(*np.moveaxis(np.array(runs), 2, 0))
