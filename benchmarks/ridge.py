"""`RidgeEnsemble` and `plan_ridge` against their peers, and against the floor.

Every ensemble has 50 members that each hold out a fifth of the rows. Our times
include the error estimate; bagging computes none. A peer is timed with one job
and with a job for each core, and its better time counts.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from time import sleep

import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV

from benchmarks.datasets import load
from benchmarks.timing import peak_megabytes, print_table, race
from ensemble_lit import RidgeEnsemble, plan_ridge

MEMBERS, HOLDOUT, JOBS = 50, 0.2, (1, -1)
ALPHAS, HOLDOUTS = np.logspace(-2, 4, 7), np.array([0.1, 0.2, 0.4, 0.6])
SHAPES = [
    (500, 15),
    (50_000, 100),
    (1000, 1000),
    (1000, 5000),
    (5000, 50),
    (200_000, 20),
    (20_000, 300),
    (10_000, 500),
    (3000, 1000),
    (200, 20_000),
]


def problem(n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    """A noisy linear teacher."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, X @ rng.normal(size=p) / np.sqrt(p) + rng.normal(0, 0.5, n)


def ours(X, y, alpha: float = 1.0, holdout: float = HOLDOUT) -> float:
    model = RidgeEnsemble(
        alpha, n_members=MEMBERS, holdout=holdout, random_state=0
    )
    return model.fit(X, y).error_


def bagging(n_jobs: int) -> BaggingRegressor:
    return BaggingRegressor(
        Ridge(),
        n_estimators=MEMBERS,
        max_samples=1 - HOLDOUT,
        bootstrap=False,
        n_jobs=n_jobs,
        random_state=0,
    )


def fit_rows(shapes: list, container=np.asarray, label: str = ""):
    for n, p in shapes:
        X, y = problem(n, p)
        size, X = X.nbytes, container(X)
        fit = partial(ours, X, y)
        peers = [partial(bagging(j).fit, X, y) for j in JOBS]
        # Bagging's workers are still busy for a while after it returns.
        rivals = *peers, partial(sleep, 0.5), fit, partial(Ridge().fit, X, y)
        *by_jobs, _, own, floor = race(*rivals, budget=15)
        peer = min(by_jobs)
        memory = peak_megabytes(fit) * 1e6 / size
        name = f"{n} × {p}{label}"
        yield name, own, peer, peer / own, own / floor, memory


def plan_then_fit(X, y) -> float:
    errors = plan_ridge(X, y).error(ALPHAS[:, None], HOLDOUTS, MEMBERS)
    a, c = np.unravel_index(errors.argmin(), errors.shape)
    return ours(X, y, ALPHAS[a], HOLDOUTS[c])


def grid_search(X, y, n_jobs: int) -> None:
    grid = {"estimator__alpha": ALPHAS, "max_samples": 1 - HOLDOUTS}
    GridSearchCV(
        bagging(1), grid, scoring="neg_mean_squared_error", n_jobs=n_jobs
    ).fit(X, y)


def time_ensemble_cv(X, y, alphas, holdouts, size: int) -> float:
    """Seconds for its search, extrapolated from 20 members, and a last fit."""
    # Importing it silences every warning, so this runs in another process.
    from sklearn_ensemble_cv import ECV

    def search(fit_jobs: int, estimate_jobs: int) -> None:
        fixed = {"bootstrap": False, "n_jobs": fit_jobs}
        grids = {"alpha": list(alphas)}, {"max_samples": list(1 - holdouts)}
        _, best = ECV(
            X, y, Ridge, *grids, {}, fixed, M_max=size, n_jobs=estimate_jobs
        )
        winner = best["best_params_ensemble"] | {"n_estimators": size}
        BaggingRegressor(Ridge(**best["best_params_regr"]), **winner).fit(X, y)

    # With both stages parallel, it restarts joblib's workers at every setting.
    jobs = (1, 1), (-1, 1), (1, -1)
    times = [race(partial(search, *pair))[0] for pair in jobs]
    # Otherwise this process would wait minutes for joblib's idle workers.
    get_reusable_executor(reuse=True).shutdown()
    return min(times)


def search_rows(X, y):
    (own,) = race(partial(plan_then_fit, X, y))
    peer = min(race(*(partial(grid_search, X, y, j) for j in JOBS)))
    yield "`GridSearchCV` over bagging", own, peer, peer / own
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        job = pool.submit(time_ensemble_cv, X, y, ALPHAS, HOLDOUTS, MEMBERS)
        peer = job.result()
    yield "sklearn-ensemble-cv", own, peer, peer / own


def forecast(X, y) -> np.ndarray:
    alphas, holdouts = np.logspace(-3, 5, 50), np.linspace(0, 0.9, 40)
    return plan_ridge(X, y).error(alphas[:, None], holdouts, MEMBERS)


def plan_rows(shapes):
    for n, p in shapes:
        X, y = problem(n, p)
        own, floor = race(partial(forecast, X, y), partial(RidgeCV().fit, X, y))
        yield f"{n} × {p}", own, floor, own / floor


def main(shapes: list = SHAPES) -> None:
    versus = ["ours (s)", "peer (s)", "speed-up"]
    print_table(
        ["against bagging", *versus, "in `Ridge` fits", "memory ÷ X"],
        chain(
            fit_rows(shapes),
            fit_rows([(50_000, 100)], pd.DataFrame, ", DataFrame"),
        ),
    )
    print_table(
        ["2000 settings", "plan (s)", "`RidgeCV` (s)", "in `RidgeCV` fits"],
        plan_rows([(165, 1107), *shapes]),
    )
    print_table(
        ["7 alphas × 4 hold-outs, 165 × 1107", *versus],
        search_rows(*load("permeability")),
    )


if __name__ == "__main__":
    main()
