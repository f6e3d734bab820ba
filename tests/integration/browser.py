"""Opens podfit's HTML report in headless Chromium."""

import json
import pathlib
import sys
import unittest

from selenium.webdriver.common.by import By

# The builders of manifests and snapshots are those of the commands' tests, and the browser is the benchmark's.
ROOT = pathlib.Path(__file__).parents[2]
sys.path += [str(ROOT / "tests/commands"), str(ROOT / "bench")]
from headless import start_browser  # noqa: E402


class InBrowser:
    """For a CommandTest. A console message or a request beyond the page itself fails any of its tests."""

    browser = None

    @classmethod
    def setUpClass(cls):
        if InBrowser.browser is None:
            InBrowser.browser = start_browser()
            unittest.addModuleCleanup(InBrowser.browser.quit)

    def setUp(self):
        super().setUp()
        self.pages = []
        self.browser.get("about:blank")
        self.console()
        self.requested()

    def tearDown(self):
        self.assertEqual((self.console(), self.requested()), ([], self.pages))

    def console(self):
        return [each["message"] for each in self.browser.get_log("browser")]

    def requested(self):
        events = [json.loads(each["message"])["message"] for each in self.browser.get_log("performance")]
        urls = [each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"]
        return [url for url in urls if url != "data:,"]

    def open(self, *arguments):
        """Runs a command, opens its page, and returns its JSON report."""
        self.page = self.folder / f"report-{len(self.pages)}.html"
        done = self.podfit(*arguments, "-o", f"html={self.page}", "-o", "json=report.json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.reopen()
        self.assertEqual((self.console(), self.texts("#fallback")), ([], []), arguments)
        return json.loads((self.folder / "report.json").read_bytes())

    def reopen(self):
        self.pages.append(self.page.as_uri())
        self.browser.get(self.pages[-1])

    def script(self, body, *arguments):
        return self.browser.execute_script(body, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def text(self, selector):
        (only,) = self.texts(selector)
        return only

    def rows(self, selector):
        cells = "[...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(e => e.textContent))"
        return self.script(f"return {cells}", f"{selector} tbody tr")

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd"), strict=True))

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def unfold(self):
        """Opens all that is closed, and so has it drawn."""
        self.script("""for (let round = 0; round < 3; ++round)
            for (const head of document.querySelectorAll('details:not([open]) > summary')) head.click()""")
