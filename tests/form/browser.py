"""Headless Chromium, driven through the WebDriver protocol of Debian's `chromedriver`."""

import json
import os
import re
import subprocess
import urllib.error
import urllib.request

ENTER, TAB = "\ue007", "\ue004"
TIMEOUT = 60


class Browser:
    """A context manager. What a page saves goes to the folder `downloads`."""

    def __init__(self, downloads):
        self.downloads = downloads
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def __enter__(self):
        self.driver = subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
        )
        try:
            self._connect()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_):
        try:
            self.call("", method="DELETE")
        finally:
            self._stop()

    def _connect(self):
        ports = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.url = f"http://127.0.0.1:{next(filter(None, ports))[1]}/session"
        arguments = [
            "--headless=new",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        preferences = {"download.default_directory": str(self.downloads)}
        wanted = {"goog:chromeOptions": {"args": arguments, "prefs": preferences}}
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def _stop(self):
        self.driver.terminate()
        self.driver.wait()
        self.driver.stdout.close()

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, method=method)
        try:
            with self.opener.open(request, timeout=TIMEOUT) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(json.load(error)["value"]["message"]) from None

    def open(self, path):
        self.call("/url", {"url": path.as_uri()})

    def script(self, code, *arguments):
        return self.call("/execute/sync", {"script": code, "args": arguments})

    def element(self, identifier):
        found = self.call("/element", {"using": "css selector", "value": f'[id="{identifier}"]'})
        return "/element/" + next(iter(found.values()))

    def type(self, identifier, keys):
        self.call(self.element(identifier) + "/value", {"text": keys})

    def click(self, identifier):
        self.call(self.element(identifier) + "/click", {})

    def paste(self, identifier, text):
        """Replaces the field's text at once, tabs included, and leaves the field."""
        self.script(
            """const field = document.getElementById(arguments[0]);
            field.value = arguments[1];
            for (const name of ["input", "change"]) field.dispatchEvent(new Event(name));""",
            identifier,
            text,
        )

    def text(self, identifier):
        return self.script("return document.getElementById(arguments[0]).innerText", identifier)

    def set_width(self, pixels):
        metrics = {"width": pixels, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call(
            "/goog/cdp/execute", {"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics}
        )
