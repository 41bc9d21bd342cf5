"""Every page of the built site, as a reader's browser shows it."""

import re
import subprocess
import sys
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urldefrag
from urllib.request import urlopen

import nbclient
import nbformat
import pytest
from playwright.sync_api import expect

from tools.site.book import chapters

BOOK = [chapter.page.with_suffix(".html").as_posix() for chapter in chapters()]
PROSE = """() => {
    const body = document.body.cloneNode(true);
    const skipped = "pre, code, script, style, noscript, .katex";
    body.querySelectorAll(skipped).forEach((each) => each.remove());
    return body.textContent;
}"""
# An equation, table or listing may scroll in a box of its own.
SIDEWAYS = "document.documentElement.scrollWidth - innerWidth"


@cache
def identifiers(address):
    with urlopen(address) as response:
        return set(re.findall(r'\bid="([^"]+)"', response.read().decode()))


def check_typesetting(page):
    assert not page.locator(".katex-error, .math:not(:has(.katex))").count()
    # KaTeX shows an unknown command in red.
    assert not page.locator(".katex [style*='#cc0000']").count()
    raw = r".{0,30}(?:\\[a-zA-Z]{2,}|\$\S[^$\n]*\S\$|:::|\]\(|\{#|#\|).{0,30}"
    assert re.findall(raw, page.evaluate(PROSE)) == []


def check_links(page, site):
    for link in set(page.evaluate("[...document.links].map((a) => a.href)")):
        if link.startswith("http://127.0.0.1:"):
            address, fragment = urldefrag(link)
            assert address.startswith(site), link
            is_download = address.startswith(site + "notebooks/")
            assert is_download or not address.endswith((".ipynb", ".md")), link
            assert unquote(fragment) in {"", *identifiers(address)}, link


def check_pictures(page):
    for image in page.locator("main img").all():
        assert len(image.get_attribute("alt") or "") > 20
        image.evaluate(
            "(img) => { img.loading = 'eager'; return img.decode() }"
        )


def test_page(page, site, name):
    faults, responses = [], []
    page.on("console", lambda m: m.type == "error" and faults.append(m.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda response: responses.append(response))
    page.goto(site + name, wait_until="networkidle")
    assert [each.url for each in responses if not each.ok] == []
    # The server here does not compress, so a real host sends less.
    sizes = [int(each.headers["content-length"]) for each in responses]
    assert sum(sizes) < 1.5e6

    check_typesetting(page)
    check_links(page, site)
    check_pictures(page)
    if following := dict(pairwise(BOOK)).get(name):
        link = page.locator(".nav-page-next a")
        expect(link).to_have_js_property("href", site + following)
    assert page.evaluate(SIDEWAYS) <= 0
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function(f"{SIDEWAYS} <= 0", timeout=2000)
    assert (faults, page.outside) == ([], [])


def test_next_leads_to_the_next_chapter(page, site):
    page.goto(site + BOOK[1])
    page.locator(".nav-page-next a").click()
    expect(page).to_have_url(site + BOOK[2])


def test_search_leads_to_a_page(page, site):
    page.goto(
        site + "1_ambiguity/01_decomposition.html", wait_until="networkidle"
    )
    page.locator(".aa-Input").first.fill("holdout_masks")
    page.locator(".search-result-link").first.click()
    expect(page).to_have_url(
        re.compile(re.escape(site) + r"(?!1_ambiguity/01_)")
    )
    expect(page.locator("main")).to_contain_text("holdout_masks")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("groups", "4_guides/|api/"),
        ("interval", "4_guides/|api/"),
        ("EnsembleRegressor", r"api/EnsembleRegressor\.html[^#]*$"),
        ("confidence interval", "4_guides/|api/|3_practice/12_ranges"),
        ("SK 10", "2_theory/02_ensemble.*#equation-sk-10$"),
    ],
)
def test_search_puts_the_answer_first(page, site, query, first):
    page.goto(site + "index.html", wait_until="networkidle")
    page.locator(".aa-Input").first.fill(query)
    result = page.locator(".search-result-link").first
    expect(result).to_have_attribute("href", re.compile(first))


def test_search_holds_prose_and_no_code(page, site):
    index = page.request.get(site + "search.json").text()
    assert "ambiguity" in index
    assert "plt.subplots" not in index


def test_the_keyboard_opens_a_section_of_the_sidebar(page, site):
    page.goto(site + "index.html", wait_until="networkidle")
    sidebar = page.locator("#quarto-sidebar")
    chapter = sidebar.locator("a[href*='1_ambiguity/01_']")
    expect(chapter).to_be_hidden()
    sidebar.get_by_text("The puzzle").locator("..").press("Tab")
    page.keyboard.press("Enter")
    expect(chapter).to_be_visible()


def test_a_phone_shows_legible_figures_and_whole_equations(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    for name in "index.html", "1_ambiguity/03_holdouts.html":
        page.goto(site + name)
        # Text of 10 points, in a figure of 7 inches, is then 10 pixels high.
        assert page.locator("main img").first.bounding_box()["width"] >= 504
    page.goto(site + "docs/equations.html")
    check = page.locator("main td:last-child").first.bounding_box()
    assert check["x"] + check["width"] <= 390


def test_a_guide_runs_when_pasted_into_an_empty_folder(page, site, tmp_path):
    page.goto(site + "4_guides/09_scaling_out.html")
    code = page.locator("main pre.python:visible").all_inner_texts()
    assert len(code) > 3
    (tmp_path / "pasted.py").write_text("\n".join(code), "utf-8")
    subprocess.run([sys.executable, "pasted.py"], cwd=tmp_path, check=True)


def test_a_downloaded_chapter_runs(page, site, tmp_path):
    page.goto(site + "1_ambiguity/01_decomposition.html")
    with page.expect_download() as download:
        page.get_by_text("Download this notebook").click()
    notebook = nbformat.read(download.value.path(), 4)
    assert notebook.cells[0].source.startswith(f"# {chapters()[1].title}")
    nbclient.execute(notebook, cwd=tmp_path)
