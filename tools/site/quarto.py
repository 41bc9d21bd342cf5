"""Have Quarto, which uses one core, render a project on all of them."""

import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count

from tools.site.book import BookError

HOME = "index.ipynb"


def shares(pages: Iterable[Path], n_cores: int) -> list[list[str]]:
    """The top folders and pages, dealt evenly, with the home page's share last.

    Quarto reads the project and compiles its style again for each path that it
    is given. So it is given whole folders, and not their pages.
    """
    sizes = Counter(page.parts[0] for page in pages)
    dealt: list[list[str]] = [[] for _ in range(min(n_cores, len(sizes)))]
    for name, _ in sizes.most_common():
        min(dealt, key=lambda share: sum(sizes[n] for n in share)).append(name)
    # Every other share writes a redirection in the home page's place.
    return sorted(dealt, key=lambda share: HOME in share)


def render(project: Path, pages: Iterable[Path], site: Path) -> None:
    """Write `pages` into `site`. Each core has its own copy of the project."""

    def run(share: list[str]) -> Path:
        copy = shutil.copytree(project, Path(scratch, Path(share[0]).stem))
        for name in share:
            command = ["quarto", "render", name, "--no-clean"]
            done = subprocess.run(
                command, cwd=copy, capture_output=True, text=True
            )
            if done.returncode:
                raise BookError(f"Quarto failed.\n{done.stderr}")
        return copy / "_docs"

    with TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        for output in list(pool.map(run, shares(pages, cpu_count()))):
            shutil.copytree(output, site, dirs_exist_ok=True)
