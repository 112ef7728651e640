"""nbgrader itself: unconfigured, as the reference for marks, and configured, in a course of ours."""

import codecs
import json
import random
import shutil

import pytest

from classroom import FIRST, TRUST, logreg
from devtools import stock
from devtools.bank import bank
from devtools.references import assignments
from devtools.sample_class import attempted, blank, hand_in, solved
from logreg_grader.bundled_files import SOURCES


@pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)
def test_unconfigured_nbgrader_gives_the_same_marks(assignment, room):
    last = [e.name for e in assignment.exercises if e.tests][-2:]
    wrong = {a.function: a.code for a in bank() if a.function in last and a.verdict == "wrong"}
    notebooks = {
        "reference": solved(assignment),
        "blank": blank(assignment),
        "mixed": solved(assignment, wrong),
    }
    for student, notebook in notebooks.items():
        room.hand_in(notebook, student, assignment)
    plain = room.folder / "plain"
    shutil.copytree(SOURCES, plain / "source")
    shutil.copytree(room.submissions, plain / "submitted")
    stock.nbgrader(plain, "generate_assignment", assignment.name)
    stock.nbgrader(plain, "autograde", assignment.name)
    room.grade()
    theirs = stock.scores(plain)
    totals = {name: sum(v for key, v in theirs.items() if key[0] == name) for name in notebooks}
    assert totals["blank"] == 0 < totals["mixed"] < totals["reference"] == 85
    assert stock.scores(room.course) == theirs


def our_course(room, *settings):
    logreg("handout", room.folder / "handout.zip", "--course", room.course)
    with (room.course / "nbgrader_config.py").open("a") as config:
        config.write("\n".join([f"c.Logreg.trusted = {bool(TRUST)}", *settings]))
    stock.nbgrader(room.course, "generate_assignment", FIRST.name)


def test_autograde_in_our_course_repairs_and_judges_as_we_do(room):
    our_course(room)
    submitted, name = room.course / "submitted", FIRST.name
    hand_in(submitted, "mixed", name, attempted(FIRST, random.Random(3)))
    hand_in(
        submitted,
        "one-slip",
        name,
        solved(FIRST, {"sigmoid": "print('noi' + 'se')\nimport os\nsigmoid = abs"}),
    )
    path = hand_in(submitted, "renamed", name, solved(FIRST))
    path.with_name("copy (1).ipynb").write_bytes(codecs.BOM_UTF8 + path.read_bytes())
    path.unlink()
    hand_in(submitted, "broken", name, {}).write_text("{")
    done = stock.nbgrader(room.course, "autograde", name, check=False)
    assert "broken was not graded" in done.stderr
    logreg("export", "--course", room.course)
    assert (room.lost("renamed"), room.lost("one-slip")) == ({}, {"sigmoid": "failed"})
    assert room.row("broken")["status"] == "not graded"

    logreg("grade", submitted, "--course", room.folder / "second", *TRUST)
    assert (room.folder / "second" / "marks.csv").read_text() == (
        room.course / "marks.csv"
    ).read_text()
    assert "3 unchanged" in logreg("grade", submitted, "--course", room.course, *TRUST)

    stock.nbgrader(room.course, "generate_feedback", name, "--student", "one-slip")
    page = (room.course / "feedback" / "one-slip" / name / f"{name}.html").read_text(
        encoding="utf-8"
    )
    assert "Wrong result" in page
    assert not any(secret in page for secret in ("hidden_tests", "Marking scheme", "noise"))
    stock.nbgrader(room.course, "db", "upgrade")
    stock.nbgrader(room.course, "generate_assignment", name, "--force")


def test_release_fetch_submit_collect(room):
    exchange, desk = room.folder / "exchange", room.folder / "desk"
    exchange.mkdir()
    exchange.chmod(0o777)
    shared = [
        f"c.Exchange.root = {str(exchange)!r}",
        f"c.Exchange.cache = {str(room.folder / 'cache')!r}",
    ]
    our_course(room, *shared)
    desk.mkdir()
    (desk / "nbgrader_config.py").write_text(
        "\n".join([*shared, "c.CourseDirectory.course_id = 'logreg'"])
    )
    stock.nbgrader(room.course, "release_assignment", FIRST.name)
    stock.nbgrader(desk, "fetch_assignment", FIRST.name)
    fetched = desk / FIRST.name
    assert all((fetched / name).exists() for name in ["labkit", *FIRST.public_files])
    path = fetched / f"{FIRST.name}.ipynb"
    assert [c["source"] for c in json.loads(path.read_bytes())["cells"]] == [
        c["source"] for c in json.loads(FIRST.release_text)["cells"]
    ]
    path.write_text(json.dumps(solved(FIRST)))
    stock.nbgrader(desk, "submit", FIRST.name)
    stock.nbgrader(room.course, "collect", FIRST.name)
    room.grade(room.course / "submitted")
    (student,) = (room.course / "submitted").iterdir()
    assert room.lost(student.name) == {}
    with room.gradebook() as gradebook:
        assert gradebook.find_submission(FIRST.name, student.name).timestamp
