"""No curve leaves the picture, and no label hides another."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from ensemble_lit import figures, plan_ridge
from ensemble_lit.figures.puzzle import puzzle

NAMES = {
    "one kind": [f"GradientBoostingRegressor {k}" for k in range(10)],
    "many": [f"HistGradientBoostingClassifier {k}" for k in range(25)],
    "alike at both ends": [f"{'a' * 40}{k}{'z' * 40}" for k in range(4)],
}


def wide_plan():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 60))
    y = 1e4 * (X.sum(1) + 3 * rng.normal(size=60))
    return figures.explore_plan(plan_ridge(X, y))


@pytest.mark.parametrize(
    ("make", "values"),
    [
        (figures.sk_figure_1, {"left_decay": 0.005, "noise_variance": 0.5}),
        (figures.sk_figure_2, {"n_members": 3}),
        (figures.sk_figure_2, {"n_members": 3, "decay": 0.02, "hottest": 2}),
        (figures.sk_figure_3, {"temperature": 0.5}),
        (figures.sk_figure_3, {"n_members": 2, "load": 0.5}),
        (wide_plan, {"alpha": 1e5}),
        (puzzle, {"n_members": 1, "holdout": 0.9}),
    ],
)
def test_every_curve_is_in_view(make, values):
    for ax in make().figure(**values).axes:
        low, high = ax.get_ylim()
        for line in ax.lines:
            y = np.asarray(line.get_ydata())
            assert not len(y) or ((low <= y) & (y <= high)).any()


@pytest.mark.parametrize(
    "make", [figures.sk_figure_1, figures.sk_figure_2, figures.sk_figure_3]
)
def test_sks_figures_open_on_the_papers_scale(make):
    assert make().figure().axes[0].get_ylim() == (0, 1.05)


def check_apart(figure, boxes):
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    for box in boxes:
        assert all(figure.bbox.contains(*corner) for corner in box.corners())


@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
@pytest.mark.parametrize("plot", ["plot_ambiguity", "plot_correlation"])
def test_like_models_have_names_that_can_be_told_apart(plot, names):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(500, len(names))), columns=names)
    figure = getattr(figures, plot)(table, rng.normal(size=500))
    figure.draw_without_rendering()
    ax = figure.axes[0]
    rows = [ax.get_xticklabels(), ax.get_yticklabels()]
    for labels in [ax.texts] if plot == "plot_ambiguity" else rows:
        assert len({label.get_text() for label in labels}) == len(names)
        check_apart(figure, [Text.get_window_extent(t) for t in labels])


def test_nothing_covers_the_plans_panels_or_titles():
    figure = wide_plan().figure()
    parts = [*figure.legends]
    for ax in figure.axes[:2]:
        parts += [ax.patch, ax.title, ax.get_legend()]
        assert not ax.yaxis.get_offset_text().get_text()
    check_apart(figure, [part.get_window_extent() for part in parts if part])
