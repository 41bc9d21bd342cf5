"""Laws that hold for any sizes, weights and groups."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ensemble_lit import ambiguity, blend, decompose, holdout_masks

quick = settings(
    max_examples=60, derandomize=True, deadline=None, database=None
)
generators = st.integers(0, 2**32).map(np.random.default_rng)
shapes = st.tuples(st.integers(2, 30), st.integers(1, 7), st.integers(1, 3))


def problem(rng, shape):
    weights = rng.random(shape[1]) * (rng.random(shape[1]) < 0.7)
    weights[rng.integers(shape[1])] += 0.1
    y = rng.normal(size=shape[::2])
    return rng.normal(size=shape), y, weights / weights.sum()


@quick
@given(generators, shapes, st.sampled_from(["squared", "poisson", "log"]))
def test_the_identity_holds_for_any_weights(rng, shape, loss):
    table, y, weights = problem(rng, (*shape[:2], shape[2] + 1))
    if loss != "squared":
        table, y = np.exp(table), 1.0 * (y == y.max(1, keepdims=True))
    if loss == "log":
        table /= table.sum(2, keepdims=True)
    rows = rng.random(len(y))
    parts = decompose(table, y, weights=weights, sample_weight=rows, loss=loss)
    assert parts.error == pytest.approx(parts.mean_error - parts.ambiguity)
    assert parts.ambiguity > -1e-15


@quick
@given(generators, shapes, st.floats(-1e6, 1e6), st.floats(1e-3, 1e3))
def test_order_of_members_and_units_of_y_do_not_matter(
    rng, shape, shift, scale
):
    table, y, weights = problem(rng, shape)
    order = rng.permutation(shape[1])
    moved = scale * (table[:, order] + shift), scale * (y + shift)
    before = decompose(table, y, weights=weights)
    after = decompose(*moved, weights=weights[order])
    assert np.allclose(
        after.member_errors / scale**2, before.member_errors[order]
    )
    assert after.error / scale**2 == pytest.approx(before.error)
    assert np.allclose(ambiguity(moved[0]) / scale**2, ambiguity(table))
    before, after = blend(table, y), blend(*moved)
    assert np.allclose(after.weights, before.weights[order], atol=1e-6)
    assert after.error / scale**2 == pytest.approx(before.error)


@settings(quick, max_examples=300)
@given(
    generators,
    st.integers(1, 300),
    st.integers(1, 40),
    st.floats(0, 0.99),
    st.booleans(),
)
def test_holdouts_are_balanced(rng, n, n_members, holdout, grouped):
    groups = rng.integers(1 + n // 3, size=n) if grouped else np.arange(n)
    masks = holdout_masks(
        n, n_members, holdout, groups=groups, random_state=rng
    )
    _, first, code = np.unique(groups, return_index=True, return_inverse=True)
    units = masks[first]
    assert (masks == units[code]).all()
    assert not units.all(0).any()
    assert np.ptp(units.sum(0)) <= 1
    assert np.ptp(units.sum(1)) <= 1
    wanted = n_members * min(holdout * len(units), len(units) - 1)
    assert abs(units.sum() - wanted) <= 0.5 + 1e-9


def test_the_decomposition_survives_a_large_offset():
    table, y, weights = problem(np.random.default_rng(0), (50, 6, 1))
    table, y = np.round(table * 2**20) / 2**20, np.round(y * 2**20) / 2**20
    plain, moved = (
        decompose(table + c, y + c, weights=weights) for c in (0, 1e8)
    )
    assert moved.ambiguity == pytest.approx(plain.ambiguity, rel=1e-13)
    assert moved.error == pytest.approx(plain.error, rel=1e-13)
