"""The simplex solver and KV's weights, against certificates and brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ensemble_lit import decompose, optimal_weights
from ensemble_lit.core.simplex import simplex_minimum

SHAPES = {
    "general": lambda P, rng: P,
    "twins": lambda P, rng: P[:, rng.integers(len(P.T), size=len(P.T))],
    "near twins": lambda P, rng: 1 + P * 10 ** rng.uniform(-9, -2),
    "collinear": lambda P, rng: np.outer(P[:, 0], P[0]) + P[:, :1] ** 2,
    "one awful": lambda P, rng: np.column_stack([1e6 * P[:, 0], P[:, 1:]]),
    "any sizes": lambda P, rng: P * 10 ** rng.uniform(-4, 4, len(P.T)),
    "ties": lambda P, rng: P.round(),
}


def brute_force(Q, linear):
    """The least value among the stationary points of every face."""
    least = np.inf
    for size in range(1, len(Q) + 1):
        for face in map(list, combinations(range(len(Q)), size)):
            block = Q[np.ix_(face, face)]
            system = np.pad(2 * block, (0, 1), constant_values=1)
            system[-1, -1] = 0
            w = np.linalg.lstsq(system, [*-linear[face], 1])[0][:-1]
            if w.min() >= 0 and abs(w.sum() - 1) < 1e-12:
                least = min(least, w @ block @ w + linear[face] @ w)
    return least


def members(rng, n_samples=60, n_members=8, outputs=()):
    y = rng.normal(size=(n_samples, *outputs))
    noise = rng.normal(size=(n_samples, n_members, *outputs))
    return y[:, None] + noise + noise[:, :1], y


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("term", ["none", "in range", "any", "relative"])
def test_slopes_certify_the_minimum(shape, term):
    rng = np.random.default_rng(0)
    for _ in range(40):
        P = SHAPES[shape](rng.normal(size=rng.integers(1, 20, 2)), rng)
        Q, lengths = P.T @ P, np.linalg.norm(P, axis=0)
        linear = {
            "none": np.zeros(len(Q)),
            "in range": rng.normal(size=len(P)) @ P,
            "any": rng.normal(size=len(Q)) * 10 ** rng.uniform(-3, 3),
            "relative": rng.normal(size=len(Q)) * lengths**2,
        }[term]
        scale = 10 ** rng.uniform(-200, 200)
        w = simplex_minimum(scale * Q, scale * linear)
        assert w.min() >= 0
        assert abs(w.sum() - 1) < 1e-14
        slope = 2 * Q @ w + linear
        size = 2 * lengths * (lengths @ w) + abs(linear)
        excess, rounding = slope - slope @ w, 1e-12 * (size + size @ w)
        assert (excess >= -rounding).all()
        assert (excess <= rounding)[w > 0].all()


@pytest.mark.parametrize("rank", [1, 2, 6])
def test_value_matches_brute_force(rank):
    rng = np.random.default_rng(rank)
    for _ in range(20):
        P, linear = rng.normal(size=(rank, 6)), rng.normal(size=6)
        Q = P.T @ P
        w = simplex_minimum(Q, linear)
        assert abs(w @ Q @ w + linear @ w - brute_force(Q, linear)) < 1e-11


@pytest.mark.parametrize(
    ("quadratic", "linear", "expected"),
    [
        ([[3]], None, [1]),
        ([[0]], [-2], [1]),
        (np.zeros((4, 4)), None, [0.25] * 4),
        (np.zeros((3, 3)), [2, 1, 1], [0, 0.5, 0.5]),
        (np.ones((3, 3)), [2, 1, 3], [0, 1, 0]),
        (np.ones((3, 3)), None, [1 / 3] * 3),
        (np.diag([0, 1, 0]), None, [0.5, 0, 0.5]),
        (np.diag([1, 1, 1e12]), None, np.array([1, 1, 1e-12]) / (2 + 1e-12)),
        ([[1, 1, 0], [1, 1, 0], [0, 0, 1]], None, [0.25, 0.25, 0.5]),
    ],
)
def test_cases_known_by_hand(quadratic, linear, expected):
    assert_allclose(simplex_minimum(quadratic, linear), expected, rtol=1e-13)


def test_an_awful_member_can_cancel_a_good_ones_error():
    p = np.array([1, -1e6])
    assert_allclose(simplex_minimum(np.outer(p, p)) * (1e6 + 1), [1e6, 1])


def test_a_matrix_semidefinite_only_to_rounding_is_accepted():
    Q = np.array([[1e-30, 1e-14, 0], [1e-14, 1, 0], [0, 0, 1]])
    assert_allclose(simplex_minimum(Q, [1, 0, 0]), [0, 0.5, 0.5], atol=1e-12)


@pytest.mark.parametrize(
    ("quadratic", "linear", "message"),
    [
        ([[1, 2], [2, 1]], None, "semi-definite"),
        (-np.eye(2), None, "semi-definite"),
        (np.eye(2), [1, np.nan], "NaN"),
    ],
)
def test_solver_refuses(quadratic, linear, message):
    with pytest.raises(ValueError, match=message):
        simplex_minimum(quadratic, linear)


@pytest.mark.parametrize("outputs", [(), (3,)])
@pytest.mark.parametrize("size", [(60, 1), (60, 8), (5, 30), (1000, 500)])
def test_kv_12(size, outputs):
    table, y = members(np.random.default_rng(0), *size, outputs)
    w = optimal_weights(decompose(table, y).member_errors, table)
    parts = decompose(table, y, weights=w)
    excess = parts.member_errors - parts.member_ambiguities - parts.error
    assert excess.min() > -1e-11
    assert excess[w > 0].max() < 1e-11


@pytest.mark.parametrize("n_samples", [4, 100])
@pytest.mark.parametrize("awful", [1, 1e6])
def test_kv_12_with_errors_from_other_rows(n_samples, awful):
    rng = np.random.default_rng(1)
    table, y = members(rng, n_samples, 20)
    table[:, 0] *= awful
    table[:, -3:] = table[:, 1:4]
    errors = decompose(table, y).member_errors * rng.uniform(1, 1.3, 20)
    w = optimal_weights(errors, table)
    net = errors - decompose(table, y, weights=w).member_ambiguities
    excess = (net - net @ w) / errors
    assert excess.min() > -1e-11
    assert excess[w > 0].max() < 1e-11


@pytest.mark.parametrize(("scale", "offset"), [(1e-90, 0), (1e90, 0), (1, 1e8)])
def test_units_do_not_matter(scale, offset):
    table, y = members(np.random.default_rng(2))
    errors = decompose(table, y).member_errors
    moved = optimal_weights(errors * scale**2, table * scale + offset)
    assert_allclose(moved, optimal_weights(errors, table), atol=1e-7)


def test_twins_split_one_members_weight():
    table, y = members(np.random.default_rng(3))
    errors = decompose(table, y).member_errors
    single = optimal_weights(errors, table)
    tripled = optimal_weights(np.tile(errors, 3), np.tile(table, 3))
    assert_allclose(tripled, np.tile(single, 3) / 3, atol=1e-12)


def test_of_twins_the_one_with_less_error_takes_all():
    assert_array_equal(optimal_weights([2, 1, 3], np.ones((5, 3))), [0, 1, 0])


def test_named_errors_must_follow_the_columns():
    frame = pd.DataFrame({"tree": [0.0], "ridge": [3**0.5]})
    errors = pd.Series({"ridge": 2.0, "tree": 1.0})
    with pytest.raises(ValueError, match="different orders"):
        optimal_weights(errors, frame)
    assert_allclose(3 * optimal_weights(errors[frame.columns], frame), [2, 1])


@pytest.mark.parametrize(
    ("errors", "message"),
    [([1], "2 members"), ([-1, -2], "sign"), ([1, np.inf], "member_errors")],
)
def test_bad_errors_are_named(errors, message):
    with pytest.raises(ValueError, match=message):
        optimal_weights(errors, np.ones((4, 2)))
