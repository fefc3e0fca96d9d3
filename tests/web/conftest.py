import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.gui.conftest import app

__all__ = ["app"]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Web pages need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page has an error, or asks for anything else."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []

    def open_page(path, ready="h1"):
        page, address = context.new_page(), path.as_uri()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request",
            lambda request: request.url.partition("#")[0] != address and faults.append(request.url),
        )
        page.goto(address)
        page.wait_for_selector(ready)
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def serious_faults():
    def check(page):
        found = Axe().run(page).response["violations"]
        return [
            (fault["id"], fault["nodes"][0]["html"][:200])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]

    return check
