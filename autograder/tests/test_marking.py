"""What the marking page's server does, without a browser."""

import http.client
import json
import os
import stat
from urllib.parse import parse_qs, urlsplit

import pytest

from classroom import logreg
from devtools.marking_page import marking_server
from devtools.written import written_answers
from essays import ANSWERS, LONG, SCHEME, WRONG, graded_essays
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.marking import queue
from logreg_grader.marking.access import FILE_NAME, Access
from logreg_grader.marking.desk import Desk
from logreg_grader.marking.likeness import compare
from logreg_grader.marking.request import Request, read_points
from logreg_grader.store import history
from logreg_grader.store.rubric import class_ticks, near_identical
from logreg_grader.wording import words

GROWS, CAUSE, EXPLAINS = "the weight grows", "names the cause", "explains it"


@pytest.fixture(scope="module")
def original(tmp_path_factory, pool):
    return graded_essays(tmp_path_factory.mktemp("essays"), pool)


@pytest.fixture
def essays(original, tmp_path):
    return original.copy_to(tmp_path)


class Marker:
    """Asks the desk for what the page would."""

    def __init__(self, essays, name="Ann", beside=None, question="lab/why"):
        self.access = beside.access if beside else Access()
        self.desk = beside.desk if beside else Desk(Course(essays.course), self.access)
        self.who = {"is_instructor": not beside, "tab": name, "marker": name, "question": question}
        self.card = None
        self.ask("open", move="unmarked")

    def ask(self, action, **fields):
        if self.card:
            here = {key: self.card[key] for key in ("students", "seen")}
            fields = {"student": self.card["students"][0], **here, **fields}
        self.reply = getattr(self.desk, action)(Request(**self.who, **fields))
        self.card = self.reply.get("card", self.card)
        return self.reply

    def go_to(self, student):
        self.ask("open", student=self.access.pseudonym(self.who["question"], student))
        return self.card

    def mark(self, student, *ticked, **fields):
        self.go_to(student)
        assert self.ask("save", ticked=list(ticked), **fields)["saved"]


def earned(essays):
    course = Course(essays.course)
    ticks = course.read(class_ticks, course.assignments[0])
    return {student: [item.text for item in each.earned] for (student, _), each in ticks.items()}


def last_change(essays, student):
    return Course(essays.course).read(history.changes, student=student)[-1]


def test_identical_long_answers_are_marked_once_and_short_ones_each(essays):
    ann = Marker(essays)
    ann.mark("copy-a", GROWS, CAUSE)
    ann.mark("short-a", GROWS)
    assert essays.given() == {"copy-a": 4, "copy-b": 4, "short-a": 1}
    assert last_change(essays, "copy-b").by == "Ann"

    essays.answer("latecomer", LONG)
    essays.grade()
    ann.ask("answers")
    card = ann.go_to("latecomer")
    assert (len(card["students"]), card["marked"]) == (1, False)
    assert "4 by Ann" in card["notice"]


def test_near_identical_answers_are_listed_for_the_instructor_alone(essays):
    ann = Marker(essays)
    listed = ann.ask("answers", names=True)
    (numbers,) = listed["alike"]
    names = [row["names"].split(", ") for row in listed["rows"] if row["number"] in numbers]
    assert sorted(map(sorted, names)) == [["copy-a", "copy-b"], ["nearly"]]
    shown = Marker(essays, "Bo", beside=ann).ask("answers")
    assert shown["alike"] == []
    assert not any(name in json.dumps(shown) for name in ("copy-a", "short-b", "korean"))

    course = Course(essays.course)
    ((students,),) = course.read(near_identical, course.assignments[0]).values()
    assert sorted(students) == ["copy-a", "copy-b", "nearly"]
    essays.answer("nearly", WRONG)
    essays.grade()
    assert course.read(near_identical, course.assignments[0]) == {}


def test_like_answers_come_together_in_any_language():
    for texts in written_answers().values():
        found = compare(texts)
        assert found.near_identical == [[0, 1]]
        assert abs(found.order.index(0) - found.order.index(1)) == 1
    korean = [texts[3] for texts in written_answers().values()]
    found = compare([*korean, korean[0].replace("계속", "끝없이"), "", "?"])
    assert found.near_identical == [[0, len(korean)]]
    assert sorted(found.order) == list(range(len(korean) + 3))
    assert compare(["", ""]).order == [0, 1]


def test_a_chain_of_small_changes_does_not_make_unlike_answers_near_identical():
    prose = " ".join(texts[0] for texts in written_answers().values()).split()
    found = compare([" ".join(prose[start : start + 40]) for start in range(0, 200, 5)])
    assert {place for near in found.near_identical for place in near} == set(range(40))
    assert all(near[-1] - near[0] < 8 for near in found.near_identical)


@pytest.mark.parametrize("where", ["page", "source"])
def test_changed_points_reach_everyone_who_has_the_item(essays, where):
    ann = Marker(essays)
    bo = Marker(essays, "Bo", beside=ann)
    bo.mark("copy-a", GROWS, CAUSE)
    for student in ("maths", "korean"):
        ann.mark(student, CAUSE)
    ann.mark("nearly", GROWS)
    ann.mark("picture", CAUSE, mark="3")
    essays.formgrade("korean", 7)
    if where == "page":
        ann.ask("points", points={GROWS: "1", CAUSE: "2,5", EXPLAINS: "4"})
    else:
        essays.write_source(SCHEME.replace("3 points", "2.5 points"))
        essays.grade()
    expected = {"copy-a": 3.5, "copy-b": 3.5, "maths": 2.5, "nearly": 1, "picture": 3, "korean": 7}
    assert essays.given() == expected
    change = last_change(essays, "copy-b")
    assert (change.old, change.new) == (4, 3.5)
    assert f"{CAUSE} (3 → 2.5)" in words(change.cause)
    assert bo.go_to("copy-b")["state"] == "3.5 by Bo (assistant)"
    assert Marker(essays).reply["question"]["items"][1]["points"] == 2.5


def test_an_edited_scheme_reaches_an_open_page_and_a_new_maximum_waits_for_grading(essays):
    ann = Marker(essays)
    ann.mark("maths", GROWS, CAUSE)
    essays.write_source(SCHEME.replace("1 point", "2 points"))
    assert ann.ask("hold")["question"]["scheme_note"] == "The items add up to 9, not 8."
    assert essays.given() == {"maths": 5}

    essays.write_source(SCHEME.replace("1 point", "2 points"), points=9)
    with pytest.raises(Refusal, match="logreg grade"):
        ann.ask("save", mark="9")
    essays.grade()
    card = ann.go_to("maths")
    assert (card["marked"], card["ticked"], earned(essays)) == (False, [GROWS, CAUSE], {})
    ann.ask("save", ticked=card["ticked"])
    assert earned(essays) == {"maths": [GROWS, CAUSE]}


def test_items_reach_students_only_when_sent_and_while_they_explain_the_mark(essays):
    ann = Marker(essays)
    for student in ("maths", "korean"):
        ann.mark(student, GROWS, comment="Say **why**.")
    essays.formgrade("korean", 7)
    card = ann.go_to("korean")
    assert (card["ticked"], card["mark"], card["state"]) == (None, "7", "7 from the formgrader")
    essays.publish()
    assert "<strong>why</strong>" in essays.page("maths")
    assert CAUSE not in essays.page("maths")
    ann.ask("send", send=True)
    essays.publish()
    assert CAUSE in essays.page("maths")
    assert CAUSE not in essays.page("korean")


def test_a_mark_is_never_saved_for_an_answer_that_the_marker_did_not_see(essays):
    ann = Marker(essays)
    ann.mark("korean", CAUSE)
    ann.go_to("maths")
    for student in ("maths", "korean"):
        essays.answer(student, f"Second thoughts of {student}.")
    essays.grade()
    reply = ann.ask("save", ticked=[GROWS])
    assert not reply["saved"] and "Second thoughts of maths" in reply["card"]["html"]
    assert essays.given() == {}
    essays.formgrade("korean", 3)
    assert earned(essays) == {}


def test_a_mark_is_never_saved_silently_over_another(essays):
    ann = Marker(essays)
    bo = Marker(essays, "Bo", beside=ann)
    ann.go_to("maths")
    bo.mark("maths", CAUSE)
    reply = ann.ask("save", ticked=[GROWS])
    assert (reply["saved"], reply["card"]["state"]) == (False, "3 by Bo (assistant)")
    essays.formgrade("maths", 7)
    assert not ann.ask("save", ticked=[GROWS])["saved"]
    assert essays.given() == {"maths": 7}
    before = ann.card
    assert ann.ask("save", ticked=[GROWS])["saved"]
    # As if the reply had been lost.
    ann.card = before
    assert ann.ask("save", ticked=[GROWS])["saved"]
    assert essays.given() == {"maths": 1}


def test_an_answer_that_a_marker_walked_away_from_is_dealt_again(essays, monkeypatch):
    ann = Marker(essays)
    bo = Marker(essays, "Bo", beside=ann)
    while bo.card:
        bo.ask("save", mark="1")
    assert "other markers" in bo.reply["notice"]
    monkeypatch.setattr(queue, "HOLD_SECONDS", -1)
    ann.ask("hold")
    assert bo.ask("open", move="unmarked")["card"]["students"] == ann.card["students"]


def test_code_and_tasks_are_marked_without_showing_the_solution(essays):
    coder = Marker(essays, question="lab/loop")
    assert "return 2" in coder.card["html"]
    assert "the reference" not in json.dumps(coder.reply)
    coder.mark("maths", mark="4,5")
    drawer = Marker(essays, "Bo", beside=coder, question="lab/draw")
    assert "drawing = 1 &lt; 2" in drawer.go_to("maths")["html"]
    drawer.mark("maths", "no axes")
    drawer.mark("korean")
    assert essays.given("loop") == {"maths": 4.5}
    assert essays.given("draw") == {"maths": 4, "korean": 5}


def test_marks_as_people_type_them():
    typed = ["6,5", " 6.5 ", "\N{FULLWIDTH DIGIT SIX}.5", ",5", "8", "-0"]
    assert [read_points(text, 0, 8) for text in typed] == [6.5, 6.5, 6.5, 0.5, 8, 0]
    for text in ["8.5", "-1", "65", "", "nan", "1e0", "6/8", "6 5", "1,000", "6,5,1"]:
        with pytest.raises(Refusal):
            read_points(text, 0, 8)


def fetch(address, path, body=None, **headers):
    parts = urlsplit(address)
    (token,) = parse_qs(parts.query)["token"]
    connection = http.client.HTTPConnection(parts.netloc)
    headers = {"Authorization": f"Bearer {token}", **headers}
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_the_server_lets_in_only_those_with_an_address(essays):
    question = {"question": "lab/why", "marker": "Bo"}
    with marking_server(essays.course) as server:
        own, home = server.assistant, f"/?{urlsplit(server.assistant).query}"
        assert urlsplit(own).hostname == "127.0.0.1"
        tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        assert fetch(own, home)[0] == fetch(own, "/api/open", question, **tunnel)[0] == 200
        refused = [
            fetch(own, "/"),
            fetch(own, "/enter?ticket="),
            fetch(own, home, Host="example.org"),
            fetch(own, "/api/open", question, Authorization="Bearer "),
            fetch(own, "/api/open", question, Origin="http://127.0.0.1:1"),
            fetch(own, "/api/open", question | {"names": True}),
            fetch(own, "/api/points", question),
            fetch(own, "/api/send", question | {"send": True}),
        ]
        assert {status for status, _ in refused} == {403}
        assert fetch(own, "/api/open", question | {"is_instructor": True})[0] == 400
        assert fetch(own, "/api/save", question | {"ticked": [1]})[0] == 400
        assert fetch(own, "/page/../server.py")[0] == fetch(own, "/api/_show", question)[0] == 404
        status, text = fetch(server.instructor, "/api/answers", question | {"names": True})
        assert status == 200 and all(student in text for student in ANSWERS)
        assert server.instructor in logreg("mark", "--course", essays.course, status=1)
        logreg("export", "--course", essays.course)
    if os.name == "posix":
        assert stat.S_IMODE((essays.course / FILE_NAME).stat().st_mode) == 0o600
    with marking_server(essays.course, "--new-addresses") as renewed:
        assert fetch(renewed.assistant, home)[0] == 403
