"""`query` against random choice and scikit-activeml; `error_on` after it."""

from functools import cache, partial

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import gmean
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from benchmarks.labelling import (
    OTHERS,
    STRATEGIES,
    TUNING,
    learn,
    real_runs,
    score,
)
from benchmarks.timing import peak_megabytes, print_table, race
from ensemble_lit import EnsembleRegressor, NetworkEnsemble
from ensemble_lit.figures.active_learning import learn_wave

SEEDS, TUNING_SEEDS = range(5), range(100, 102)


def ratios(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (runs, rules): mean errors over the first rule's, and their s.e."""
    random, others = errors[:, :1], errors[:, 1:]
    ratio = others.mean(0) / random.mean()
    scatter = (others - ratio * random).std(0, ddof=1) / random.mean()
    return ratio, scatter / len(errors) ** 0.5


def as_text(ratio: np.ndarray, se: np.ndarray) -> list[str]:
    return [f"{r:.2f} ± {s:.2f}" for r, s in zip(ratio, se, strict=True)]


def against_random(names, rules, *settings, field="error") -> np.ndarray:
    """Errors over random choice's, then their s.e.: (2, sets, rules)."""

    def errors(name):
        runs = (real_runs(name, r, *settings) for r in ["random", *rules])
        return np.transpose([getattr(run, field).mean(1) for run in runs])

    return np.stack([ratios(errors(name)) for name in names], axis=1)


def over_sets(ratio: np.ndarray, se: np.ndarray) -> list[str]:
    """The geometric mean, with the standard error from the runs."""
    mean = gmean(ratio)
    return as_text(mean, mean * np.linalg.norm(se / ratio, axis=0) / len(se))


@cache
def best_rival(task: str) -> str:
    """scikit-activeml's best rule on the tuning sets, in one batch of 30."""
    from benchmarks.activeml import FOR_CLASSES, FOR_NUMBERS

    rules = list(FOR_NUMBERS if task == "numbers" else FOR_CLASSES)
    found = against_random(TUNING[task], rules, TUNING_SEEDS, (30, 60))
    rows = zip(rules, over_sets(*found), strict=True)
    print_table([f"tuning sets, {task}", "error ÷ random's"], rows)
    return rules[gmean(found[0]).argmin()]


def choice_rows(task: str, rules: list[str]):
    ratio, se = against_random(OTHERS[task], rules, SEEDS)
    for name, *found in zip(OTHERS[task], ratio, se, strict=True):
        run = real_runs(name, "cover", SEEDS)
        estimates = (
            np.mean([run.error_, run.error_on], (1, 2)) / run.error.mean()
        )
        yield name, *as_text(*found), *(f"{each:.2f}" for each in estimates)
    yield "geometric mean", *over_sets(ratio, se), "", ""
    if task == "classes":
        wrong = against_random(OTHERS[task], rules, SEEDS, field="mistakes")
        yield "the same, of wrong classes", *over_sets(*wrong), "", ""


def estimate_row(task: str, rule: str) -> list[str]:
    """Each estimate over the test error: typically, and how far off by set."""
    sets = [real_runs(name, rule, SEEDS) for name in OTHERS[task]]
    row = [f"{task}, {rule}"]
    for field in "error_", "error_on":
        ratio = np.array(
            [getattr(s, field).mean() / s.error.mean() for s in sets]
        )
        row += [f"{gmean(ratio):.2f} ({ratio.min():.2f} to {ratio.max():.2f})"]
        row += [f"{abs(ratio - 1).mean():.0%}"]
    single = np.mean([np.median(abs(s.error_on / s.error - 1)) for s in sets])
    held = np.mean(
        [((s.low <= s.error) & (s.error <= s.high)).mean() for s in sets]
    )
    width = gmean([np.median(s.high / s.error_on) for s in sets])
    return [*row, f"{single:.0%}", f"{held:.0%}", f"{width:.1f}"]


def wave_run(model, seed: int) -> list[float]:
    """One jump on [-2, 2], from one label to 40: each rule's last error."""
    X = np.random.default_rng(seed).uniform(-2, 2, (800, 1))
    grid, errors = np.linspace(-2, 2, 4000)[:, None], []
    model.set_params(random_state=seed)
    for rule in ["random", *STRATEGIES]:
        list(learn(model, X, np.sign(X[:, 0]), rule, range(1, 41)))
        errors.append(score(model, grid, np.sign(grid[:, 0]))[0])
    return errors


def wave_rows(n_runs: int):
    kv = [
        learn_wave(rule, n_runs, 300, np.random.default_rng(0)).errors[:, 39]
        for rule in ["passive", *STRATEGIES]
    ]
    yield "KV's networks, 300 steps", *as_text(*ratios(np.transpose(kv)))
    for name, model in [
        ("trees", EnsembleRegressor(DecisionTreeRegressor())),
        ("five default networks", NetworkEnsemble(n_members=5)),
    ]:
        runs = Parallel(-1)(delayed(wave_run)(model, s) for s in range(n_runs))
        yield name, *as_text(*ratios(np.array(runs)))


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


def accuracy() -> None:
    """The default model on the sets that were not used for tuning."""
    for task in OTHERS:
        rules = ["cover", best_rival(task)]
        header = [f"{task}: error ÷ random's", *rules]
        header += ["`error_` ÷ test error", "`error_on` ÷ test error"]
        print_table(header, choice_rows(task, rules))
    header = ["÷ test error", "`error_`", "off by", "`error_on`", "off by"]
    header += ["one fit is off by", "range holds", "high ÷ value"]
    rules = ["random", "cover"]
    print_table(header, (estimate_row(t, r) for t in OTHERS for r in rules))


def wave(n_runs: int = 8) -> None:
    header = ["square wave, 40 labels: error ÷ random's", *STRATEGIES]
    print_table(header, wave_rows(n_runs))


def cost(n_pool: int = 1_000_000) -> None:
    """Time and memory, beside one prediction for the whole pool."""
    header = [f"labelled rows (pool of {n_pool:,})", "picks", "`predict` (s)"]
    header += [f"{s} ({unit})" for unit in ("s", "MB") for s in STRATEGIES]
    print_table(header, cost_rows(n_pool))


def main() -> None:
    accuracy()
    wave()
    cost()


if __name__ == "__main__":
    main()
