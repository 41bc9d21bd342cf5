"""Cross-validation ensembles, after Krogh & Vedelsby and Sollich & Krogh."""

from ensemble_lit import theory
from ensemble_lit.core.decomposition import Decomposition, ambiguity, decompose
from ensemble_lit.core.holdouts import holdout_masks
from ensemble_lit.core.weights import optimal_weights
from ensemble_lit.theory.planner import plan_ridge

__all__ = [
    "Decomposition",
    "ambiguity",
    "decompose",
    "holdout_masks",
    "optimal_weights",
    "plan_ridge",
    "theory",
]
