"""A slider redraws its figure in real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tools.site.book import NOTEBOOKS, ROOT


@pytest.fixture
def lab(tmp_path):
    """The address of a copy of the landing page, in a private JupyterLab."""
    (tmp_path / "nbs").mkdir()
    shutil.copy(NOTEBOOKS / "index.ipynb", tmp_path / "nbs")
    shutil.copy(ROOT / "settings.ini", tmp_path)
    token, home = secrets.token_hex(), tmp_path / "jupyter"
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"
    server = subprocess.Popen(
        [
            *(sys.executable, "-m", "jupyterlab", "--no-browser"),
            *("--allow-root", "--ip=127.0.0.1", "--port=0"),
            "--expose-app-in-browser",
            # None of these may call out.
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ],
        cwd=tmp_path,
        env=os.environ
        | dict.fromkeys(folders, str(home))
        | {"JUPYTER_TOKEN": token},
    )
    try:
        deadline = time.monotonic() + 60
        while not list(home.glob("jpserver-*-open.html")):
            assert server.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.2)
        about = next(home.glob("jpserver-*.json")).read_text()
        port = json.loads(about)["port"]
        yield f"http://127.0.0.1:{port}/lab/tree/nbs/index.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(30)


def test_a_slider_redraws_and_the_reset_restores(page, lab):
    page.set_default_timeout(90_000)
    # JupyterLab draws only the cells in view.
    page.set_viewport_size({"width": 1100, "height": 4500})
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    image = page.locator("img.widget-image")
    opening = image.screenshot()

    for act, is_opening in [
        (lambda: page.locator(".noUi-handle").first.press("ArrowLeft"), False),
        (page.get_by_role("button", name="Reset").click, True),
    ]:
        before = image.get_attribute("src")
        act()
        expect(image).not_to_have_attribute("src", before, timeout=30_000)
        image.evaluate("(img) => img.decode()")
        assert (image.screenshot() == opening) == is_opening
