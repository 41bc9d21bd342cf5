"""Cross-validation ensembles, after Krogh & Vedelsby and Sollich & Krogh."""

from ensemble_lit import theory
from ensemble_lit.core.blending import Blend, blend
from ensemble_lit.core.decomposition import Decomposition, ambiguity, decompose
from ensemble_lit.core.holdouts import holdout_masks
from ensemble_lit.core.weights import optimal_weights
from ensemble_lit.models.classifier import EnsembleClassifier
from ensemble_lit.models.kernel.estimators import (
    KernelClassifier,
    KernelRegressor,
)
from ensemble_lit.models.network.ensemble import NetworkEnsemble
from ensemble_lit.models.regressor import EnsembleRegressor
from ensemble_lit.models.resampling import bias_variance
from ensemble_lit.models.ridge.ensemble import RidgeEnsemble
from ensemble_lit.models.ridge.planner import plan_ridge
from ensemble_lit.models.table.encoder import TableEncoder

__all__ = [
    "Blend",
    "Decomposition",
    "EnsembleClassifier",
    "EnsembleRegressor",
    "KernelClassifier",
    "KernelRegressor",
    "NetworkEnsemble",
    "RidgeEnsemble",
    "TableEncoder",
    "ambiguity",
    "bias_variance",
    "blend",
    "decompose",
    "holdout_masks",
    "optimal_weights",
    "plan_ridge",
    "theory",
]
