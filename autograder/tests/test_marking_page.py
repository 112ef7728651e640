"""The marking page, in a real browser."""

import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from browser import chromium, needs_chromium
from classroom import logreg, read_csv
from devtools.marking_page import marking_server, press, sign_in
from essays import ANSWERS, graded_essays
from logreg_grader.course import Course
from logreg_grader.store.manual import answers_to

pytestmark = needs_chromium

SHEET = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (55)\n    Points Possible,,,,,20\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory, pool):
    return graded_essays(tmp_path_factory.mktemp("essays"), pool)


@pytest.fixture
def essays(original, tmp_path):
    return original.copy_to(tmp_path)


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


def shown(page):
    """The first student of the answer on the screen, once names are on."""
    return min(page.inner_text("#whose").split(" · ")[-1].split(", "))


def stored(essays):
    return {a.student_id: a for a in Course(essays.course).read(answers_to, "lab", "why")}


def test_a_whole_question_is_marked_by_keyboard_and_reaches_the_upload(essays, browser):
    keys = {
        "copy-a": ["f"],
        "nearly": ["f", "1"],
        "maths": ["m", "6", ",", "5"],
        "korean": ["1", "2", "c", *"f1"],
        "picture": ["1", "3", "1"],
        "script": ["0"],
        "short-a": ["1"],
        "short-b": ["s"],
    }
    drawn = {"maths": "math msup", "picture": "img", "script": "text=<script>window.ran"}
    with marking_server(essays.course) as server:
        page = sign_in(browser, server.instructor, "Ann")
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        press(page, "Enter", "Enter")
        expect(page.locator("#notice")).to_contain_text("Give a mark first")
        assert "·" not in page.inner_text("#whose").replace("· the same", "")
        press(page, "n")
        order = []
        while page.is_visible("#desk"):
            order.append(student := shown(page))
            expect(page.get_by_text("The classes can be separated.")).to_be_in_viewport(ratio=1)
            expect(page.locator("#save")).to_be_in_viewport(ratio=1)
            assert page.evaluate("answer.scrollHeight <= answer.clientHeight")
            if student in drawn:
                expect(page.locator("#answer").locator(drawn[student]).first).to_be_visible()
            # The two short answers come in a row, in either order.
            if student.startswith("short"):
                student = "short-b" if {"short-a", "short-b"} <= set(order) else "short-a"
            press(page, *keys[student], "Enter")
        assert sorted(order) == sorted(keys)
        expect(page.locator("#outcome")).to_contain_text("all marked")
        marks = {"copy-a": 8, "copy-b": 8, "nearly": 7, "maths": 6.5, "korean": 4, "picture": 4}
        marks |= {"script": 0, "short-a": 1, "short-b": 1}
        assert essays.given() == marks
        assert stored(essays)["korean"].comment == "f1"

        press(page, "ArrowLeft", "m", "9", "Enter")
        expect(page.get_by_role("alert")).to_have_text("Not saved. 9 is not between 0 and 8.")
        press(page, "Escape", "Escape")
        page.get_by_text("Change the items' points").click()
        page.get_by_label("the weight grows").fill("0,5")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("Marks changed: 5")
        assert page.evaluate("window.ran") is None
        assert not errors
        assert {url.rpartition("/")[0] for url in requests if not url.startswith("data:")} == {
            server.instructor.partition("?")[0] + "api"
        }

    sheet = essays.folder / "sheet.csv"
    sheet.write_text(SHEET + "".join(f"{s},{n},,{s},A,\n" for n, s in enumerate(ANSWERS, 101)))
    logreg("export", "--course", essays.course, "--sheet", sheet, "--provisional")
    filled = {row["Student"]: row["Lab (55)"] for row in read_csv(essays.course / "upload.csv")}
    # The code exercise adds 2.
    assert [float(filled[s]) for s in ("maths", "copy-b", "nearly")] == [8.5, 9.5, 9]


def test_two_markers_never_meet_the_same_answer(essays, browser):
    with marking_server(essays.course) as server:
        pages = {name: sign_in(browser, server.assistant, name) for name in ("Bo", "Cy")}
        met = {name: [] for name in pages}
        for page in pages.values():
            press(page, "Enter", "n")
            expect(page.locator("#names, #settings").locator("visible=true")).to_have_count(0)
        while busy := [name for name, page in pages.items() if page.is_visible("#desk")]:
            for name in busy:
                met[name].append(pages[name].inner_text("#whose"))
            for name in busy:
                press(pages[name], "1" if name == "Bo" else "2", "Enter")
    assert not set(met["Bo"]) & set(met["Cy"])
    given = [(a.manual, a.by) for a in stored(essays).values() if a.text]
    assert set(given) == {(1, "Bo (assistant)"), (3, "Cy (assistant)")}


def test_a_server_that_dies_in_mid_save_loses_nothing(essays, browser):
    with marking_server(essays.course) as server:
        page = sign_in(browser, server.instructor, "Ann")
        press(page, "Enter", "n", "2", "c")
        student = shown(page)
        page.keyboard.insert_text("좋아요")
        # The lock holds the save open until the server has gone.
        with closing(sqlite3.connect(essays.course / "gradebook.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            with page.expect_request("**/api/save"):
                page.keyboard.press("Enter")
            server.process.send_signal(signal.SIGKILL)
            expect(page.get_by_role("alert")).to_contain_text("Not saved")
    assert essays.given() == {}
    assert shown(page) == student

    with marking_server(essays.course) as restarted:
        assert restarted.instructor == server.instructor
        page.reload()
        expect(page.locator("#comment")).to_have_value("좋아요")

        def lose_the_reply(route):
            route.fetch()
            route.abort()

        page.route("**/api/save", lose_the_reply, times=1)
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("Not saved")
        press(page, "Enter")
        expect(page.locator("#receipt")).to_contain_text("Saved 3")
        expect(page.get_by_role("alert")).to_be_hidden()
    answer = stored(essays)[student]
    assert (answer.manual, answer.comment) == (3, "좋아요")


def test_the_keys_work_on_french_and_korean_keyboards(essays, browser):
    def strike(key, code, **more):
        event = {"key": key, "code": code, "bubbles": True, **more}
        page.evaluate(
            "e => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', e))", event
        )
        return page.get_attribute("#mark", "placeholder"), page.evaluate(
            "document.activeElement.id"
        )

    with marking_server(essays.course) as server:
        page = sign_in(browser, server.instructor, "Ann")
        press(page, "Enter")
        assert [strike("&", "Digit1")[0], strike("é", "Digit2")[0]] == ["1", "4"]
        assert [strike("ㄹ", "KeyF")[0], strike("à", "Digit0")[0]] == ["8", "0"]
        assert [strike(",", "KeyM")[1], strike("m", "Semicolon")[1]] == ["", "mark"]
        press(page, "Escape")
        assert strike("Process", "KeyC")[1] == "comment"
        strike("Enter", "Enter", isComposing=True)
        press(page, "Escape")
    assert essays.given() == {}
