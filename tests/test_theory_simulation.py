"""Simulated students meet the theory, and `simulate` keeps its contract."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ensemble_lit import theory

small = partial(theory.simulate, n_inputs=12, n_runs=3, random_state=0)


def test_unequal_students_meet_the_error_matrix():
    holdouts, decays, heats = [0, 0.3, 0.6], [0.05, 0.2, 1], [0.1, 0, 0.3]
    options = {"holdout": holdouts, "n_members": 3, "temperature": heats}
    found = theory.simulate(
        1.5,
        decays,
        [0, 0.3],
        n_inputs=120,
        n_runs=80,
        random_state=0,
        **options,
    )
    overlaps = theory.independent_overlaps(1.5, holdouts)
    exact = theory.error_matrix(overlaps, decays, [0, 0.3], heats)
    assert (abs(found.error_matrix - exact) < 5 * found.error_matrix_se).all()
    assert (found.error_se < 0.03 * found.error).all()


@pytest.mark.parametrize("balanced", [False, True])
def test_balanced_and_independent_subsets_meet_their_own_theory(balanced):
    setting, options = (1, 0.05, 0.2), {"holdout": 0.5, "n_members": 2}
    found = theory.simulate(
        *setting,
        balanced=balanced,
        n_inputs=80,
        n_runs=300,
        random_state=0,
        **options,
    )
    right, wrong = (
        theory.ensemble_error(*setting, balanced=kind, **options).error
        for kind in (balanced, not balanced)
    )
    assert abs(found.error - right) < 5 * found.error_se
    assert abs(found.error - wrong) > 5 * found.error_se


def test_standard_errors_match_the_scatter_of_repeats():
    repeats = [
        small(2, 0.2, 0.2, n_runs=10, random_state=i) for i in range(300)
    ]
    scatter = np.std([each.error for each in repeats], ddof=1)
    stated = np.sqrt(np.mean([each.error_se**2 for each in repeats]))
    assert abs(stated / scatter - 1) < 5 / np.sqrt(2 * len(repeats))


def test_a_sweep_shares_factorisations_and_equals_a_loop(monkeypatch):
    calls, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda a: calls.append(a) or eigh(a))
    run = partial(small, 1, n_members=2, holdout=0.3, temperature=0.1)
    decays = np.geomspace(0.01, 10, 7)
    swept = run(decays[:, None], 0.2)
    assert len(calls) == 3 * 2
    assert swept.runs.shape == (3, 7, 2, 2)
    assert_allclose(swept.error, [run(decay, 0.2).error for decay in decays])


def test_the_seed_decides():
    assert_array_equal(small(1, 1, 1).runs, small(1, 1, 1).runs)
    assert small(1, 1, 1).error != small(1, 1, 1, random_state=1).error


@pytest.mark.parametrize("balanced", [False, True])
def test_students_who_learn_nothing_have_error_one(balanced):
    run = partial(small, n_members=2, balanced=balanced)
    for found in run(0, 0, 1), run(1, np.inf, 1), run(1, 0, 1, holdout=1):
        assert_allclose(found.runs, 1)


def test_without_decay_a_student_is_least_squares():
    assert small(2, 0, 0).error < 1e-20
    found = small(0.25, 0, 0, n_runs=400)
    assert abs(found.error - 0.75) < 5 * found.error_se


@pytest.mark.parametrize(
    "size", [{"n_inputs": 10**6}, {"n_members": 10**7}, {"n_runs": 10**13}]
)
def test_a_simulation_too_large_for_memory_is_refused(size):
    with pytest.raises(MemoryError, match="Lower n_inputs"):
        theory.simulate(1, 0.05, 0.2, **size)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"load": [1, 2]}, "load must be one number"),
        ({"load": -1}, "load"),
        ({"decay": [1, 2]}, "one member and 2 values"),
        ({"noise_variance": -1}, "noise_variance"),
        ({"n_runs": 1}, "n_runs"),
        ({"n_inputs": 0}, "n_inputs"),
        ({"n_members": np.inf}, "n_members"),
        ({"holdout": 2}, "holdout"),
        ({"holdout": np.ones((5, 1), bool)}, r"masks of shape \(12, 1\)"),
        ({"holdout": [0.1], "balanced": True}, "one fraction"),
        ({"decay": 0, "holdout": 0.5, "temperature": 1}, "drifts"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(ValueError, match=message):
        small(**{"load": 1, "decay": 0.1, "noise_variance": 0.2} | changes)
