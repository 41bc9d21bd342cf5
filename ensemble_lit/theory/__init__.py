"""The exact theory of ensembles of linear students, after Sollich & Krogh."""

from ensemble_lit.theory.best_holdout import optimal_holdout
from ensemble_lit.theory.ensemble import error_matrix
from ensemble_lit.theory.equal_students import (
    ensemble_error,
    independent_overlaps,
)
from ensemble_lit.theory.simulation import Simulation, simulate
from ensemble_lit.theory.student import (
    BestStudent,
    optimal_student,
    response,
    student_error,
)
from ensemble_lit.theory.weighting import best_weights, decompose_matrix

__all__ = [
    "BestStudent",
    "Simulation",
    "best_weights",
    "decompose_matrix",
    "ensemble_error",
    "error_matrix",
    "independent_overlaps",
    "optimal_holdout",
    "optimal_student",
    "response",
    "simulate",
    "student_error",
]
