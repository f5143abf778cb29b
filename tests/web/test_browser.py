"""The `ui` command, in Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from stories import story_rows

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DRIVER = shutil.which("chromedriver")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver on PATH"),
]


class Browser(webdriver.Chrome):
    def until(self, condition):
        return WebDriverWait(self, 60, 0.1, [WebDriverException]).until(lambda _: condition())

    def find(self, selector, words=""):
        """Wait for an element that shows these words."""
        return self.until(lambda: next((each for each in self.all(selector) if words in each.text), None))

    def all(self, selector):
        return self.find_elements("css selector", selector)

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in [
        "--headless",
        "--window-size=1280,900",
        "--no-proxy-server",
        *["--no-sandbox"] * is_root,
    ]:
        options.add_argument(argument)
    downloads = tmp_path_factory.mktemp("downloads")
    options.add_experimental_option(
        "prefs", {"download.default_directory": str(downloads), "intl.accept_languages": "en"}
    )
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Browser(options, webdriver.ChromeService(DRIVER)) as opened:
        opened.downloads = downloads
        yield opened


@contextmanager
def app(browser, workspace):
    """Open the link that `ui` prints. No page may log an error, such as one of its security policy."""
    words = [sys.executable, "-m", "topictide", "ui", "--no-browser", "--port=0", "-w", workspace.folder]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            browser.get(link := process.stdout.readline())
            yield link.partition("/?")[0]
        finally:
            process.terminate()
    assert process.returncode == 0
    assert browser.get_log("browser") == []


def test_a_newcomer_gets_from_a_file_to_a_correction_a_watch_and_a_report(browser, workspace, jsonl):
    rows = [{"text": r["text"], "published": r["published"], "ward": r["source"]} for r in story_rows()]
    with app(browser, workspace):
        browser.find("[type=file]").send_keys(str(jsonl(rows)))
        Select(browser.find("#role2")).select_by_value("kept")
        browser.find(".rows small", "herald")
        browser.find("button", "Import").click()
        browser.find("a", "See the hot list").click()
        browser.find(".tabs a", "By ward").click()
        browser.find(".division td", "courier")
        browser.back()
        browser.find(".hot a", "Orlin").click()
        browser.find("#D1 summary").click()
        browser.find("#D1 .text", "swamp Teller valley farms")
        browser.find("#D1 input").click()
        browser.find(".selection button", "Split off").click()
        button = browser.find("[method=post] button")
        webdriver.ActionChains(browser).double_click(button).perform()
        browser.find(".notice a", "Undo").click()
        browser.find("button", "Undo").click()
        browser.find(".notice", "undone")
        browser.find(".toolbar a", "Watch").click()
        browser.find("button", "Start watching").click()
        browser.find("#D2 button", "Wrong").click()
        browser.find(".totals", "3")
        browser.find("summary", "Download").click()
        browser.find("a", "Word").click()
        assert browser.until(lambda: list(browser.downloads.glob("*.docx")))[0].read_bytes()[:2] == b"PK"


def test_it_works_by_keyboard_and_fits_a_phone(browser, shared_workspace):
    with app(browser, shared_workspace) as address:
        browser.press("/", "lift", Keys.ENTER)
        browser.find("mark", "lift")
        browser.find("#D12 input").send_keys(Keys.SPACE)
        browser.press(Keys.TAB, Keys.ENTER)
        browser.find(".reading", "<img src=x")
        browser.find(".selection", "Selected: 1")
        browser.find(".menu summary").send_keys(Keys.ENTER)
        assert browser.all(".menu[open]")
        browser.press(Keys.ESCAPE)
        assert not browser.all(".menu[open]")
        phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        for path in (
            "/",
            "/topics/1",
            "/search?q=flood",
            "/sources",
            "/watches/new",
            "/correct/mute?topic=1",
        ):
            browser.get(address + path)
            assert browser.execute_script("return document.documentElement.scrollWidth") == 360, path
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
