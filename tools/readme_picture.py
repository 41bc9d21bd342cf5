"""Draw the README's picture: SK figure 1, with simulated points."""

from pathlib import Path

from ensemble_lit.figures import Overlay, sk_figure_1

PICTURE = Path(__file__).parents[1] / "docs" / "sk_figure_1.png"


def main() -> None:
    overlay = Overlay(n_inputs=250, n_runs=60, random_state=0)
    sk_figure_1(overlay).figure().savefig(PICTURE, dpi=150)
    print(f"wrote {PICTURE}")


if __name__ == "__main__":
    main()
