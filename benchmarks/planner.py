"""`plan_ridge`'s forecasts against ensembles really trained, on real data.

Each set is standardised and cut into ten folds. A plan sees nine of them, and
the ensembles train on those nine and are scored on the tenth. Forecasts and
scores are averaged over the folds. The penalties are 0.001, 0.03 and 1 times
the set's best, and the hold-outs run from 0.1 to 0.6. Gaps are for
ensembles of five or more members, except in the column that says otherwise.
"""

from itertools import product

import numpy as np
from scipy.stats import gmean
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


def row(title: str, results: list) -> list[str]:
    """One line of the table, from `compare` on one set or on several."""
    ratios, gains = zip(*results, strict=True)
    alone, several = np.split(np.stack(ratios, axis=1), [1])
    return [
        title,
        f"{np.median(abs(several - 1)):.1%}",
        f"{several.min():.2f} to {several.max():.2f}",
        f"{np.mean(abs(several - 1) < 0.1):.0%}",
        f"{np.median(abs(alone - 1)):.1%}",
        f"{gmean(gains):.2f}",
    ]


def rows(names, n_worst: int = 4):
    """All the sets together, those with the worst forecasts, and the rest."""
    results = {}
    for name in names:
        X, y = load(name)
        title = "{}, {} × {}".format(name, *X.shape)
        results[title] = compare(StandardScaler().fit_transform(X), y)
    ranked = sorted(results, key=lambda t: -abs(results[t][0][1:] - 1).max())
    yield row(f"all {len(results)}", [*results.values()])
    for title in ranked[:n_worst]:
        yield row(title, [results[title]])
    if rest := [results[title] for title in ranked[n_worst:]]:
        yield row(f"the other {len(rest)}", rest)


def main(names=NAMES) -> None:
    header = ["set", "median gap", "forecast ÷ truth, range", "within 10%"]
    header += ["median gap, one member", "auto ÷ 0.2"]
    print_table(header, rows(names))


if __name__ == "__main__":
    main()
