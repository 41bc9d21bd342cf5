"""`python -m ensemble_lit`; nbs/4_figures/90_main.ipynb explains it."""

from ensemble_lit.figures.main import main

if __name__ == "__main__":
    main()
