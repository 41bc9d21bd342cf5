"""The sliders in Firefox, whose released builds Playwright cannot drive."""

import json
import shutil
import socket

import pytest
from built import LIVE, SITE
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

LOADED = """const [image] = arguments;
return image.naturalWidth > 0 && !image.hasAttribute("aria-busy");"""


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.fail("This test needs `firefox-esr` or `firefox` on PATH.")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    log = str(tmp_path / "gecko.log")
    client = Marionette(bin=program, port=port, headless=True, gecko_log=log)
    try:
        client.start_session()
        yield client
    finally:
        client.cleanup()


def press(firefox, element, key):
    firefox.execute_script("arguments[0].focus()", [element])
    firefox.actions.sequence("key", "keyboard").send_keys(key).perform()


def shows(firefox, form, at):
    """Wait for the frame of these positions, and check the values on show."""
    image = form.find_element(By.TAG_NAME, "img")
    name = f"/{'-'.join(map(str, at))}.png"
    Wait(firefox, timeout=20, interval=0.02).until(
        lambda _: (
            image.get_attribute("src").endswith(name)
            and firefox.execute_script(LOADED, [image])
        )
    )
    values = form.find_elements(By.CLASS_NAME, "value")
    sliders = form.find_elements(By.TAG_NAME, "input")
    for value, slider, i in zip(values, sliders, at, strict=True):
        assert value.text == json.loads(slider.get_attribute("data-stops"))[i]


def test_every_slider_moves_its_picture_and_resets(firefox, site):
    from_disk = (SITE / "index.html").as_uri()
    for address in [*(site + name for name in LIVE), from_disk]:
        firefox.navigate(address)
        forms = firefox.find_elements(By.CSS_SELECTOR, ".explorer form")
        assert forms
        for form in forms:
            sliders = form.find_elements(By.TAG_NAME, "input")
            start = [int(slider.get_property("value")) for slider in sliders]
            at = start.copy()
            for i, slider in enumerate(sliders):
                at[i] = 0 if start[i] else int(slider.get_property("max"))
                press(firefox, slider, Keys.END if at[i] else Keys.HOME)
                shows(firefox, form, at)
            press(firefox, form.find_element(By.TAG_NAME, "button"), Keys.ENTER)
            shows(firefox, form, start)
