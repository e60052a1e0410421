"""Three engines behind one small interface. Each is started with a fresh profile."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from marionette_driver.marionette import Marionette
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

WIDTH, HEIGHT = 1280, 900
PATIENCE_S = 180

QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    # The site is served by number, so no other service can so much as look up its host.
    "network.dns.disabled": True,
}


class Tab:
    """A page under WebDriver, whose commands Marionette and Selenium name alike."""

    def __init__(self, driver, navigate):
        self.driver, self.open = driver, navigate

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def click(self, selector):
        self._find(selector).click()

    def press_right(self, selector):
        self._find(selector).send_keys("\ue014")

    def wait_for(self, selector, present=True):
        deadline = time.monotonic() + PATIENCE_S
        while self.evaluate("s => !!document.querySelector(s)", selector) != present:
            assert time.monotonic() < deadline, f"gave up on {selector}"
            time.sleep(0.05)

    def _find(self, selector):
        self.evaluate("s => document.querySelector(s).scrollIntoView({block: 'center'})", selector)
        return self.driver.find_element("css selector", selector)


class FirefoxTab(Tab):
    def evaluate(self, function, argument=None):
        script = f"return ({function})(arguments[0])"
        return self.driver.execute_script(script, [argument], sandbox=None)


class ChromiumTab(Tab):
    def evaluate(self, function, argument=None):
        return self.driver.evaluate(function, argument)

    def click(self, selector):
        self.driver.locator(selector).first.click()

    def press_right(self, selector):
        self.driver.locator(selector).first.press("ArrowRight")


@contextmanager
def chromium(browser):
    """Playwright starts Chromium with background networking and updates off."""
    with browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as context:
        page = context.new_page()
        yield ChromiumTab(page, page.goto)


@contextmanager
def firefox(folder):
    # Without this, a release build ignores the driver's switching off of remote settings.
    os.environ["MOZ_REMOTE_SETTINGS_DEVTOOLS"] = "1"
    driver = Marionette(
        bin=_program("firefox-esr", "firefox"),
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=QUIET_FIREFOX,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=WIDTH, height=HEIGHT)
        yield FirefoxTab(driver, driver.navigate)
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser has no updater, telemetry or background services."""
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
    with _virtual_display() as display:
        environment = {**os.environ, **homes, "DISPLAY": display, "GDK_BACKEND": "x11"}
        service = WebKitGTKService(_program("WebKitWebDriver"), env=environment)
        with WebKitGTK(WebKitGTKOptions(), service) as driver:
            driver.set_window_size(WIDTH, HEIGHT)
            yield Tab(driver, driver.get)


@contextmanager
def _virtual_display():
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"{names[0]} is not installed"
    return path
