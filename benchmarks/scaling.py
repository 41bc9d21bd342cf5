"""The cost of ten times the rows, and of ten times the members."""

from functools import partial

from sklearn.linear_model import Ridge

import ensemble_lit as el
from benchmarks.datasets import synthetic
from benchmarks.timing import peak_megabytes, print_table, race


def calls(n, size):
    X, y = synthetic(n, 10)
    table = synthetic(n, size)[0]
    models = {
        "EnsembleRegressor": el.EnsembleRegressor(Ridge(), n_members=size),
        "RidgeEnsemble": el.RidgeEnsemble(1.0, n_members=size),
        "NetworkEnsemble": el.NetworkEnsemble(max_iter=1, n_members=size),
    }
    found = {
        "decompose": partial(el.decompose, table, y),
        "holdout_masks": partial(el.holdout_masks, n, size, 0.2),
        "blend": partial(el.blend, table, y),
    }
    for name, model in models.items():
        found[f"{name}.fit"] = partial(model.fit, X, y)
        found[f"{name}.predict"] = partial(model.predict, X)
    model = models["EnsembleRegressor"]
    return found | {
        "model.ambiguity": partial(model.ambiguity, X),
        "predict_interval": partial(model.predict_interval, X),
        "query, cover": partial(model.query, X, X[:100], 10),
        "query, ambiguity": partial(
            model.query, X, X[:100], 10, strategy="ambiguity"
        ),
    }


def rows(n, size):
    shapes = calls(n, size), calls(10 * n, size), calls(n, 10 * size)
    for name in shapes[0]:
        base, longer, wider = race(
            *(shape[name] for shape in shapes), budget=0.5
        )
        memory = peak_megabytes(shapes[1][name])
        yield f"`{name}`", 1e3 * base, longer / base, wider / base, memory


def main(n=100_000, size=10):
    print_table(
        [
            f"{n:,} rows, {size} members",
            "ms",
            "10 × rows",
            "10 × members",
            f"MB at {10 * n:,} rows",
        ],
        rows(n, size),
    )


if __name__ == "__main__":
    main()
