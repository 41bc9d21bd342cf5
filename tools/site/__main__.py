"""Build the site into _docs/."""

import sys
from argparse import ArgumentParser

from tools.site.book import BookError, chapters
from tools.site.build import build


def main() -> None:
    parser = ArgumentParser("python -m tools.site", description=__doc__)
    parser.add_argument(
        "only",
        nargs="*",
        metavar="NAME",
        help="build only the notebooks whose path contains one of these; "
        "links to other pages will then lead nowhere",
    )
    only = parser.parse_args().only
    chosen = [
        chapter
        for chapter in chapters()
        if not only or any(name in chapter.page.as_posix() for name in only)
    ]
    if not chosen:
        parser.error(f"no notebook's path contains any of {only}")
    try:
        build(chosen, whole=not only)
    except BookError as error:
        sys.exit(f"error: {error}")
    print("To read the site: python3 -m http.server --directory _docs")


main()
