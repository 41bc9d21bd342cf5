"""`NetworkEnsemble` against bagged `MLPRegressor`, and against compiled JAX.

All train the same architecture with Adam, in single precision, for the same
number of steps, each member on 80% of the rows. Our time is all of `fit`, with
its checks and its error estimate. JAX's leaves out compilation and dealing the
batches. Leave OMP_NUM_THREADS unset, or our default is a single thread.
"""

import warnings
from functools import partial
from math import ceil

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.ensemble import BaggingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from benchmarks.timing import print_table, race
from ensemble_lit import NetworkEnsemble, holdout_masks

HOLDOUT, BATCH = 0.2, 200
# rows, features, members, hidden units, epochs
SHAPES = [(200, 5, 50, 20, 500), (2000, 10, 20, 50, 100)]


class QuietMLP(MLPRegressor):
    """Runs out of epochs by design, and keeps quiet about it in workers too."""

    def fit(self, X, y):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return super().fit(X, y)


def ours(X, y, n_members, recipe, n_jobs):
    model = NetworkEnsemble(
        **recipe,
        n_members=n_members,
        holdout=HOLDOUT,
        n_jobs=n_jobs,
        random_state=0,
    )
    return lambda: model.fit(X, y).predict


def bagging(X, y, n_members, recipe, n_jobs):
    network = QuietMLP(**recipe, n_iter_no_change=np.inf)
    model = BaggingRegressor(
        make_pipeline(StandardScaler(), network),
        n_members,
        max_samples=1 - HOLDOUT,
        bootstrap=False,
        n_jobs=n_jobs,
        random_state=0,
    )
    return lambda: model.fit(X, y).predict


def compiled(X, y, n_members, recipe):
    """One network's whole training as a `scan`, under `vmap` and `jit`."""
    import jax
    import jax.numpy as jnp

    rng = np.random.default_rng(0)
    masks = holdout_masks(len(X), n_members, HOLDOUT, random_state=rng)
    rows = np.array([rng.permutation(np.flatnonzero(~m)) for m in masks.T])
    rows = rows.reshape(n_members, ceil(rows.shape[1] / BATCH), -1)
    n_steps = recipe["max_iter"] * rows.shape[1]
    g = getattr(jax.nn, recipe["activation"])
    (units,), d = recipe["hidden_layer_sizes"], X.shape[1]
    start = [
        rng.uniform(-1, 1, (n_members, *shape)) * (6 / (units + fan)) ** 0.5
        for *shape, fan in [(d, units, d), (units, d), (units, 1), (1, 1)]
    ]

    def output(w, inputs):
        return g(inputs @ w[0] + w[1]) @ w[2] + w[3]

    def cost(w, inputs, wanted):
        decay = recipe["alpha"] * (jnp.sum(w[0] ** 2) + jnp.sum(w[2] ** 2))
        squares = jnp.sum((output(w, inputs) - wanted) ** 2)
        return (squares + decay) / (2 * len(wanted))

    @jax.jit
    @jax.vmap
    def train(w, inputs, wanted):
        def step(state, t):
            w, m, v = state
            batch = t % len(inputs)
            slope = jax.grad(cost)(w, inputs[batch], wanted[batch])
            m = jax.tree.map(lambda m, s: 0.9 * m + 0.1 * s, m, slope)
            v = jax.tree.map(lambda v, s: 0.999 * v + 0.001 * s * s, v, slope)
            rate = recipe["learning_rate_init"]
            rate *= jnp.minimum(1, 5 * (1 - (t - 1) / n_steps))  # as we cool
            rate *= jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
            w = jax.tree.map(
                lambda w, m, v: w - rate * m / (jnp.sqrt(v) + 1e-8), w, m, v
            )
            return (w, m, v), None

        zeros = jax.tree.map(jnp.zeros_like, w)
        steps = jnp.arange(1, n_steps + 1)
        return jax.lax.scan(step, (w, zeros, zeros), steps)[0][0]

    arguments = jax.tree.map(jnp.asarray, (start, X[rows], y[rows]))

    def fit():
        w = jax.block_until_ready(train(*arguments))
        return lambda X: jax.vmap(output, (0, None))(w, X).mean(0)

    return fit


def row(n_rows, n_features, n_members, n_units, n_epochs, activation):
    data = make_friedman1(n_rows + 5000, n_features, noise=1, random_state=0)
    X, y = (scale(part).astype(np.float32) for part in data)
    recipe = {
        "hidden_layer_sizes": (n_units,),
        "activation": activation,
        "alpha": 0.1,
        "max_iter": n_epochs,
        "learning_rate_init": 0.01,
    }
    problem = X[:n_rows], y[:n_rows], n_members, recipe
    rivals = {
        "NetworkEnsemble": ours(*problem, None),
        "NetworkEnsemble, n_jobs=1": ours(*problem, 1),
        "bagged MLPRegressor, n_jobs=1": bagging(*problem, 1),
        "bagged MLPRegressor, n_jobs=-1": bagging(*problem, -1),
        "JAX vmap, compiled": compiled(*problem),
    }
    predictors = {}

    def run(name):
        predictors[name] = rivals[name]()

    seconds = race(*[partial(run, name) for name in rivals])
    own, serial, *bagged, jax = seconds
    ours_error, _, *others = (
        np.mean((predictors[name](X[n_rows:]) - y[n_rows:]) ** 2)
        for name in rivals
    )
    title = (
        f"{n_members} of {n_units} {activation} units, "
        f"{n_rows} × {n_features}, {n_epochs} epochs"
    )
    times = own, serial / own, min(bagged) / own, jax / own
    return title, *times, float(ours_error / min(others))


def main(shapes=SHAPES) -> None:
    rivals = ["ours, one thread", "bagged `MLPRegressor`", "JAX"]
    print_table(
        ["networks", "fit (s)", *rivals, "test error ÷ the better peer's"],
        (row(*shape, g) for shape in shapes for g in ("relu", "tanh")),
    )


if __name__ == "__main__":
    main()
