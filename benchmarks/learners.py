"""The untuned learners that the accuracy benchmarks mix."""

from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor


def scaled(learner):
    return make_pipeline(StandardScaler(), learner)


KINDS = {
    "tree": DecisionTreeRegressor(random_state=0),
    "ridge": scaled(Ridge()),
    "neighbours": scaled(KNeighborsRegressor()),
    "svr": scaled(SVR()),
}
