"""Fit one model on one split of a raw table, and measure it."""

import time

import numpy as np

from benchmarks.tables import has_classes, split


def _seconds(work, *arguments):
    """The result of `work`, and the CPU time that it took."""
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def trial(fit, name: str, seed: int, rows: int) -> dict:
    """`fit(X, y, classify)` gives a predictor and its own estimate of error.

    For classes, the predictor gives a frame with a column for each class.
    """
    X, y, X_test, y_test = split(name, seed, rows)
    classify = has_classes(name)
    (predict, estimate), fit_time = _seconds(fit, X, y, classify)
    predicted = predict(X_test)
    if classify:
        predicted = predicted.reindex(columns=np.union1d(y, y_test)).fillna(0)
        truth = y_test.to_numpy()[:, None] == predicted.columns.to_numpy()
    else:
        truth = y_test.to_numpy()
    result = {
        "name": name,
        "seed": seed,
        "rows": rows,
        "error": np.square(np.asarray(predicted) - truth).sum() / len(y_test),
        "estimate": estimate,
        "fit": fit_time,
    }
    if seed == 0:
        many = X_test.sample(100_000, replace=True, random_state=0)
        result["many"] = _seconds(predict, many.reset_index(drop=True))[1]
        result["one"] = min(_seconds(predict, X_test[:1])[1] for _ in range(5))
    return result
