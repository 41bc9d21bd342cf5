"""The book as a static site. `python -m tools.site --help` tells more."""
