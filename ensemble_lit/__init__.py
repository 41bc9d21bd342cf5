"""Cross-validation ensembles, after Krogh & Vedelsby and Sollich & Krogh."""

from importlib import import_module, metadata
from typing import Any

from ensemble_lit import theory
from ensemble_lit.core.blending import Blend, blend
from ensemble_lit.core.curves import Calibration, PrecisionRecall
from ensemble_lit.core.decomposition import Decomposition, ambiguity, decompose
from ensemble_lit.core.display import Range, Ranges
from ensemble_lit.core.holdouts import holdout_masks
from ensemble_lit.core.origins import Origins
from ensemble_lit.core.weights import optimal_weights
from ensemble_lit.models.assessment import Assessment, assess
from ensemble_lit.models.classifier import EnsembleClassifier
from ensemble_lit.models.kernel.estimators import (
    KernelClassifier,
    KernelRegressor,
)
from ensemble_lit.models.network.ensemble import NetworkEnsemble
from ensemble_lit.models.regressor import EnsembleRegressor
from ensemble_lit.models.resampling import bias_variance
from ensemble_lit.models.ridge.ensemble import RidgeEnsemble
from ensemble_lit.models.ridge.planner import RidgePlan, plan_ridge
from ensemble_lit.models.table.encoder import TableEncoder

__all__ = [
    "Assessment",
    "Blend",
    "Calibration",
    "Decomposition",
    "EnsembleClassifier",
    "EnsembleRegressor",
    "KernelClassifier",
    "KernelRegressor",
    "NetworkEnsemble",
    "Origins",
    "PrecisionRecall",
    "Range",
    "Ranges",
    "RidgeEnsemble",
    "RidgePlan",
    "TableEncoder",
    "ambiguity",
    "assess",
    "bias_variance",
    "blend",
    "decompose",
    "holdout_masks",
    "optimal_weights",
    "plan_ridge",
    "theory",
]
__version__ = metadata.version(__name__)


def __getattr__(name: str) -> Any:
    # The figures need matplotlib, which is slow to import.
    if name == "figures":
        return import_module(f"{__name__}.figures")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
