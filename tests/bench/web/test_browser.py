import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from bench.data.demo import simulate

pytestmark = pytest.mark.browser

HEADER = "<img src=x onerror=alert(1)></textarea><b>bold</b>"


@pytest.fixture
def address(tmp_path):
    command = [sys.executable, "-m", "bench", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        server.terminate()


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        yield page


def test_a_visit(address, page, tmp_path):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    page.select_option("[name=dataset]", "demo")
    page.fill("textarea", protein := f">{HEADER}\nMEEPQSDPSVEPPLSQETFSDLWKLL")
    page.click("button")
    assert "protein" in page.inner_text("[role=alert]")
    assert page.input_value("textarea") == protein
    page.screenshot(path=tmp_path / "refused.png")

    transcript = "".join(simulate(20, seed=3).windows["sequence"])
    page.fill("textarea", f">{HEADER}\n{transcript}")
    page.click("button")
    assert "Training mosaic on demo" in page.inner_text("[role=status]")
    assert page.inner_text("section h2") == HEADER
    assert page.locator("img, b").count() == 0
    page.screenshot(path=tmp_path / "sites.png", full_page=True)

    with page.expect_download() as download:
        page.click("text=Download TSV")
    called = pd.read_csv(download.value.path(), sep="\t").query("call == 1")
    marks = page.locator("pre mark")
    assert marks.all_inner_texts() == ["A"] * len(called) and len(called) > 3
    assert [int(m.get_attribute("title").split(":")[0]) for m in marks.all()] == list(
        called["position"]
    )
    assert marks.first.evaluate("m => getComputedStyle(m).backgroundColor") == "rgb(192, 0, 0)"
    assert (
        page.locator("svg line.called").count() == page.locator("tr.called").count() == len(called)
    )

    page.click("text=Leaderboards")
    assert "Mean rank" in page.inner_text("table")
    assert all(url.startswith((address, "data:")) for url in requested)
