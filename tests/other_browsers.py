"""Firefox and WebKitGTK as a system installs them. Playwright drives only its own builds of those.

Marionette and Selenium both speak WebDriver's commands, so `Tab` serves for either.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

PATIENCE_SECONDS = 120
CALL = """const [given, done] = arguments;
Promise.resolve().then(() => ({})(given)).then(
  (value) => done({{ value }}), (error) => done({{ error: String(error) }}));"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still not so after {PATIENCE_SECONDS} seconds.")
        time.sleep(0.2)
    return value


class Tab:
    def __init__(self, driver, go_to, switch_to_frame, call):
        self.driver, self.go_to = driver, go_to
        self._switch_to_frame, self._call = switch_to_frame, call

    def evaluate(self, function, given=None):
        """Call a script's function, and wait for what it promises."""
        reply = self._call(CALL.format(function), given)
        assert "error" not in reply, reply
        return reply.get("value")

    def text_of(self, selector):
        return self.evaluate("(s) => document.querySelector(s)?.textContent ?? ''", selector)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    @contextmanager
    def in_frame(self, selector):
        self._switch_to_frame(self.driver.find_element("css selector", selector))
        yield
        self._switch_to_frame(None)


def _program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {names[0]} on PATH.")
    return found


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    places = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    program = _program("firefox-esr", "firefox")
    driver = Marionette(port=0, app="fxdesktop", bin=program, headless=True, **places)
    try:
        driver.start_session({"unhandledPromptBehavior": "accept"})
        driver.timeout.script = PATIENCE_SECONDS

        def call(script, given):
            # With no sandbox of Marionette's, the script has only the page's own powers.
            return driver.execute_async_script(script, [given], sandbox=None)

        yield Tab(driver, driver.navigate, driver.switch_to_frame, call)
    finally:
        driver.cleanup()


@contextmanager
def _virtual_screen():
    """WebKitGTK has no headless mode. Xvfb prints the number of a free screen once it is ready."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    from selenium.webdriver import WebKitGTK, WebKitGTKService

    program = _program("WebKitWebDriver")
    with _virtual_screen() as screen:
        homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
        env = os.environ | homes | {"DISPLAY": screen, "GDK_BACKEND": "x11"}
        with WebKitGTK(service=WebKitGTKService(program, env=env)) as driver:
            driver.set_script_timeout(PATIENCE_SECONDS)
            yield Tab(driver, driver.get, driver.switch_to.frame, driver.execute_async_script)
