"""Every page of the built site, as a reader's browser shows it."""

import re
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urldefrag
from urllib.request import urlopen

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
            assert not address.endswith((".ipynb", ".md")), link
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
    assert page.evaluate(SIDEWAYS) <= 0
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function(f"{SIDEWAYS} <= 0", timeout=2000)
    assert (faults, page.outside) == ([], [])


@pytest.mark.parametrize(("here", "following"), list(pairwise(BOOK)))
def test_next_follows_the_reading_order(page, site, here, following):
    page.goto(site + here)
    page.locator(".nav-page-next a").click()
    expect(page).to_have_url(site + following)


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
