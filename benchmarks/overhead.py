"""What the ensemble adds to its members, and what it saves on validation."""

import subprocess
import sys
import time
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import BaggingRegressor
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import _safe_indexing

from benchmarks.datasets import synthetic
from benchmarks.learners import KINDS
from benchmarks.timing import print_table, race
from ensemble_lit import EnsembleRegressor, holdout_masks

CASES = [
    ("tree", 400, "array"),
    ("tree", 400, "pandas"),
    ("tree", 10_000, "array"),
    ("tree", 10_000, "sparse"),
    ("ridge", 400, "array"),
    ("ridge", 100_000, "pandas"),
    ("neighbours", 3000, "array"),
]
IMPORT = """import time, sklearn
start = time.perf_counter()
import ensemble_lit
print(time.perf_counter() - start)"""


def by_hand(learner, X, y, masks):
    """The members' own fits and held-out predictions, and nothing else."""
    for held in masks.T:
        train, test = np.flatnonzero(~held), np.flatnonzero(held)
        member = clone(learner).fit(_safe_indexing(X, train), y[train])
        member.predict(_safe_indexing(X, test))


def validated_bagging(learner, X, y):
    model = BaggingRegressor(learner, max_samples=0.8, bootstrap=False)
    cross_val_score(model, X, y, cv=5)
    model.fit(X, y)


def fit_row(kind, n, container):
    learner, (X, y) = KINDS[kind], synthetic(n, 20, container)
    ours, floor, peer = race(
        lambda: EnsembleRegressor(learner).fit(X, y).error_,
        partial(by_hand, learner, X, y, holdout_masks(n, 10, 0.2)),
        partial(validated_bagging, learner, X, y),
    )
    return f"{kind}, {n:,} × 20 {container}", ours, ours / floor, peer / ours


def cores_row(name, member, n):
    X, y = synthetic(n, 20)
    one, every = race(
        *(
            partial(EnsembleRegressor(member, n_jobs=j).fit, X, y)
            for j in (1, -1)
        )
    )
    return f"{name}, {n:,} × 20", one, every, one / every


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def start_up_rows():
    added = np.median([float(python("-c", IMPORT)) for _ in range(9)])
    yield "`import ensemble_lit`, after `import sklearn`", float(added)
    with TemporaryDirectory() as out:
        command = partial(python, "-m", "ensemble_lit", "--out", out)
        for profile in "--quick", "--full":
            start = time.perf_counter()
            command(profile)
            yield (
                f"`python -m ensemble_lit {profile}`",
                time.perf_counter() - start,
            )


def main():
    print_table(
        [
            "ten members",
            "fit (s)",
            "÷ members alone",
            "validated bagging ÷ fit",
        ],
        (fit_row(*case) for case in CASES),
    )
    print_table(
        ["ten members", "n_jobs=1 (s)", "n_jobs=-1 (s)", "speed-up"],
        [
            *(
                cores_row("tree", DecisionTreeRegressor(), n)
                for n in (400, 10_000)
            ),
            *(cores_row("default", None, n) for n in (400, 2000)),
        ],
    )
    print_table(["start-up", "seconds"], start_up_rows())


if __name__ == "__main__":
    main()
