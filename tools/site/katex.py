"""Fetch KaTeX once, so that the site can serve it itself."""

import shutil
import subprocess
import tarfile
from pathlib import Path

from tools.site.book import BookError

VERSION = "0.16.22"
# Every current browser reads WOFF2, which KaTeX's style sheet lists first.
WANTED = ("dist/katex.min.js", "dist/katex.min.css", ".woff2", "LICENSE")


def fetch_katex(cache: Path) -> Path:
    """KaTeX's archive, which is kept in `cache`."""
    cache.mkdir(exist_ok=True)
    archive = cache / f"katex-{VERSION}.tgz"
    if not archive.exists():
        if not (npm := shutil.which("npm")):
            raise BookError(
                "The site needs npm once, to fetch KaTeX. Install Node.js."
            )
        command = [npm, "pack", "--loglevel=error", f"katex@{VERSION}"]
        if subprocess.run(command, cwd=cache).returncode:
            raise BookError("npm could not fetch KaTeX; see its message.")
    return archive


def unpack_katex(archive: Path, target: Path) -> None:
    with tarfile.open(archive) as tar:
        for member in tar:
            content = tar.extractfile(member)
            if content and member.name.endswith(WANTED):
                name = Path(member.name).name
                folder = target / "fonts" if "woff" in name else target
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.read())
