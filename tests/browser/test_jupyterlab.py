"""What a reader does in the JupyterLab that `make lab` starts."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tools.site.book import ROOT

DIRTY = "jupyterapp.shell.currentWidget.context.model.dirty"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address of `make lab`, run in a copy of the repository."""
    copy, home = map(tmp_path_factory.mktemp, ["book", "home"])
    for folder in "nbs", "docs", "tools":
        shutil.copytree(ROOT / folder, copy / folder)
    for file in "Makefile", "settings.ini":
        shutil.copy(ROOT / file, copy)
    (copy / ".venv").symlink_to(ROOT / ".venv")
    token = secrets.token_hex()
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"
    arguments = [
        "--no-browser --allow-root --ip=127.0.0.1 --port=0",
        "--expose-app-in-browser",
        # None of these may call out.
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    make = subprocess.Popen(
        [
            "make",
            "--old-file=.venv/has-dev",
            "lab",
            f"ARGS={' '.join(arguments)}",
        ],
        cwd=copy,
        env=os.environ
        | dict.fromkeys(folders, str(home))
        | {"JUPYTER_TOKEN": token},
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + 60
        while not list(home.glob("jpserver-*-open.html")):
            assert make.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.2)
        server = json.loads(next(home.glob("jpserver-*.json")).read_text())
        yield f"http://127.0.0.1:{server['port']}/?token={token}"
    finally:
        os.killpg(make.pid, signal.SIGTERM)
        make.wait(30)


@pytest.fixture
def landing(page, lab):
    """The page that the server's own address leads to."""
    page.set_default_timeout(90_000)
    # JupyterLab draws only the cells in view.
    page.set_viewport_size({"width": 1200, "height": 3000})
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    return page


def command(page, name):
    page.evaluate(
        "async (name) => { await jupyterapp.commands.execute(name) }", name
    )


def shown(page):
    return page.locator("#jp-main-dock-panel > .jp-Document:visible")


def follow(page, link, heading):
    shown(page).get_by_role("link", name=link).first.click()
    shown(page).get_by_role("heading", name=heading).first.wait_for()


def test_the_picture_runs_moves_and_survives_saving(landing):
    page = landing
    expect(shown(page)).to_contain_text("Shift+Enter")
    assert not page.evaluate(DIRTY)
    shown(page).locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    image = page.locator("img.widget-image")
    opening = image.screenshot()
    caption = page.locator(
        ".jp-Cell:has(img.widget-image) + .jp-Cell blockquote"
    )
    expect(caption).to_contain_text("dotted sine wave")
    assert caption.bounding_box()["y"] < 1100

    number = page.locator(
        ".widget-hbox:has(.noUi-handle) > .widget-label"
    ).first
    for act, value in [
        (lambda: page.locator(".noUi-handle").first.press("ArrowLeft"), "0.6"),
        (page.get_by_role("button", name="Reset").click, "0.7"),
    ]:
        before = image.get_attribute("src")
        act()
        expect(image).not_to_have_attribute("src", before, timeout=30_000)
        expect(number).to_have_text(value)
        image.evaluate("(img) => img.decode()")
        assert (image.screenshot() == opening) == (value == "0.7")
    assert not page.locator(".widget-readout:visible").count()

    command(page, "docmanager:save")
    command(page, "notebook:shutdown-kernel")
    page.reload()
    shown(page).locator(".jp-RenderedImage img").wait_for()
    expect(shown(page)).not_to_contain_text("model not found")


def test_links_lead_to_pages_that_can_be_read(landing):
    page = landing
    follow(page, "the papers' equations", "Sollich and Krogh")
    expect(shown(page).locator("table:visible")).to_have_count(2)
    page.set_viewport_size({"width": 1200, "height": 800})
    shown(page).get_by_role("link", name="SK 12").click()
    derivation = shown(page).locator(".jp-Cell.jp-mod-active mjx-labels").first
    expect(derivation).to_be_in_viewport(timeout=30_000)

    assert not page.evaluate(DIRTY)
    page.set_viewport_size({"width": 1200, "height": 9000})
    follow(page, "→", "large ensemble")
    follow(page, "←", "A finite ensemble")
    follow(page, "Contents", "2. Exact theory")
