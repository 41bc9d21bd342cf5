"""The theory's reference values, limits, shapes, refusals and properties."""

from dataclasses import astuple
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
import theory_oracle as oracle
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from ensemble_lit import holdout_masks, theory

INF = np.inf
USUAL = {
    "load": 1,
    "decay": 0.05,
    "noise_variance": 0.2,
    "holdout": 0.2,
    "n_members": 10,
    "temperature": 0.1,
}
# Each function of single numbers, and the parameters that it takes.
FUNCTIONS = {
    "response": ["load", "decay"],
    "student_error": ["load", "decay", "noise_variance", "temperature"],
    "optimal_student": ["load", "noise_variance", "temperature"],
    "ensemble_error": list(USUAL),
    "optimal_holdout": [name for name in USUAL if name != "holdout"],
}
PARAMETERS = [(f, name) for f in FUNCTIONS for name in FUNCTIONS[f]]


def call(function, **changes):
    """A function's results in the usual setting, stacked on a first axis."""
    values = {name: (USUAL | changes)[name] for name in FUNCTIONS[function]}
    result = getattr(theory, function)(**values)
    if function == "ensemble_error":
        return np.array([result.error, result.mean_error, result.ambiguity])
    return np.array(result if function == "optimal_student" else [result])


def test_reference_values_of_like_students():
    digits = partial(assert_allclose, rtol=0, atol=5e-10)
    error = partial(call, "ensemble_error", temperature=0)
    digits(theory.response(1, 0.2), 1.791287847)
    digits(
        error(n_members=[1, 10, INF])[0], [0.52999894, 0.381434691, 0.364927552]
    )
    best = theory.optimal_holdout(1, 0.05, 0.2, n_members=INF)
    digits(best, 0.268693177)
    digits(error(holdout=best, n_members=INF)[0], 0.358257569)
    digits(error(decay=0.3, holdout=0)[0], 0.36663898)


def test_reference_values_of_figure_2():
    stars = theory.optimal_student(1, 0.2, [0, 0.1, 1]).error
    assert_allclose(stars, [0.35826, 0.49807, 0.91987], rtol=0, atol=5e-6)
    (best,) = call("optimal_holdout", temperature=[0, 0.7, 0.8])
    assert best.round(3).tolist() == [0.256, 0.019, 0]
    least = call("ensemble_error", holdout=best[0], temperature=0)[0]
    assert least.round(5) == 0.37738


@pytest.mark.parametrize(
    ("heat", "wanted"),
    [(0, [0.29475, 0.28997, 0.27016]), (0.1, [0.69169, 0.38019, 0.45453])],
)
def test_reference_values_of_figure_3(heat, wanted):
    overlaps = theory.independent_overlaps(1, [0.2] * 10)
    matrix = theory.error_matrix(overlaps, np.logspace(-3, 0, 10), 0.1, heat)
    weights = theory.best_weights(matrix)
    found = [
        theory.decompose_matrix(matrix).error,
        theory.decompose_matrix(matrix, weights=weights).error,
        theory.optimal_student(1, 0.1, heat).error,
    ]
    assert_allclose(found, wanted, rtol=0, atol=5e-6)


def as_limit(values):
    """What the oracle gives very near a limit, as the limit itself."""
    values = np.array(values, dtype=float)
    return np.where(values > 1e8, INF, values)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("decay", [0, 0.05, INF])
def test_limits_of_ensemble_error(decay, balanced):
    mp = oracle.mp
    near = np.clip(decay, 1e-24, 1e24)
    for load, noise, holdout, size, heat in product(
        [0, 0.5, 1, 2, 4], [0, 0.2], [0, 0.5, 1], [1, 4, INF], [0, 0.1]
    ):
        parts = theory.ensemble_error(
            load,
            decay,
            noise,
            holdout=holdout,
            n_members=size,
            temperature=heat,
            balanced=balanced,
        )
        most = min(holdout, 1 - mp.mpf("1e-40"))
        wanted = oracle.equal_students(
            load or 1e-12, near, noise, most, size, heat, balanced
        )
        setting = str((load, noise, holdout, size, heat))
        assert_allclose(
            astuple(parts)[:3], as_limit(wanted), atol=1e-9, err_msg=setting
        )


@pytest.mark.parametrize("decay", [0, INF])
def test_limits_of_one_student_and_of_the_error_matrix(decay):
    near = np.clip(decay, 1e-24, 1e24)
    for load, noise, heat in product([0.5, 1, 2], [0, 0.2], [0, 0.1]):
        wanted = as_limit(oracle.response(load, near))
        assert_allclose(theory.response(load, decay), wanted, atol=1e-9)
        wanted = as_limit(oracle.student_error(load, near, noise, heat))
        found = theory.student_error(load, decay, noise, heat)
        assert_allclose(found, wanted, atol=1e-9)
        for shared in 0, 0.25, min(load, 1):
            overlaps = [[load, shared], [shared, 1]]
            wanted = oracle.error_matrix(
                overlaps, [near] * 2, noise, [heat] * 2
            )
            found = theory.error_matrix(overlaps, decay, noise, heat)
            assert_allclose(found, as_limit(wanted.tolist()), atol=1e-9)


def test_limits_of_the_optima():
    assert theory.optimal_student(2, 0) == (0, 0)
    assert theory.optimal_student(0.25, 0) == (0, 0.75)
    assert theory.optimal_student(1, 0.2, 2) == (INF, 1)
    assert theory.optimal_student(0, 0.2, 0.1) == (INF, 1)
    assert not call("optimal_holdout", decay=[0.2, 1, INF]).any()
    tried = np.linspace(0, 1, 2001)
    for load, size, heat in product([0.5, 1, 5], [1, 10, INF], [0, 0.1]):
        setting = {"load": load, "n_members": size, "temperature": heat}
        error = partial(call, "ensemble_error", decay=0, **setting)
        (best,) = call("optimal_holdout", decay=0, **setting)
        assert error(holdout=best)[0] <= error(holdout=tried)[0].min() + 1e-12


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_extreme_setting_gives_nan_or_a_warning(function):
    extremes = {
        "load": [0, 1e-100, 1, 1e100],
        "decay": [0, 1e-300, 1, 1e100, INF],
        "noise_variance": [0, 1e-100, 1, 1e100],
        "holdout": [0, 1e-300, 0.5, 1],
        "n_members": [1, 2, 1e100, INF],
        "temperature": [0, 1e-100, 1, 1e100],
    }
    grid = dict(zip(extremes, np.ix_(*extremes.values()), strict=True))
    with np.errstate(all="raise"):
        assert (call(function, **grid) >= 0).all()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_broadcasting_equals_a_loop(function):
    axes = {
        name: [USUAL[name], 3 * USUAL[name]] for name in FUNCTIONS[function]
    }
    for name, value in ("n_members", INF), ("temperature", 0):
        axes.get(name, []).append(value)
    swept = call(
        function, **dict(zip(axes, np.ix_(*axes.values()), strict=True))
    )
    looped = [
        call(function, **dict(zip(axes, values, strict=True)))
        for values in product(*axes.values())
    ]
    assert swept.shape[1:] == tuple(map(len, axes.values()))
    assert_allclose(swept.reshape(len(swept), -1).T, looped, rtol=1e-12)


@pytest.mark.parametrize(("function", "name"), PARAMETERS)
def test_any_container_of_any_size_gives_the_same(function, name):
    one = call(function, **{name: 1})
    for values in (
        [1, 1],
        np.ones(0),
        np.ones((3, 7000), np.float32).T,
        np.ones(6, np.uint8)[::-2],
        pd.Series([1, 1], index=[5, 3], dtype="Int64"),
    ):
        found = call(function, **{name: values})
        assert found.shape[1:] == np.shape(values)
        assert_allclose(
            found.T, np.broadcast_to(one, found.T.shape), rtol=1e-12
        )


def test_numbers_give_numbers_and_members_get_an_axis():
    assert isinstance(theory.response(1, 1), float)
    parts = theory.ensemble_error(1, [1, 2], 0.2, holdout=0.2, n_members=5)
    assert parts.member_errors.shape == parts.member_ambiguities.shape == (2, 5)
    parts = theory.ensemble_error(1, 1, 0.2, holdout=0.2, n_members=10**12)
    assert parts.member_errors[-1] == parts.mean_error


def test_stacks_of_matrices_equal_a_loop():
    overlaps = theory.independent_overlaps([[1], [2]], [0.1, 0.2, 0.5])
    decays, noises = [0.01, 0.1, 1], [0, 0.1, 0.2, 0.3]
    stack = theory.error_matrix(overlaps, decays, noises, 0.1)
    weights = theory.best_weights(stack)
    parts = astuple(theory.decompose_matrix(stack, weights=weights))
    assert stack.shape == (2, 4, 3, 3)
    for i, j in np.ndindex(2, 4):
        one = theory.error_matrix(overlaps[i, 0], decays, noises[j], 0.1)
        assert_array_equal(stack[i, j], one)
        assert_allclose(weights[i, j], theory.best_weights(one))
        alone = astuple(theory.decompose_matrix(one, weights=weights[i, j]))
        for field, value in zip(parts, alone, strict=True):
            assert_allclose(field[i, j], value)


@pytest.mark.parametrize(("function", "name"), PARAMETERS)
def test_a_bad_parameter_is_named(function, name):
    for bad in -1, [1, -1e-9], np.nan, None, "1", 1j, True, [[1], [1, 1]]:
        with pytest.raises(ValueError, match=name):
            call(function, **{name: bad})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"holdout": 20}, "holdout must lie between 0 and 1"),
        ({"n_members": 0}, "n_members must lie between 1"),
        ({"n_members": 2.5}, "whole number"),
        ({"load": INF}, "load must lie"),
        ({"load": [1, 2], "decay": [1, 2, 3]}, r"load \(2,\), decay \(3,\)"),
    ],
)
def test_settings_out_of_range(changes, message):
    with pytest.raises(ValueError, match=message):
        call("ensemble_error", **changes)


def test_a_sweep_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="in parts"):
        theory.response(np.ones((10**6, 1)), np.ones(10**6))


@pytest.mark.parametrize(
    ("overlaps", "message"),
    [
        ([1, 1], "shape"),
        (np.ones((2, 3)), "shape"),
        ([[1, -0.1], [-0.1, 1]], "overlaps must lie"),
        ([[1, 0.2], [0.3, 1]], "not symmetric"),
        ([[4, 1.5], [1.5, 1]], "more examples than one of them has"),
        ([[1, 0.6, 0.6], [0.6, 1, 0], [0.6, 0, 1]], "with a third"),
        # One student shares half of its examples with each of five strangers.
        (
            np.block([[2, np.ones(5)], [np.ones((5, 1)), 2 * np.eye(5)]]),
            "positive semi-definite",
        ),
    ],
)
def test_impossible_overlaps(overlaps, message):
    with pytest.raises(ValueError, match=message):
        theory.error_matrix(overlaps, 0.1, 0.2)


@pytest.mark.parametrize("function", ["best_weights", "decompose_matrix"])
@pytest.mark.parametrize(
    "matrix",
    [[1, 2], [[1, 2], [2, 1]], [[1, 0], [0.5, 1]], [[-1]], [[np.nan]], [[INF]]],
)
def test_what_is_no_error_matrix(function, matrix):
    with pytest.raises(ValueError, match="error_matrix"):
        getattr(theory, function)(matrix)


@pytest.mark.parametrize("weights", [[1], [1, 1], [2, -1], [[1, 0], [1, 1]]])
def test_weights_off_the_simplex(weights):
    with pytest.raises(ValueError, match="weights"):
        theory.decompose_matrix(np.eye(2), weights=weights)


def test_a_student_with_infinite_error_gets_no_weight():
    matrix = theory.error_matrix(np.eye(3), [0, 0.1, 0.1], 0.2)
    assert_allclose(theory.best_weights(matrix), [0, 0.5, 0.5])


@pytest.mark.parametrize(("size", "holdout"), [(5, 0.2), (4, 0.1), (7, 0.35)])
def test_balanced_theory_describes_the_real_masks(size, holdout):
    seen = ~holdout_masks(21_000, size, holdout, random_state=0)
    overlaps = seen.T.astype(float) @ seen / 21_000
    real = theory.error_matrix(overlaps, 0.05, 0.2).mean()
    error = partial(
        theory.ensemble_error, 1, 0.05, 0.2, holdout=holdout, n_members=size
    )
    gain = error().error - error(balanced=True).error
    assert abs(real - error(balanced=True).error) < 0.01 * gain


def powers(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    seen=arrays(bool, (12, 6), fill=st.nothing()),
    load=powers(-3, 4) | powers(-0.5, 0.5),
    decays=arrays(float, 6, elements=powers(-10, 6)),
    noise=st.just(0) | powers(-6, 3),
    heats=arrays(float, 6, elements=st.just(0) | powers(-6, 1)),
)
def test_error_matrices_are_positive_semidefinite(
    seen, load, decays, noise, heats
):
    overlaps = load / 12 * (seen.T.astype(float) @ seen)
    matrix = theory.error_matrix(overlaps, decays, noise, heats)
    size = np.sqrt(matrix.diagonal())
    assert_array_equal(matrix, matrix.T)
    assert np.linalg.eigvalsh(matrix / np.outer(size, size))[0] > -1e-13
    best = theory.decompose_matrix(matrix, weights=theory.best_weights(matrix))
    assert best.error <= best.member_errors.min() * (1 + 1e-12)
    assert_allclose(best.error + best.ambiguity, best.mean_error, rtol=1e-12)
