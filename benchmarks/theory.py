"""Time the theory in array square roots, and `simulate` against its floor."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import Ridge

from benchmarks.timing import print_table, race
from ensemble_lit import theory

Work = Callable[[], object]


def formulas(n: int) -> dict[str, Work]:
    """Each function on `n` settings, with every parameter an array."""
    rng = np.random.default_rng(0)
    load, decay, noise, heat = (
        10 ** rng.uniform(*powers, n)
        for powers in [(-1, 1), (-3, 1), (-2, 0), (-3, 0)]
    )
    given, sizes = (load, decay, noise), rng.integers(2, 100, n).astype(float)
    finite = {"n_members": sizes, "temperature": heat}
    error = partial(theory.ensemble_error, *given, holdout=rng.random(n))
    student = partial(theory.optimal_student, load, noise)
    holdout = partial(theory.optimal_holdout, *given)
    return {
        "response": partial(theory.response, load, decay),
        "student_error": partial(theory.student_error, *given, heat),
        "optimal_student, T = 0": student,
        "optimal_student, T > 0": partial(student, heat),
        "ensemble_error": partial(error, **finite),
        "ensemble_error, balanced": partial(error, balanced=True, **finite),
        "optimal_holdout, K = inf": partial(holdout, n_members=np.inf),
        "optimal_holdout, finite K": partial(holdout, **finite),
    }


def matrices(n: int, size: int = 10) -> dict[str, Work]:
    """Each function of matrices, on a stack with `n` entries in all."""
    rng, shape = np.random.default_rng(0), (n // size**2, size)
    holdouts, decays = (
        rng.uniform(0, 0.5, shape),
        10 ** -rng.uniform(0, 3, shape),
    )
    overlaps = partial(theory.independent_overlaps, 1, holdouts)
    matrix = partial(theory.error_matrix, overlaps(), decays, 0.2, 0.1)
    return {
        "independent_overlaps": overlaps,
        "error_matrix": matrix,
        "decompose_matrix": partial(theory.decompose_matrix, matrix()),
        "best_weights": partial(theory.best_weights, matrix()),
    }


def in_roots(cases: dict[str, Work], n: int, budget: float) -> Iterator[list]:
    values = np.random.default_rng(0).random(n)
    for name, work in cases.items():
        ours, root = race(work, partial(np.sqrt, values), budget=budget)
        yield [name, 1e3 * ours, ours / root]


def simulation_row(n: int, n_decays: int, budget: float) -> list[object]:
    """Two runs of five students, against refitting and the bare `eigh`s."""
    rng, decays = np.random.default_rng(0), np.geomspace(0.01, 1, n_decays)
    z = rng.normal(size=(10, round(0.8 * n), n)) / np.sqrt(n)
    y, grams = z.sum(axis=2), z.mT @ z
    options = {"holdout": 0.2, "n_members": 5, "n_inputs": n, "n_runs": 2}
    ours, refit, floor = race(
        partial(theory.simulate, 1, decays[:, None], 0.2, **options),
        lambda: [
            Ridge(decay, fit_intercept=False).fit(*data)
            for data in zip(z, y, strict=True)
            for decay in decays
        ],
        partial(np.linalg.eigh, grams),
        budget=budget,
    )
    return [n, n_decays, 1e3 * ours, refit / ours, ours / floor]


def main(
    n: int = 10**6, dimensions: tuple[int, ...] = (200, 600), budget: float = 1
) -> None:
    columns = ["ms", "square roots"]
    print_table([f"{n:,} settings", *columns], in_roots(formulas(n), n, budget))
    print_table(
        [f"{n:,} entries of 10 × 10 matrices", *columns],
        in_roots(matrices(n), n, budget),
    )
    print_table(
        ["simulate: N", "decays", "ms", "speed-up on Ridge", "cost in eigh"],
        (
            simulation_row(size, n_decays, budget)
            for size in dimensions
            for n_decays in (1, 30)
        ),
    )


if __name__ == "__main__":
    main()
