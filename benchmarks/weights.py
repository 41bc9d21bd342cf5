"""`optimal_weights` against SLSQP on KV 14: time, and how well KV 12 holds.

Both start from the same errors and predictions. SLSQP gets exact gradients and
its default tolerance.
"""

from functools import partial

import numpy as np
from scipy.optimize import minimize

from benchmarks.timing import print_table, race
from ensemble_lit import decompose, optimal_weights


def slsqp(errors: np.ndarray, table: np.ndarray) -> np.ndarray:
    """KV 14 handed to SciPy's general constrained optimiser."""
    centred = table - table.mean(1, keepdims=True)
    C = centred.T @ centred / len(table)
    linear, ones = errors - C.diagonal(), np.ones(len(C))
    return minimize(
        lambda w: (w @ C @ w + linear @ w, 2 * C @ w + linear),
        ones / len(C),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * len(C),
        constraints={
            "type": "eq",
            "fun": lambda w: w.sum() - 1,
            "jac": lambda w: ones,
        },
        options={"maxiter": 1000},
    ).x


def problems(n_members: int):
    """Named pairs of members' errors and predictions, where the truth is 0."""
    rng = np.random.default_rng(0)
    own = rng.normal(size=(4 * n_members, n_members))
    own *= rng.uniform(0.8, 1.2, n_members)
    shared = rng.normal(size=(len(own), 10)) @ rng.random((10, n_members))
    luck = rng.uniform(0.9, 1.1, n_members)
    twins = (shared + own)[:, np.arange(n_members) // 2]
    for name, table, factor in [
        ("correlated", shared + own, 1),
        ("correlated, estimated errors", shared + own, luck),
        ("independent", own, 1),
        ("twins, estimated errors", twins, luck),
    ]:
        yield name, factor * (table**2).mean(0), table


def gap(errors: np.ndarray, table: np.ndarray, weights: np.ndarray) -> float:
    """The violation of KV 12, as a share of the members' mean error."""
    weights = weights.clip(0) / weights.clip(0).sum()
    parts = decompose(table, np.zeros(len(table)), weights=weights)
    net = errors - parts.member_ambiguities
    return float((net @ weights - net.min()) / errors.mean())


def rows(n_members: int):
    for name, *problem in problems(n_members):
        rivals = [partial(f, *problem) for f in (optimal_weights, slsqp)]
        ours, theirs = race(*rivals)
        answers = [rival() for rival in rivals]
        used = np.count_nonzero(answers[0])
        gaps = [gap(*problem, weights) for weights in answers]
        yield name, used, ours, theirs, theirs / ours, *gaps


def main(n_members: int = 500) -> None:
    header = [f"{n_members} members", "in use", "ours (s)", "SLSQP (s)"]
    header += ["speed-up", "our KV 12 gap", "SLSQP's gap"]
    print_table(header, rows(n_members))


if __name__ == "__main__":
    main()
