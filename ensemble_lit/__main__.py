"""`python -m ensemble_lit`; nbs/5_internals/44_command.ipynb explains it."""

from ensemble_lit.figures.main import main

if __name__ == "__main__":
    main()
