"""Run a copy of a notebook in an empty folder, as the site's reader would."""

import os
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tools.site.book import ROOT, BookError, Chapter, settings
from tools.site.standalone import standalone

SETUP = """\
%config InlineBackend.figure_formats = ["retina"]
from tools.site.kernel import install
install({folder!r}, {slider_steps}, {max_frames})
del install
"""


def execute(chapter: Chapter, out: Path) -> None:
    """Write the executed notebook, and its sliders' frames, under `out`."""
    copy = out / chapter.page
    frames = copy.with_name(f"{copy.stem}_frames")
    notebook = standalone(chapter)
    setup = SETUP.format(folder=str(frames), **settings()["site"])
    notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
    client = NotebookClient(
        notebook, store_widget_state=False, shutdown_kernel="immediate"
    )
    # Each notebook has a core, so BLAS keeps to one thread.
    env = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    # Otherwise each kernel would compile the library again.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        with TemporaryDirectory() as empty:
            client.execute(cwd=empty, env=env, stderr=DEVNULL)
    except CellExecutionError as error:
        raise BookError(f"{chapter.page} failed.\n{error}") from None
    del notebook.cells[0]
    for cell in notebook.cells:
        # IPython reports a failure to display something, and carries on.
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                trace = "\n".join(output.traceback)
                raise BookError(f"{chapter.page} failed.\n{trace}")
    copy.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, copy)
