"""Cross-validation ensembles, after Krogh & Vedelsby and Sollich & Krogh."""

from ensemble_lit.core.decomposition import Decomposition, ambiguity, decompose
from ensemble_lit.core.holdouts import holdout_masks

__all__ = [
    "Decomposition",
    "ambiguity",
    "decompose",
    "holdout_masks",
]
