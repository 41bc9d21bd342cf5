"""Limits on memory and threads are respected, however they are set."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from importlib.metadata import version

import numpy as np
import psutil
import pytest

from ensemble_lit import EnsembleClassifier, EnsembleRegressor
from ensemble_lit.core import memory
from ensemble_lit.core.memory import memory_limit
from ensemble_lit.models import threads


@pytest.mark.parametrize(
    ("group", "files", "limit"),
    [
        ("0::/", {"memory.max": "1000\n"}, 1000),
        ("0::/a/b", {"a/memory.max": "900", "a/b/memory.max": "max"}, 900),
        ("4:memory:/docker/x", {"memory/memory.limit_in_bytes": "800"}, 800),
        ("0::/", {"memory.max": "max"}, None),
        (None, {}, None),
    ],
)
def test_a_containers_limit_is_read(group, files, limit, tmp_path):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": group}).items():
        if text is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
    assert memory_limit(tmp_path) == (limit or psutil.virtual_memory().total)


class OpenMPBlas(threading.local):
    """A BLAS whose limit belongs to the thread that set it."""

    num_threads = 4

    @property
    def lib_controllers(self):
        return [self]

    @contextmanager
    def limit(self, limits):
        before, self.num_threads = self.num_threads, limits
        yield
        self.num_threads = before


def test_the_limit_reaches_helper_threads(monkeypatch):
    blas, everyone = OpenMPBlas(), threading.Barrier(4, timeout=30)
    monkeypatch.setattr(threads, "_libraries", lambda _: blas)

    def work(_):
        everyone.wait()
        return blas.num_threads

    with threads.thread_pool() as pool:
        assert pool.map(work, range(4)) == [1, 1, 1, 1]
    assert blas.num_threads == 4


def test_omp_num_threads_holds_if_blas_cannot_be_asked(monkeypatch):
    nothing = threads._libraries("no such interface")
    monkeypatch.setattr(threads, "_libraries", lambda _: nothing)
    monkeypatch.setenv("OMP_NUM_THREADS", "7,2")
    with threads.thread_pool() as pool:
        assert pool.n_threads == 7


def test_the_package_has_a_version_and_loads_its_figures_late():
    code = (
        "import sys, ensemble_lit as e; assert 'matplotlib' not in sys.modules;"
        "assert e.figures.report and not hasattr(e, 'x'); print(e.__version__)"
    )
    shown = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert shown.strip() == version("ensemble_lit")


def test_a_default_model_that_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "_LIMIT", 10**8)
    X = np.random.default_rng(0).normal(size=(10_000, 100))
    with pytest.raises(MemoryError, match="Keeping 1,001 members"):
        EnsembleRegressor(n_members=1001).fit(X[:100], X[:100].sum(1))
    with pytest.raises(MemoryError, match="1,000 classes"):
        EnsembleClassifier().fit(X, np.arange(10_000) // 10)
