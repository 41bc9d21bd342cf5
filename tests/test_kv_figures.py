"""KV's three experiments: their numbers, sliders, and claims that can fail.

The notebooks run the experiments at the quick sizes and assert the claims.
"""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ensemble_lit import figures
from ensemble_lit.core.simplex import simplex_minimum
from ensemble_lit.figures import active_learning, holdout_size, square_wave
from tools.site.frames import stops

FIGURES = [figures.kv_figure_1, figures.kv_figure_2, figures.kv_figure_3]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def brief_training(monkeypatch):
    """Whatever an experiment asks for, its networks take at most 20 steps."""
    train = square_wave.train_networks

    def brief(X, y, rows, recipe, rng):
        recipe = replace(recipe, max_iter=min(recipe.max_iter, 20))
        return train(X, y, rows, recipe, rng)

    monkeypatch.setattr(square_wave, "train_networks", brief)


@pytest.mark.usefixtures("brief_training")
@pytest.mark.parametrize("figure", FIGURES)
def test_sliders_redraw_without_training(figure, monkeypatch):
    explorer = figure(random_state=0)
    monkeypatch.delattr(square_wave, "train_networks")
    panel = explorer.widget()
    opening = bytes(panel.image.value)
    for slider in explorer.sliders:
        panel.controls[slider.name].value = slider.values[0]
    assert bytes(panel.image.value) != opening
    assert not panel.message.value


@pytest.mark.parametrize("figure", FIGURES)
def test_unknown_profile_is_refused(figure):
    with pytest.raises(ValueError, match="'quick' or 'full'"):
        figure("huge")


@pytest.mark.usefixtures("brief_training")
def test_failed_networks_are_kept_and_counted():
    (claim,) = square_wave.reproduce(random_state=0).claims
    assert "5 of 5 networks did not converge" in claim.measured
    claims = holdout_size.reproduce(random_state=0).claims
    assert "540 of 540 networks did not converge" in claims[0].measured


@pytest.mark.usefixtures("brief_training")
def test_the_site_can_show_the_40_labels_of_figure_3s_claims():
    [kept] = stops(figures.kv_figure_3().sliders, max_steps=5, max_frames=5)
    assert 40 in kept


def test_each_run_learns_from_its_own_examples(rng):
    x = np.array([rng.uniform(0, 2, 10), rng.uniform(2, 4, 10)])
    runs = square_wave.train_runs(x, np.zeros((2, 10, 5), bool), 5, rng)
    for networks, level in zip(runs, [1, -1], strict=True):
        assert_array_equal(square_wave.predict(networks, x.ravel()), level)


def test_four_errors_against_their_definitions(rng):
    x, new_inputs = rng.uniform(-4, 4, 200), rng.uniform(-4, 4, 2000)
    masks = square_wave.hold_out(40, rng)
    (networks,) = square_wave.train_runs(x[None], masks[None], 300, rng)
    errors = holdout_size._four_errors(networks, x, masks, new_inputs)

    def residuals(x):
        truth = np.sign(np.sin(np.pi * x / 2))
        return square_wave.predict(networks, x) - truth[:, None]

    tested = [np.mean(residuals(x[masks[:, k]])[:, k] ** 2) for k in range(5)]
    table, scored = np.split(residuals(new_inputs), 2)
    assert_allclose(errors[0], np.mean(scored.mean(1) ** 2))
    assert_allclose(errors[1], np.mean(tested) - table.var(1).mean())
    best = simplex_minimum(table.T @ table)
    assert_allclose(errors[3], np.mean((scored @ best) ** 2))


@pytest.mark.parametrize(
    ("shift", "noise", "hold"),
    [(1, 0.001, True), (1.5, 0.001, False), (1, 0.1, False)],
)
def test_bias_and_noise_both_fail_the_estimates_claims(shift, noise, hold, rng):
    errors = rng.normal(0.05, noise, (4, 3, 12))
    errors[[0, 2, 3], 1:] *= shift
    extra = errors[:, 1:].mean(1, keepdims=True)
    claims = holdout_size._claims(errors, extra, "")
    assert [claim.holds for claim in claims] == [hold, hold, False, False]


def test_a_learner_no_better_than_passive_fails_its_claims(rng):
    curves = active_learning.learn_wave("passive", 3, 2, rng)
    claims = active_learning._claims(curves, curves)
    assert not any(claim.holds for claim in claims)


def test_cover_halves_the_passive_error_at_40_labels(rng):
    # Passive errors scatter widely, but need no loop: many runs are cheap.
    x, grid = rng.uniform(-2, 2, (60, 40)), np.linspace(-2, 2, 1000)
    runs = square_wave.train_runs(x, np.zeros((60, 40, 5), bool), 400, rng)
    fits = np.array([square_wave.predict(run, grid).mean(1) for run in runs])
    passive = np.mean((fits - np.sign(grid)) ** 2)
    cover = active_learning.learn_wave("cover", 4, 400, rng)
    assert cover.errors[:, 39].mean() < passive / 2
