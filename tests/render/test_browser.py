"""Needs Chromium on the PATH, and the "browser" extra."""

import shutil

import pytest

from tests.render.test_formats import results

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_pages_load_nothing_log_nothing_and_never_scroll_sideways(tmp_path):
    every = results()
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        for name in ("table", "project", "ordinal", "thresholds", "judge"):
            path, requests, errors = tmp_path / f"{name}.html", [], []
            every[name].save(path)
            page = browser.new_page()
            page.on("request", lambda request, seen=requests: seen.append(request.url))
            page.on("console", lambda message, seen=errors: seen.append(message.text))
            page.goto(path.as_uri())
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
            assert errors == []
        browser.close()
