"""Chromium, and the built site served from a sub-path of localhost."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from built import HTML, SITE
from playwright.sync_api import sync_playwright


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        if not HTML:
            pytest.exit("There is no site in _docs/. Run `make docs`.", 1)
        metafunc.parametrize("name", HTML)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site's address."""
    root = tmp_path_factory.mktemp("www")
    (root / "book").symlink_to(SITE)
    handler = partial(QuietHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/book/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.exit("The browser tests need `chromium` on PATH.", 1)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab with an empty cache. It lists outside requests, and blocks them."""
    context = browser.new_context(viewport={"width": 1366, "height": 900})
    page = context.new_page()
    page.outside = []

    def block(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith("http://127.0.0.1:"), block)
    yield page
    context.close()
