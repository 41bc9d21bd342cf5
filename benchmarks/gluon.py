"""AutoGluon's side of `default`, run in AutoGluon's own environment.

Each line of input is a JSON list: [folds, table, seed, rows]. Each line of
output is that trial's measurements.
"""

import json
import sys
from contextlib import redirect_stdout
from functools import partial
from tempfile import TemporaryDirectory

from autogluon.tabular import TabularPredictor

from benchmarks.trial import trial


def fit(folder, folds, X, y, classify):
    kinds = "binary" if y.nunique() == 2 else "multiclass"
    model = TabularPredictor(
        "target",
        problem_type=kinds if classify else "regression",
        eval_metric="log_loss" if classify else "mean_squared_error",
        path=folder,
        verbosity=0,
    )
    model.fit(
        X.assign(target=y),
        num_bag_folds=folds,
        num_cpus=1,
        # Folds in other processes would escape the clock.
        ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
    )
    model.persist()  # or each prediction reads the models from disk
    if classify:
        return model.predict_proba, None
    scores = model.leaderboard().set_index("model")["score_val"]
    return model.predict, -scores[model.model_best]


if __name__ == "__main__":
    for line in sys.stdin:
        folds, *which = json.loads(line)
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            result = trial(partial(fit, folder, folds), *which)
        print(json.dumps({"folds": folds, **result}, default=float), flush=True)
