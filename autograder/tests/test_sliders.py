"""Every slider of the course follows its handle in JupyterLab, or is not there and says so."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from browser import jupyter, needs_chromium
from devtools.references import assignments
from labkit.plots import sliders

pytestmark = needs_chromium
WINDOW = {"width": 768, "height": 1400}
RUN_AGAIN = "Run this cell again"


def is_slider(cell):
    return re.search(r"plots\.\w*slider", cell.source)


def sliders_alone(assignment):
    """The solved notebook, with all that leads up to its sliders in one silent cell."""
    cells = [
        cell
        for cell in assignment.solved.cells
        if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("grade")
    ]
    shown = [cell for cell in cells if is_slider(cell)]
    before = [cell.source for cell in cells[: cells.index(shown[-1])] if not is_slider(cell)]
    sources = ["\n".join(["%%capture", *before]), *(cell.source for cell in shown)]
    cells = list(map(nbformat.v4.new_code_cell, sources))
    cells[0].metadata.jupyter = {"source_hidden": True}
    return nbformat.v4.new_notebook(cells=cells, metadata=assignment.solved.metadata)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with pytest.MonkeyPatch.context() as patch:
        # Where Jupyter notes which notebooks it trusts.
        patch.setenv("JUPYTER_DATA_DIR", str(folder / "data"))
        with jupyter(folder, folder / "settings") as (page, address):
            page.set_viewport_size(WINDOW)
            yield page, address, folder


def choose(page, menu, entry):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(entry, exact=True).click()


def assert_all_follow(page, count):
    figures = page.locator(".labkit-sliders:has(input)")
    expect(figures).to_have_count(count)
    expect(page.get_by_text(RUN_AGAIN)).to_have_count(0)
    for figure in figures.all():
        caption, picture = figure.locator("figcaption"), figure.locator("img").last
        for slider in figure.get_by_role("slider").all():
            track = slider.bounding_box()
            assert track["width"] > 150 and track["x"] + track["width"] < WINDOW["width"]
            slider.press("Home")
            left = caption.inner_text(), picture.get_attribute("src")
            slider.press("ArrowRight")
            expect(slider).to_have_value("1")
            expect(slider).to_be_focused()
            slider.drag_to(slider, target_position={"x": track["width"] - 2, "y": 12})
            expect(slider).to_have_value(slider.get_attribute("max"))
            assert caption.inner_text() != left[0] and picture.get_attribute("src") != left[1]
            assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)")
            assert picture.get_attribute("alt") == caption.inner_text()
            slider.press("Tab")
            expect(slider).not_to_be_focused()


@pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)
def test_sliders_follow_after_a_reload_a_reopened_tab_and_a_restart(lab, assignment):
    page, address, folder = lab
    notebook = sliders_alone(assignment)
    count = len(notebook.cells) - 1
    home = shutil.copytree(assignment.folder, folder / assignment.name)
    nbformat.write(notebook, home / "lab.ipynb")
    workspace = f"{address}/lab/workspaces/{assignment.name}"
    page.goto(f"{workspace}/tree/{assignment.name}/lab.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    choose(page, "Run", "Run All Cells")
    assert_all_follow(page, count)
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")

    page.reload()
    assert_all_follow(page, count)

    choose(page, "File", "Close Tab")
    expect(page.locator(".labkit-sliders")).to_have_count(0)
    page.locator(".jp-DirListing-item", has_text="lab.ipynb").dblclick()
    assert_all_follow(page, count)

    choose(page, "Kernel", "Restart Kernel…")
    with page.expect_response("**/restart*"):
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    assert_all_follow(page, count)

    # Any change that is made outside Jupyter costs a notebook its trust.
    saved = json.loads((home / "lab.ipynb").read_text(encoding="utf-8"))
    saved["cells"][0]["source"] = "pass"
    (home / "untrusted.ipynb").write_text(json.dumps(saved))
    page.goto(f"{workspace}-untrusted/tree/{assignment.name}/untrusted.ipynb")
    expect(page.get_by_text(RUN_AGAIN)).to_have_count(count)
    expect(page.locator(".jp-OutputArea figure:has(+ p) img")).to_have_count(count)
    expect(page.get_by_role("slider")).to_have_count(0)


def test_each_position_has_its_own_caption_and_captions_stay_text(lab, monkeypatch):
    page, shown = lab[0], []
    monkeypatch.setattr(sliders, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    awkward = "'\"><b>&amp;</script>"

    def draw(axes, a, b):
        axes.plot(a, b, "o")
        return f"{a} and {b} {awkward}"

    with sliders.slider_figure(
        draw, [sliders.Slider("a", [1, 2], 2), sliders.Slider("b", [3, 4, 5], 3)]
    ):
        pass
    page.goto("about:blank")
    page.set_content(shown[0])
    expect(page.locator("figcaption")).to_have_text(f"2 and 3 {awkward}")
    for a in (1, 2):
        for b in (3, 4, 5):
            page.get_by_role("slider", name="a").fill(str(a - 1))
            page.get_by_role("slider", name="b").fill(str(b - 3))
            expect(page.locator("figcaption")).to_have_text(f"{a} and {b} {awkward}")
            expect(page.locator("label")).to_have_text([f"a = {a}", f"b = {b}"])
