"""Members train on a local Dask cluster of two worker processes."""

import os
import signal
import warnings
from collections import Counter

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from ensemble_lit import EnsembleRegressor

X, y = make_friedman1(2000, noise=1, random_state=0)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def fit(X, learner=None, n_jobs=-1):
    model = EnsembleRegressor(
        learner or DecisionTreeRegressor(),
        n_members=24,
        n_jobs=n_jobs,
        random_state=0,
    )
    return model.fit(X, y)


def assert_same_as_serial(model):
    serial = fit(X, n_jobs=1)
    assert model.error_ == pytest.approx(serial.error_, rel=1e-12)
    assert np.allclose(model.predict(X), serial.predict(X), rtol=1e-12)


def test_each_worker_receives_the_data_once(client, tmp_path):
    log = tmp_path / "arrivals"

    def arrive(values):
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return values.view(Traced)

    class Traced(np.ndarray):
        def __reduce_ex__(self, protocol):
            return arrive, (np.asarray(self),)

    with joblib.parallel_config(backend="dask"):
        model = fit(X.view(Traced))
    assert_same_as_serial(model)
    arrivals = Counter(map(int, log.read_text().split()))
    assert [arrivals[pid] for pid in client.run(os.getpid).values()] == [1, 1]


def test_a_worker_killed_in_mid_fit_loses_nothing(client, tmp_path):
    class Fatal(DecisionTreeRegressor):
        def fit(self, X, y):
            (tmp_path / str(self.random_state)).touch()
            if len(list(tmp_path.iterdir())) > 8:
                try:
                    (tmp_path / "killed").touch(exist_ok=False)
                except FileExistsError:
                    pass
                else:
                    os.kill(os.getpid(), signal.SIGKILL)
            return super().fit(X, y)

    with joblib.parallel_config(backend="dask"):
        model = fit(X, Fatal())
    assert (tmp_path / "killed").exists()
    assert_same_as_serial(model)


def test_a_fit_survives_the_loss_of_every_worker(client, tmp_path):
    client.wait_for_workers(2)
    workers = list(client.run(os.getpid).values())

    class Fatal(DecisionTreeRegressor):
        def fit(self, X, y):
            if os.getpid() in workers:
                for pid in sorted(workers, key=lambda pid: pid == os.getpid()):
                    os.kill(pid, signal.SIGKILL)
            return super().fit(X, y)

    with joblib.parallel_config(backend="dask"):
        assert_same_as_serial(fit(X, Fatal()))


def test_the_default_model_is_the_same_on_a_cluster(client):
    model = EnsembleRegressor(n_members=4, random_state=0)
    serial = clone(model).fit(X[:100], y[:100])
    with joblib.parallel_config(backend="dask"):
        model.set_params(n_jobs=-1).fit(X[:100], y[:100])
    assert model.error_ == pytest.approx(serial.error_, rel=1e-9)
    assert np.allclose(
        model.predict(X[:500]), serial.predict(X[:500]), rtol=1e-9
    )


def test_a_large_table_stays_out_of_the_graph(client):
    wide = np.tile(X, 100)  # 16 MB
    with (
        joblib.parallel_config(backend="dask"),
        warnings.catch_warnings(action="error", category=UserWarning),
    ):
        assert fit(wide, DecisionTreeRegressor(max_features=1)).error_ > 0
