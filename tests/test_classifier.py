"""Classes of every sort, and the Brier score's estimate."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from ensemble_lit import EnsembleClassifier, ambiguity

X, y = load_wine(return_X_y=True)
NAMES = np.array(["barbera", "barolo", "grignolino"])
KINDS = [("tree", DecisionTreeClassifier()), ("bayes", GaussianNB())]


@pytest.mark.parametrize(
    "labels",
    [
        NAMES[y],
        list(NAMES[y]),
        pd.Categorical(NAMES[y]),
        10 * y - 5,
        y.astype(object),
        pd.Series(y, dtype="Int64"),
    ],
)
def test_any_labels_give_the_same_model(labels):
    plain, model = (
        EnsembleClassifier(KINDS, random_state=0).fit(X, t) for t in (y, labels)
    )
    assert model.error_ == plain.error_
    assert (model.predict(X) == np.unique(labels)[plain.predict(X)]).all()


def test_every_member_holds_out_its_share_of_every_class():
    masks = (
        EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
        .fit(X, y)
        .holdout_masks_
    )
    for label in range(3):
        held = masks[y == label].sum(0)
        assert (abs(held - 0.2 * np.sum(y == label)) <= 1.5).all()


def test_a_class_too_rare_for_every_member():
    labels = np.where(np.arange(len(y)) == 7, "a rarity", NAMES[y])
    model = EnsembleClassifier(DecisionTreeClassifier(), random_state=0)
    model.fit(X, labels)
    rare = model.predict_members(X[[7]])[0, :, 0]
    assert (rare == ~model.holdout_masks_[7]).all()
    assert np.allclose(model.predict_proba(X).sum(1), 1)


def test_members_left_with_one_class_do_not_stop_the_fit():
    model = EnsembleClassifier(LogisticRegression(), random_state=0)
    model.fit([[0.0], [0.1], [5.0]], ["no", "no", "yes"])
    assert model.predict([[-1.0], [9.0]]).tolist() == ["no", "yes"]
    assert len(model.query([[1.0], [2.0], [3.0]], [[0.0]], 2)) == 2


def test_a_class_of_weight_zero_is_absent():
    model = EnsembleClassifier(DecisionTreeClassifier())
    model.fit(X, y, sample_weight=y != 1)
    assert model.classes_.tolist() == [0, 2]


@pytest.mark.parametrize("n_classes", [2, 6])
@pytest.mark.parametrize("weights", ["auto", "member"])
def test_the_error_is_the_brier_score(n_classes, weights):
    rng, gaps = np.random.default_rng(0), []
    for _ in range(20):
        labels = rng.integers(n_classes, size=1200)
        inputs = np.eye(6)[labels] * 2 + rng.normal(size=(1200, 6))
        model = EnsembleClassifier(KINDS, weights=weights, random_state=rng)
        model.fit(inputs[:200], labels[:200])
        probabilities = model.predict_proba(inputs[200:])
        truth = brier_score_loss(
            labels[200:], probabilities, scale_by_half=False
        )
        gaps.append(model.error_ - truth)
    assert abs(np.mean(gaps)) < 4 * np.std(gaps) / np.sqrt(len(gaps))
    mean = ambiguity(model.predict_members(inputs), weights=model.weights_)
    assert np.allclose(model.ambiguity(inputs), n_classes * mean)


@pytest.mark.parametrize(
    ("estimator", "labels", "message"),
    [
        ([("margin", LinearSVC())], y, "'margin'.*CalibratedClassifierCV"),
        (None, [None, *NAMES[y[1:]]], "y contains NaN"),
        (None, X[:, 0], "continuous"),
    ],
)
def test_refusals(estimator, labels, message):
    with pytest.raises(ValueError, match=message):
        EnsembleClassifier(estimator).fit(X, labels)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize(
    "member",
    [
        DecisionTreeClassifier(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_error_bars_cover_on_thirty_rows(load, member):
    (inputs, labels), rng, covered = (
        load(return_X_y=True),
        np.random.default_rng(0),
        [],
    )
    for _ in range(60):
        train, test = np.split(rng.permutation(len(labels)), [30])
        model = EnsembleClassifier(member, random_state=rng)
        model.fit(inputs[train], labels[train])
        truth = brier_score_loss(
            labels[test], model.predict_proba(inputs[test]), scale_by_half=False
        )
        covered.append(abs(model.error_ - truth) < 2 * model.error_se_)
        assert model.error_se_ > 0.01
    assert np.mean(covered) >= 0.85
