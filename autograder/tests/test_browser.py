"""The formgrader, in a real browser."""

from playwright.sync_api import expect

from browser import jupyter, needs_chromium
from classroom import FIRST, TRUST, logreg
from devtools.sample_class import code_cell, solved

pytestmark = needs_chromium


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
        full = room.marks(student)["sigmoid"]["max_points"]
        expect(page.locator("#check_sigmoid")).to_have_attribute("placeholder", full)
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
        # The one script is the report's own.
        assert [page.locator(tag).count() for tag in ("img", "script")] == [0, 1]
        assert page.evaluate("window.ran") is None
        page.get_by_role("button", name="<img src=x").first.click()
        page.get_by_role("link", name="Open their feedback page").click()
        total = sum(float(row["points"] or 0) for row in room.marks(student).values())
        expect(page.get_by_text(f"{total:g} of 100 points so far")).to_be_visible()
        assert page.locator("img, script").count() == 0
    assert room.marks(student)["why_weights_grow"]["points"] == "6.5"
