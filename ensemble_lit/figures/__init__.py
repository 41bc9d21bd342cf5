"""The papers' figures and the diagnostics, still or with sliders."""

from ensemble_lit.figures.claims import Claim, Reproduction, claims_table
from ensemble_lit.figures.widgets import Explorer, Slider, progress

__all__ = [
    "Claim",
    "Explorer",
    "Reproduction",
    "Slider",
    "claims_table",
    "progress",
]
