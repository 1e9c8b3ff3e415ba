"""A test case with the page of `secc form` open in headless Chromium."""

import os
import shutil
import time

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.driver.case import CommandCase
from tests.driver.paillier import Key
from tests.form.contents import contents_of
from tests.harness.secc import scratch_folder

TIMEOUT = 40


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    for argument in [
        "--headless=new",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]:
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.ignore_local_proxy_environment_variables()
    return webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))


class FormCase(CommandCase):
    @classmethod
    def setUpClass(cls):
        cls.downloads = cls.enterClassContext(scratch_folder())
        cls.browser = cls.enterClassContext(start_chromium(cls.downloads))

    def tearDown(self):
        self.assertEqual(list(self.downloads.iterdir()), [], "a file was saved unasked")

    def open_form(self, source, flags=""):
        self.build(source)
        self.secc(f"form p.sce -o form.html {flags}")
        self.reload()

    def reload(self):
        self.browser.get((self.folder / "form.html").as_uri())

    def find(self, identifier):
        return self.browser.find_element(By.ID, identifier)

    def text(self, identifier):
        return self.find(identifier).text

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def with_control(self, key):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def paste(self, identifier, text):
        """Through the browser's own clipboard."""
        self.browser.execute_script(
            """const text = arguments[0];
            document.oncopy = (event) => {
              event.clipboardData.setData("text/plain", text);
              event.preventDefault();
            };
            document.getElementById(arguments[1]).focus();""",
            text,
            identifier,
        )
        self.with_control("c")
        self.with_control("v")

    def cells(self, name):
        """The rows that a grid shows, without the spare one."""
        rows = self.browser.execute_script(
            """return [...document.getElementById(arguments[0]).tBodies].map((row) =>
              [...row.querySelectorAll("input, select")].map((cell) =>
                cell.selectedOptions?.[0].text ?? cell.value));""",
            f"input-{name}",
        )
        return rows if any(rows[-1]) else rows[:-1]

    def marked(self):
        found = self.browser.find_elements(By.CSS_SELECTOR, '[aria-invalid="true"]')
        return [each.get_attribute("id") for each in found]

    def is_in_sight(self, element):
        return self.browser.execute_script(
            """const box = arguments[0].getBoundingClientRect();
            return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight;""",
            element,
        )

    def set_size(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def wait_until(self, holds):
        deadline = time.monotonic() + TIMEOUT
        while not (result := holds()):
            self.assertNotIn("Nothing was saved", self.text("status"))
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
        return result

    def collect(self, name):
        """Waits for the file that the page saves, and moves it to `name`."""
        (saved,) = self.wait_until(
            lambda: [path for path in self.downloads.glob("*.enc") if path.stat().st_size]
        )
        self.write(name, saved.read_bytes())
        saved.unlink()

    def save(self, name):
        self.find("save").click()
        self.collect(name)

    def assert_not_saved(self):
        self.find("save").click()
        self.assertIn("Nothing was saved", self.text("status"))

    def contents(self, name):
        return contents_of(self.read(name), Key(self.read_json("k.key")))
