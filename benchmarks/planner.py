"""`plan_ridge`'s forecasts against ensembles really trained, on real data.

Each set is standardised and cut into ten folds. A plan sees nine of them, and
the ensembles train on those nine and are scored on the tenth. Forecasts and
scores are averaged over the folds. The penalties are 0.001, 0.03 and 1 times
the set's best, and the hold-outs run from 0.1 to 0.6.
"""

from itertools import product

import numpy as np
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from benchmarks.datasets import NAMES, load
from benchmarks.timing import print_table
from ensemble_lit import RidgeEnsemble, plan_ridge

SHARES = np.array([1e-3, 3e-2, 1])
HOLDOUTS, SIZES = np.array([0.1, 0.2, 0.4, 0.6]), np.array([1, 5, 10, 50])


def score(model: RidgeEnsemble, X, y, train, test) -> np.ndarray:
    """The test error of the members' plain mean, for each alpha."""
    members = model.fit(X[train], y[train]).predict_members(X[test])
    means = members.reshape(len(test), -1, model.n_members).mean(2)
    return np.square(means - y[test, None]).mean(0)


def compare(X, y) -> tuple[np.ndarray, np.ndarray]:
    """Forecast ÷ truth by size, hold-out and alpha; and what "auto" gains."""
    alphas = SHARES * plan_ridge(X, y).best_alpha
    forecast, truth = np.zeros((2, len(SIZES), len(HOLDOUTS), len(alphas)))
    chosen = np.zeros(2)
    folds = KFold(10, shuffle=True, random_state=0).split(X)
    for seed, (train, test) in enumerate(folds):
        plan, fold = plan_ridge(X[train], y[train]), (X, y, train, test)
        forecast += plan.error(alphas, HOLDOUTS[:, None], SIZES[:, None, None])
        for (i, size), (j, c) in product(enumerate(SIZES), enumerate(HOLDOUTS)):
            model = RidgeEnsemble(
                alphas=alphas, n_members=size, holdout=c, weights="uniform"
            )
            truth[i, j] += score(model.set_params(random_state=seed), *fold)
        for i, holdout in enumerate(["auto", 0.2]):
            model = RidgeEnsemble(alphas[0], holdout=holdout, random_state=seed)
            chosen[i] += score(model, *fold)[0]
    return forecast / truth, chosen[0] / chosen[1]


def summary(ratios: np.ndarray, gains) -> list[float]:
    """For `ratios` with sizes first: the columns of the table."""
    alone, several = abs(ratios[0] - 1), ratios[1:]
    misses = abs(several - 1)
    return [
        *(np.median(several), several.min(), several.max()),
        *(100 * np.median(misses), 100 * (misses < 0.1).mean()),
        100 * np.median(alone),
        np.exp(np.log(gains).mean()),
    ]


def rows(names):
    results = []
    for name in names:
        X, y = load(name)
        results.append(compare(StandardScaler().fit_transform(X), y))
        yield name, "{} × {}".format(*X.shape), *summary(*results[-1])
    ratios, gains = zip(*results, strict=True)
    yield "all", "", *summary(np.stack(ratios, axis=1), gains)


def main(names=NAMES) -> None:
    header = ["set", "shape", "forecast ÷ truth, K ≥ 5: median", "least"]
    header += ["most", "median miss (%)", "within 10% (%)"]
    header += ["K = 1: median miss (%)", 'error at "auto" ÷ at 0.2']
    print_table(header, rows(names))


if __name__ == "__main__":
    main()
