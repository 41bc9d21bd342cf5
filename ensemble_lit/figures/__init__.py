"""The papers' figures and the diagnostics, still or with sliders."""

from ensemble_lit.figures.active_learning import kv_figure_3
from ensemble_lit.figures.claims import Claim, Reproduction, claims_table
from ensemble_lit.figures.diagnostics import (
    plot_ambiguity,
    plot_correlation,
    plot_size,
)
from ensemble_lit.figures.holdout_size import kv_figure_2
from ensemble_lit.figures.large_ensemble import sk_figure_1
from ensemble_lit.figures.origins import plot_origins
from ensemble_lit.figures.overlay import Overlay
from ensemble_lit.figures.reports import Report, report
from ensemble_lit.figures.ridge_plan import explore_plan
from ensemble_lit.figures.square_wave import kv_figure_1
from ensemble_lit.figures.training_noise import sk_figure_2
from ensemble_lit.figures.unequal_students import sk_figure_3
from ensemble_lit.figures.widgets import Explorer, Slider, progress

__all__ = [
    "Claim",
    "Explorer",
    "Overlay",
    "Report",
    "Reproduction",
    "Slider",
    "claims_table",
    "explore_plan",
    "kv_figure_1",
    "kv_figure_2",
    "kv_figure_3",
    "plot_ambiguity",
    "plot_correlation",
    "plot_origins",
    "plot_size",
    "progress",
    "report",
    "sk_figure_1",
    "sk_figure_2",
    "sk_figure_3",
]
