"""The theory against SK's equations in 120 digits, over its whole range."""

from dataclasses import astuple
from functools import partial
from itertools import product

import numpy as np
import pytest
import theory_oracle as oracle

from ensemble_lit import theory

close = partial(np.testing.assert_allclose, rtol=1e-10, atol=1e-90)
FIELDS = "load", "decay", "noise", "holdout", "size", "heat"


def draw_settings(n, seed):
    """Rows of FIELDS: the range's corners, then `n` that seek cancellation."""
    rng = np.random.default_rng(seed)

    def spread(low, high):
        return 10 ** rng.uniform(low, high, n)

    def mix(*options):
        return np.choose(rng.integers(len(options), size=n), options)

    peak = 1 + spread(-12, -1) * rng.choice([-1, 0, 1], n)
    load = mix(spread(-3, 4), spread(-3, 4), spread(-1, 1), peak)
    on_peak = np.where(load > 1.2, 1 - peak / load, 0.2)
    drawn = [
        load,
        mix(spread(-10, 6), spread(-10, 6), spread(-3, 0), 1e-10),
        mix(spread(-10, 3), spread(-2, 1), spread(-2, 1), 0),
        mix(rng.random(n), spread(-9, 0), 1 - spread(-9, 0), on_peak),
        rng.choice([1, 2, 3, 10, 100, 1e6, np.inf], n),
        mix(spread(-10, 2), spread(-2, 0), 0),
    ]
    corners = product(
        [1e-3, 1, 1e4], [1e-10, 1e6], [0, 0.2], [0, 0.5], [7, np.inf], [0, 0.1]
    )
    return np.vstack([list(corners), np.transpose(drawn)])


def exact(function, *columns):
    rows = np.transpose(columns).tolist()
    return np.array([function(*row) for row in rows], dtype=float)


def test_response():
    load, decay, *_ = draw_settings(2000, 0).T
    close(theory.response(load, decay), exact(oracle.response, load, decay))


def test_student_error():
    given = draw_settings(2000, 1).T[[0, 1, 2, 5]]
    close(theory.student_error(*given), exact(oracle.student_error, *given))


@pytest.mark.parametrize("balanced", [False, True])
def test_every_field_of_ensemble_error(balanced):
    *first, holdout, size, heat = given = draw_settings(2000, 2).T
    parts = theory.ensemble_error(
        *first,
        holdout=holdout,
        n_members=size,
        temperature=heat,
        balanced=balanced,
    )
    wanted = exact(partial(oracle.equal_students, balanced=balanced), *given)
    close(parts.error, wanted[:, 0])
    close(parts.mean_error, wanted[:, 1])
    close(parts.ambiguity, wanted[:, 2])
    close(parts.member_errors, wanted[:, [1]])
    close(parts.member_ambiguities, wanted[:, [2]])


def test_optimal_student():
    load, _, noise, _, _, heat = draw_settings(500, 3).T
    best = theory.optimal_student(load, noise, heat)
    inside = (heat < 2 * load) & (noise + heat > 0)

    def optimum(load, noise, heat, near):
        def error(decay):
            pair = (load, load), (decay, decay)
            own = oracle.entry(*pair, load, noise)
            return own + heat * oracle.response(load, decay)

        decay = oracle.stationary_point(error, near)
        return decay, error(decay)

    given = np.array([load, noise, heat, best.decay])[:, inside]
    close(np.transpose(best)[inside], exact(optimum, *given))
    tried = np.geomspace(1e-12, 1e12, 500)[:, None]
    least = theory.student_error(load, tried, noise, heat).min(axis=0)
    assert (best.error <= least * (1 + 1e-13)).all()


def test_optimal_holdout_of_a_large_ensemble():
    def printed(load, decay, noise):
        if decay >= noise:
            return 0
        share = 1 - oracle.mp.mpf(decay) / noise
        return share / (1 + oracle.response(load, noise))

    given = draw_settings(2000, 4).T[:3]
    found = theory.optimal_holdout(*given, n_members=np.inf)
    close(found, exact(printed, *given))


def test_optimal_holdout_is_a_stationary_point():
    def optimum(load, decay, noise, near, size, heat):
        error = partial(oracle.equal_students, load, decay, noise)
        return oracle.stationary_point(lambda c: error(c, size, heat)[0], near)

    given = draw_settings(1500, 5).T
    found = given[3] = theory.optimal_holdout(
        *given[:3], n_members=given[4], temperature=given[5]
    )
    inside = (found > 0) & (found < 1)
    assert inside.sum() > 200
    found, wanted = found[inside], exact(optimum, *given[:, inside])
    # The search finds 1 - c, so a tiny c has only absolute accuracy.
    tiny = wanted < 1e-4
    close(found[~tiny], wanted[~tiny])
    close(found[tiny], wanted[tiny], rtol=0, atol=1e-12)


def test_optimal_holdout_is_the_global_minimum():
    *first, _, size, heat = draw_settings(5000, 6).T
    options = {"n_members": size, "temperature": heat}
    error = partial(theory.ensemble_error, *first, **options)
    ends = np.geomspace(1e-8, 0.01, 200)
    tried = np.r_[np.linspace(0, 1, 500), ends, 1 - ends][:, None]
    found = error(holdout=theory.optimal_holdout(*first, **options)).error
    assert (found <= error(holdout=tried).error.min(0) * (1 + 1e-10)).all()


@pytest.fixture(scope="module")
def unequal():
    """Overlaps, decays, noise and temperatures for groups of four students."""
    rng, groups = np.random.default_rng(7), []
    rows = rng.permutation(draw_settings(904, 7)).reshape(-1, 4, len(FIELDS))
    for load, decays, noise, _, _, heats in rows.transpose(0, 2, 1):
        seen = rng.random((16, 4)) < rng.choice([0.3, 0.7, 1])
        seen[0] = True
        shared = seen.T.astype(float) @ seen
        decays = decays[:1].repeat(4) if rng.random() < 0.3 else decays
        groups += [(load[0] * shared / shared[0, 0], decays, noise[0], heats)]
    return [np.array(column) for column in zip(*groups, strict=True)]


def test_error_matrix(unequal):
    wanted = [
        oracle.error_matrix(*(part.tolist() for part in group)).tolist()
        for group in zip(*unequal, strict=True)
    ]
    close(theory.error_matrix(*unequal), np.array(wanted, dtype=float))


def test_every_field_of_decompose_matrix(unequal):
    matrices = theory.error_matrix(*unequal)
    weights = np.random.default_rng(8).dirichlet([3] * 4, len(matrices))
    parts = astuple(theory.decompose_matrix(matrices, weights=weights))
    for i, matrix in enumerate(matrices):
        wanted = oracle.decompose(oracle.mp.matrix(matrix), weights[i])
        for field, value in zip(parts, wanted, strict=True):
            close(field[i], np.array(value, dtype=float).clip(0))


def test_best_weights_reach_the_least_error_of_any_face(unequal):
    mp, matrices = oracle.mp, theory.error_matrix(*unequal)[::2]

    def least_on_face(matrix, face):
        part = mp.matrix(matrix[np.ix_(face, face)])
        part += mp.eye(part.rows) * mp.mpf("1e-70")
        direction = mp.lu_solve(part, mp.ones(part.rows, 1))
        return 1 / mp.fsum(direction) if min(direction) >= 0 else mp.inf

    faces = list(product([True, False], repeat=4))[:-1]
    for matrix, weights in zip(
        matrices, theory.best_weights(matrices), strict=True
    ):
        found = oracle.decompose(mp.matrix(matrix), weights)[0]
        close(float(found), float(min(least_on_face(matrix, f) for f in faces)))


def test_independent_overlaps():
    def printed(load, *holdouts):
        first, second = (load * (1 - oracle.mp.mpf(c)) for c in holdouts)
        return [[first, first * second / load], [first * second / load, second]]

    load, _, _, holdout, *_ = draw_settings(300, 9).T
    pairs = np.array([holdout, holdout[::-1]])
    found = theory.independent_overlaps(load, pairs.T)
    close(found, exact(printed, load, *pairs))
