"""The static site's sliders, moved by keyboard."""

import json
from itertools import product

import pytest
from built import HTML, LIVE, SITE
from playwright.sync_api import expect

PIXELS = """async (img) => {
    await img.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [img.naturalWidth, img.naturalHeight];
    canvas.getContext("2d").drawImage(img, 0, 0);
    return canvas.toDataURL();
}"""


def picture(form):
    image = form.locator("img")
    expect(image).not_to_have_attribute("aria-busy", "true")
    return hash(image.evaluate(PIXELS))


def stops(slider):
    return json.loads(slider.get_attribute("data-stops"))


def check_agreement(form):
    """The frame, the thumbs and the values on show all say the same."""
    sliders = form.locator("input").all()
    at = [slider.input_value() for slider in sliders]
    assert (
        form.locator("img")
        .get_attribute("src")
        .endswith(f"/{'-'.join(at)}.png")
    )
    wanted = [stops(s)[int(i)] for s, i in zip(sliders, at, strict=True)]
    assert form.locator(".value").all_text_contents() == wanted


def test_the_six_figures_and_the_planner_have_a_dozen_sliders():
    parts = "1_ambiguity/", "2_theory/", "3_practice/"
    figures = [name for name in LIVE if name.startswith(parts)]
    assert len(figures) >= 7
    assert sum(HTML[name].count('type="range"') for name in figures) >= 12


@pytest.mark.parametrize("live", LIVE)
def test_every_slider_changes_its_picture(page, site, live):
    page.goto(site + live)
    for form in page.locator(".explorer form").all():
        opening = picture(form)
        # Sliders stay where they were left, so each meets a new combination.
        for slider in form.locator("input").all():
            seen = set()
            for key in "Home", "End", "ArrowLeft":
                slider.press(key)
                seen.add(picture(form))
                check_agreement(form)
            assert len(seen) > 1, slider.get_attribute("aria-label")
        form.get_by_role("button", name="Reset").press("Enter")
        page.wait_for_timeout(50)
        assert picture(form) == opening
        check_agreement(form)


@pytest.mark.parametrize("live", LIVE)
def test_every_combination_has_a_frame(page, site, live):
    page.goto(site + live)
    for form in page.locator(".explorer form").all():
        folder = (SITE / live).parent / form.get_attribute("data-folder")
        ranges = [range(len(stops(s))) for s in form.locator("input").all()]
        wanted = {"-".join(map(str, at)) for at in product(*ranges)}
        assert {path.stem for path in folder.glob("*.png")} == wanted


def test_a_missing_frame_is_reported(page, site):
    page.goto(site + "index.html", wait_until="networkidle")
    page.route("**/*.png", lambda route: route.abort())
    page.locator(".explorer input").first.press("Home")
    expect(page.locator(".explorer [role=status]")).to_contain_text("not be")


def test_sliders_work_in_a_page_opened_from_disk(browser):
    with browser.new_page() as page:
        page.goto((SITE / "index.html").as_uri())
        form = page.locator(".explorer form")
        form.locator("input").first.press("Home")
        check_agreement(form)
        form.locator("img").evaluate("(img) => img.decode()")
