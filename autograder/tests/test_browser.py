"""JupyterLab and the formgrader, in a real browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from classroom import FIRST, TRUST, logreg
from devtools.sample_class import code_cell, solved

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs Chromium")
expect.set_options(timeout=90_000)


@contextmanager
def jupyter(folder, settings):
    """A page that is logged in to a JupyterLab serving `folder`, and that server's address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [
        "--no-browser",
        "--allow-root",
        f"--port={port}",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=t",
    ]
    offline = [
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = {
        **os.environ,
        "JUPYTER_CONFIG_DIR": str(settings),
        "JUPYTER_RUNTIME_DIR": str(settings),
    }
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, *offline], cwd=folder, env=environment
    )
    try:
        while server.poll() is None and not list(settings.glob("jpserver-*.html")):
            time.sleep(0.1)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=BROWSER).new_page()
            page.set_default_timeout(90_000)
            address = f"http://127.0.0.1:{port}"
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(f"{address}/formgrader?token=t")
            yield page, address
    finally:
        server.terminate()
        server.wait()


def test_a_slider_redraws_its_picture(tmp_path):
    notebook = solved(FIRST)
    wanted = ("nb1-setup", "nb1-answer-sigmoid", "nb1-sliders-plot")
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] in wanted]
    (tmp_path / "lab.ipynb").write_text(json.dumps(notebook))
    with jupyter(tmp_path, tmp_path / "settings") as (page, address):
        page.goto(f"{address}/lab/tree/lab.ipynb")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.get_by_alt_text("crosses 0.5 at x = 5.00")).to_be_visible()
        readout = page.locator(".widget-readout").first
        readout.fill("2")
        readout.press("Enter")
        expect(page.get_by_alt_text("crosses 0.5 at x = 2.50")).to_be_visible()


def test_a_mark_from_the_formgrader_reaches_the_export_and_no_script_runs(room):
    attack = (
        "</pre></textarea><script>window.ran = 1</script>\n\n<img src=x onerror='window.ran = 1'>"
    )
    notebook = solved(
        FIRST,
        {"why_weights_grow": f"커집니다 {attack}", "predict": f"raise ValueError({attack!r})"},
    )
    notebook["cells"] += [
        code_cell(f"print({attack!r})"),
        {"cell_type": "markdown", "metadata": {}, "source": attack},
    ]
    notebook["cells"][-2]["outputs"] = [
        {"output_type": "display_data", "data": {"text/html": attack}}
    ]
    path = room.hand_in(notebook, "<img src=x onerror=window.ran=1>")
    path.rename(path.with_name("<img src=x onerror=window.ran=1>.ipynb"))
    room.grade()
    with room.gradebook() as gradebook:
        (submission,) = gradebook.notebook_submissions(FIRST.name, FIRST.name)
        submission_id, student = submission.id, submission.student.id
    with (room.course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Logreg.trusted = {bool(TRUST)}\n")

    with jupyter(room.course, room.folder / "settings") as (page, address):
        with page.expect_response("**/api/grades*"):
            page.goto(f"{address}/formgrader/submissions/{submission_id}/")
        expect(page.get_by_text("커집니다 </pre>")).to_be_visible()
        expect(page.get_by_text("Marking scheme").first).to_be_visible()
        expect(page.locator("#check_sigmoid")).to_have_attribute("placeholder", "8")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("#why_weights_grow").fill("6.5")
            page.keyboard.press("Tab")
        assert page.evaluate("window.ran") is None

        page.goto(f"{address}/formgrader/manage_submissions/{FIRST.name}")
        page.locator("td.autograde a").click()
        expect(page.get_by_text("Successfully autograded")).to_be_visible()

        logreg("export", "--course", room.course)
        page.unroute_all()
        page.goto((room.course / "report.html").as_uri())
        assert page.locator("img, script").count() == 0
        page.get_by_role("link", name=student).first.click()
        expect(page.get_by_text("81.5 of 100 points so far")).to_be_visible()
        assert page.locator("img, script").count() == 0
    assert room.marks(student)["why_weights_grow"]["points"] == "6.5"
