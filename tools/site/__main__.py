"""Build the site into _docs/."""

import sys
from argparse import ArgumentParser

from tools.site.book import BookError
from tools.site.build import build


def main() -> None:
    parser = ArgumentParser("python -m tools.site", description=__doc__)
    parser.add_argument(
        "only",
        nargs="*",
        metavar="NAME",
        help="build only the pages whose path contains one of these, such as "
        "index, 2_theory, docs or api; links to other pages will lead nowhere",
    )
    try:
        build(parser.parse_args().only or [""])
    except BookError as error:
        sys.exit(f"error: {error}")
    print("To read the site: python3 -m http.server --directory _docs")


main()
