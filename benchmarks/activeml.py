"""scikit-activeml's pool strategies, as rules for `labelling.learn`.

Each has its default settings, sees standardised inputs, and consults the fitted
ensemble if it consults a model. Those that refit the model for every candidate
are left out, as too slow. So is RegressionTreeBasedAL, whose "representativity"
method fails when a leaf has fewer rows than it is asked for.
"""

from functools import partial

import numpy as np
from skactiveml import pool
from skactiveml.base import SkactivemlClassifier, SkactivemlRegressor
from sklearn.base import is_classifier
from sklearn.preprocessing import StandardScaler

# name: (strategy, what its `query` calls the model)
FOR_BOTH = {
    "CoreSet": (pool.CoreSet, None),
    "TypiClust": (pool.TypiClust, None),
    "MaxHerding": (pool.MaxHerding, None),
    "QueryByCommittee": (
        partial(pool.QueryByCommittee, sample_predictions_method_name="votes"),
        "ensemble",
    ),
}
FOR_NUMBERS = FOR_BOTH | {
    "GreedySamplingTarget": (pool.GreedySamplingTarget, "reg"),
}
FOR_CLASSES = FOR_BOTH | {
    "UncertaintySampling": (
        partial(pool.UncertaintySampling, "margin_sampling"),
        "clf",
    ),
    "Badge": (pool.Badge, "clf"),
    "Clue": (pool.Clue, "estimator"),
    "Falcun": (pool.Falcun, "clf"),
}


class Fitted:
    """A fitted ensemble, which takes the inputs that `scaler` standardised."""

    def fit(self, X, y):
        raise NotImplementedError("The ensemble is already fitted.")

    def wrap(self, model, scaler):
        self.model_, self.restore_ = model, scaler.inverse_transform
        if is_classifier(model):
            self.classes_ = np.arange(len(model.classes_))
        return self


class Regressor(Fitted, SkactivemlRegressor):
    def predict(self, X):
        return self.model_.predict(self.restore_(X))

    def votes(self, X):
        return self.model_.predict_members(self.restore_(X))


class Classifier(Fitted, SkactivemlClassifier):
    def predict_proba(self, X):
        return self.model_.predict_proba(self.restore_(X))

    def predict(self, X):
        return self.predict_proba(X).argmax(1)

    def votes(self, X):
        return self.model_.predict_members(self.restore_(X)).swapaxes(0, 1)


def choose(name, model, X, rows, labels, n):
    """The `n` rows of X that the strategy picks, given `labels` for `rows`."""
    strategy, argument = (FOR_NUMBERS | FOR_CLASSES)[name]
    scaler, y = StandardScaler().fit(X), np.full(len(X), np.nan)
    if is_classifier(model):
        y[rows], wrapper = np.searchsorted(model.classes_, labels), Classifier()
    else:
        y[rows], wrapper = labels, Regressor()
    options = {}
    if argument:
        fitted = wrapper.wrap(model, scaler)
        options = {argument: fitted, f"fit_{argument}": False}
    rule = strategy(random_state=len(rows))
    return rule.query(scaler.transform(X), y, batch_size=n, **options)
