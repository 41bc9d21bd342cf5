"""`query` against random choice: the error it leads to, and what it costs.

The "cover" rule was developed on every other set in `datasets.NAMES`. The rest
played no part in its design.
"""

from functools import partial

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import gmean
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from benchmarks.datasets import NAMES, load
from benchmarks.timing import peak_megabytes, print_table, race
from ensemble_lit import EnsembleRegressor, NetworkEnsemble
from ensemble_lit.figures.active_learning import learn_wave

STRATEGIES = ["ambiguity", "cover"]


def learn(model, X, y, X_test, y_test, strategy, sizes) -> list[float]:
    """Test errors as the first `sizes[0]` labels grow to each later size.

    The rows are in random order, so random choice takes the next ones.
    """
    rows, errors = np.arange(sizes[0]), []
    model.fit(X[rows], y[rows])
    for size in sizes[1:]:
        if strategy == "random":
            new = np.arange(len(rows), size)
        else:
            new = model.query(X, X[rows], size - len(rows), strategy=strategy)
        rows = np.concatenate([rows, new])
        model.fit(X[rows], y[rows])
        errors.append(np.mean((model.predict(X_test) - y_test) ** 2))
    return errors


def compare(model, data, sizes) -> list[list[float]]:
    """Learning curves from one start: random choice, then each strategy."""
    return [learn(model, *data, s, sizes) for s in ["random", *STRATEGIES]]


def real_run(X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """From 30 labels to 100, or to half of a small pool: (rules, rounds)."""
    order = np.random.default_rng(seed).permutation(len(y))
    pool, test = np.split(order, [2 * len(y) // 3])
    sizes = range(30, np.clip(len(pool) // 2, 50, 100) + 1, 10)
    data = X[pool], y[pool], X[test], y[test]
    return np.array(
        compare(
            EnsembleRegressor(DecisionTreeRegressor(), random_state=seed),
            data,
            sizes,
        )
    )


def ratios(errors: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Mean errors over random choice's, and as text with standard errors."""
    random, others = errors[:, :1], errors[:, 1:]
    ratio = others.mean(0) / random.mean()
    scatter = (others - ratio * random).std(0, ddof=1) / random.mean()
    se = scatter / len(errors) ** 0.5
    return ratio, [f"{r:.2f} ± {s:.2f}" for r, s in zip(ratio, se, strict=True)]


def real_errors(name: str, n_runs: int) -> np.ndarray:
    """One set's learning curves: (runs, rules, rounds)."""
    run = delayed(partial(real_run, *load(name)))
    return np.array(Parallel(-1)(map(run, range(n_runs))))


def set_row(name: str, curves: np.ndarray) -> list[str]:
    return [name, *ratios(curves.mean(2))[1], *ratios(curves[..., -1])[1]]


def summary_row(title: str, names: list[str], curves: dict) -> list[str]:
    """Each strategy's geometric mean over the sets, and its worst set."""
    found = np.array([ratios(curves[name].mean(2))[0] for name in names])
    return [
        title,
        *(
            f"{gmean(c):.2f} (at most {c.max():.2f}, {names[c.argmax()]})"
            for c in found.T
        ),
    ]


def wave_run(model, seed: int) -> list[float]:
    """One jump on [-2, 2], from one label to 40: the last errors."""
    X = np.random.default_rng(seed).uniform(-2, 2, (800, 1))
    grid = np.linspace(-2, 2, 4000)[:, None]
    data = X, np.sign(X[:, 0]), grid, np.sign(grid[:, 0])
    model.set_params(random_state=seed)
    return [curve[-1] for curve in compare(model, data, range(1, 41))]


def wave_rows(n_runs: int):
    kv = [
        learn_wave(rule, n_runs, 300, np.random.default_rng(0)).errors[:, 39]
        for rule in ["passive", *STRATEGIES]
    ]
    yield "KV's networks, 300 steps", *ratios(np.transpose(kv))[1]
    for name, model in [
        ("trees", EnsembleRegressor(DecisionTreeRegressor())),
        ("five default networks", NetworkEnsemble(n_members=5)),
    ]:
        runs = Parallel(-1)(delayed(wave_run)(model, s) for s in range(n_runs))
        yield name, *ratios(np.array(runs))[1]


def cost_rows(n_pool: int):
    X, y = make_friedman1(n_pool, noise=1, random_state=0)
    for n_labels, n in (100, 10), (100, n_pool // 10), (n_pool // 50, 10):
        model = EnsembleRegressor(DecisionTreeRegressor(), random_state=0)
        model.fit(X[:n_labels], y[:n_labels])
        calls = [
            partial(model.query, X, X[:n_labels], n, strategy=strategy)
            for strategy in STRATEGIES
        ]
        seconds = race(partial(model.predict, X), *calls)
        yield f"{n_labels:,}", f"{n:,}", *seconds, *map(peak_megabytes, calls)


def accuracy(n_runs: int = 20) -> None:
    """Errors as a share of random choice's. Nothing here is timed."""
    curves = {name: real_errors(name, n_runs) for name in NAMES}
    header = ["set: error ÷ random's"]
    for when in "all rounds", "last round":
        header += [f"{strategy}, {when}" for strategy in STRATEGIES]
    print_table(header, (set_row(*each) for each in curves.items()))
    halves = ("development sets", NAMES[::2]), ("other sets", NAMES[1::2])
    print_table(
        ["error ÷ random's", *STRATEGIES],
        (summary_row(*half, curves) for half in halves),
    )
    header = ["square wave, 40 labels: error ÷ random's", *STRATEGIES]
    print_table(header, wave_rows(n_runs))


def cost(n_pool: int = 1_000_000) -> None:
    """Time and memory, beside one prediction for the whole pool."""
    header = [f"labelled rows (pool of {n_pool:,})", "picks", "`predict` (s)"]
    header += [f"{s} ({unit})" for unit in ("s", "MB") for s in STRATEGIES]
    print_table(header, cost_rows(n_pool))


def main() -> None:
    accuracy()
    cost()


if __name__ == "__main__":
    main()
