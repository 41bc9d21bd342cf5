"""The default model on raw tables, against AutoGluon and a random forest.

Everything runs on one thread, and times are CPU times. AutoGluon needs about
two hours, so its trials are kept in `KEPT` and reused. Delete that file on
another machine, or after an upgrade.
"""

import json
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from benchmarks import tables
from benchmarks.timing import print_table
from benchmarks.trial import trial
from ensemble_lit import EnsembleClassifier, EnsembleRegressor

HOME = Path(__file__).parents[1] / ".venv" / "autogluon"
KEPT = HOME / "trials.jsonl"
TASKS = {"regression": tables.REPORTED, "classes": tables.REPORTED_CLASSES}
SMALL = [name for names in TASKS.values() for name in names]
LARGE = [*tables.LARGE, *tables.LARGE_CLASSES]


def predictor(model, classify):
    if not classify:
        return model.predict
    return lambda X: pd.DataFrame(
        model.predict_proba(X), columns=model.classes_
    )


def ours(X, y, classify):
    kind = EnsembleClassifier if classify else EnsembleRegressor
    model = kind(random_state=0).fit(X, y)
    return predictor(model, classify), model.error_


def forest(X, y, classify):
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    text = make_column_selector(dtype_exclude="number")
    kind = RandomForestClassifier if classify else RandomForestRegressor
    model = make_pipeline(
        make_column_transformer((one_hot, text), remainder="passthrough"),
        kind(random_state=0),
    )
    return predictor(model.fit(X, y), classify), None


def trials(fit, names, seeds, rows=400) -> pd.DataFrame:
    found = [trial(fit, name, seed, rows) for name in names for seed in seeds]
    return pd.DataFrame(found).set_index(["name", "seed"])


def autogluon(folds, names, seeds, rows=400) -> pd.DataFrame:
    """Its trials, of which only those that are not yet kept are run."""

    def kept():
        found = map(json.loads, KEPT.read_text().splitlines())
        return {(t["folds"], t["name"], t["seed"], t["rows"]): t for t in found}

    KEPT.touch()
    wanted = [(folds, name, seed, rows) for name in names for seed in seeds]
    if missing := sorted(set(wanted) - kept().keys()):
        with KEPT.open("a") as file:
            subprocess.run(
                [HOME / "bin" / "python", "-m", "benchmarks.gluon"],
                input="\n".join(map(json.dumps, missing)).encode(),
                stdout=file,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
                check=True,
            )
    found = kept()
    return pd.DataFrame(map(found.get, wanted)).set_index(["name", "seed"])


def ratio(own, peer, what) -> pd.Series:
    """For each table, our mean over the peer's, on the splits that it ran."""
    both = own.loc[peer.index, what], peer[what]
    own_mean, peer_mean = (each.groupby("name").mean() for each in both)
    return own_mean / peer_mean


def described(ratios: pd.Series) -> list:
    worst = f"{ratios.max():.2f} ({ratios.idxmax()})"
    below = f"{(ratios < 1).sum()} of {len(ratios)}"
    return [float(gmean(ratios)), float(ratios.median()), worst, below]


def gaps(found: pd.DataFrame) -> list[str]:
    means = found.astype(float).groupby("name").mean()
    gap = means["estimate"] / means["error"] - 1
    return [f"{gap.median():+.1%}", f"{gap.abs().median():.1%}"]


def small(own):
    plain, bagged = autogluon(0, SMALL, range(2)), autogluon(8, SMALL, [1])
    trees = trials(forest, SMALL, range(1, 11))
    comparisons = [
        ("error ÷ AutoGluon's plain fit", plain, "error"),
        ("error ÷ its bagged fit", bagged, "error"),
        ("error ÷ a random forest's", trees, "error"),
        ("time to fit ÷ the plain fit's", plain, "fit"),
        ("time to fit ÷ the bagged fit's", bagged, "fit"),
        ("time to predict one row ÷ the plain fit's", plain, "one"),
        ("time to predict 100,000 rows ÷ the plain fit's", plain, "many"),
    ]
    for task, names in TASKS.items():
        print_table(
            [task, "geometric mean", "median", "worst", "below 1"],
            (
                [title, *described(ratio(own, peer, what)[list(names)])]
                for title, peer, what in comparisons
            ),
        )
    numbers, classes = (list(names) for names in TASKS.values())
    print_table(
        ["own estimate", "median gap", "median size of gap", "fit (s)"],
        (
            [title, *gaps(found), float(gmean(found["fit"]))]
            for title, found in [
                ("`error_`, regression", own.loc[numbers]),
                ("`error_`, classes", own.loc[classes]),
                ("AutoGluon's plain fit, regression", plain.loc[numbers]),
                ("its bagged fit, regression", bagged.loc[numbers]),
            ]
        ),
    )


def large(own):
    peer = autogluon(0, LARGE, [1], 10_000)
    times = (each["fit"].droplevel("seed") for each in (own, peer))
    table = pd.concat([ratio(own, peer, "error"), *times], axis=1)
    table["speed-up"] = 1 / ratio(own, peer, "fit")
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    print_table(
        ["10,000 rows", "error ÷ plain", "fit (s)", "plain (s)", "speed-up"],
        table.itertuples(),
    )


def main():
    warnings.filterwarnings("ignore", ".* rows repeat")
    with threadpool_limits(1):
        small(trials(ours, SMALL, range(25)))
        large(trials(ours, LARGE, [1], 10_000))


if __name__ == "__main__":
    main()
