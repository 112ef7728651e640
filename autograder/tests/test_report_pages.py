"""The class report and the feedback in Chromium, from disk and inside JupyterLab."""

import pytest
from playwright.sync_api import expect

import small_labs
from browser import chromium, jupyter, needs_chromium, new_page
from classroom import Classroom, write_zip
from small_labs import work

pytestmark = needs_chromium
LONG_NAME = "Maximiliana" * 5


@pytest.fixture(scope="module")
def course(tmp_path_factory, pool):
    room = Classroom(tmp_path_factory.mktemp("pages"), pool)
    small_labs.set_up(room.course)
    for lab, students in [("lab1", ["Bo", "ann", LONG_NAME]), ("lab2", ["Bo", "ann"])]:
        files = {
            f"{student}/a.ipynb": work(lab, right, written=f"$${'x + ' * 60}1$$ {'long' * 40}")
            for right, student in enumerate(students)
        }
        room.grade(write_zip(room.folder / f"{lab}.zip", files))
    return room.course


def use_the_report(report):
    def names():
        buttons = report.locator(".students tbody button").all()
        return [b.inner_text() for b in sorted(buttons, key=lambda b: b.bounding_box()["y"])]

    report.get_by_role("link", name="Students", exact=True).click()
    expect(report.locator("#students:target")).to_be_in_viewport()
    assert names() == ["ann", "Bo", LONG_NAME]
    for expected in (["Bo", "ann", LONG_NAME], [LONG_NAME, "ann", "Bo"]):
        report.locator(".students th label:visible", has_text="lab1").click()
        assert names() == expected
    report.locator(".students").get_by_role("button", name="ann", exact=True).click()
    expect(report.locator(":popover-open")).to_contain_text("How to triple, 0 / 4")


def test_the_report_works_from_disk(course):
    with chromium() as browser:
        page = new_page(browser)
        page.goto((course / "report.html").as_uri())
        use_the_report(page)
        page.get_by_role("link", name="Open their feedback page").click()
        expect(page.locator("h1")).to_have_text("Feedback for ann")


def test_the_report_works_untrusted_in_jupyterlab(course, tmp_path):
    with jupyter(course, tmp_path) as (page, address):
        page.goto(f"{address}/lab/tree/report.html")
        report = page.frame_locator(".jp-HTMLViewer iframe")
        use_the_report(report)
        expect(report.locator("a:not([href^='#']):visible")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 768])
def test_nothing_overflows_or_collides_on_a_narrow_screen(width, course):
    collisions = """[...document.querySelectorAll('.spread')].filter(({children: [a, b]}) =>
        a.getBoundingClientRect().right > b.getBoundingClientRect().left).length"""
    with chromium() as browser:
        page = new_page(browser, viewport={"width": width, "height": 800})
        for path in [course / "report.html", *(course / "feedback").iterdir()]:
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(collisions) == 0
