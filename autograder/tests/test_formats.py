"""Courses made by earlier releases open whole.

fixtures/format1.zip holds a course made by a22deac, the two Canvas downloads that it graded, and its
handout. Its three students are made up. It has manual marks, comments and one resubmission.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from classroom import FIRST, TRUST, logreg, read_csv
from devtools import stock
from logreg_grader.course import Course
from logreg_grader.store import attempts, database, deliveries

FORMAT_1 = Path(__file__).with_name("fixtures") / "format1.zip"


@pytest.fixture
def old(room):
    zipfile.ZipFile(FORMAT_1).extractall(room.folder)
    (room.folder / "course").rename(room.course)
    return room


def points(course):
    rows = read_csv(course / "marks.csv")
    return {(r["student"], r["exercise"]): (r["points"], r["max_points"]) for r in rows}


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_a_format_1_course_exports_without_a_regrade(old):
    before = points(old.course), stock.scores(old.course)
    tables = dump(old.course / "gradebook.db")
    kept = {p: c for p, c in old.files().items() if p.suffix == ".ipynb"}
    (old.course / "marks.csv").unlink()
    logreg("export", "--course", old.course)
    assert (points(old.course), stock.scores(old.course)) == before
    assert "A comment worth 4: 잘했어요." in old.page("sampleb_102")
    assert "late" in old.row("sampleb_102")["notes"]
    assert dump(old.course / "backups" / "gradebook-format1.db") == tables
    assert old.files().items() >= kept.items()
    origin = Course(old.course).read(attempts.attempts_of, "samplec_103", FIRST.name).origin
    assert (origin.attachment_id, origin.file_name) == (6001, "one.ipynb")


def test_a_format_1_course_regrades_to_the_same_marks(old):
    before = points(old.course), stock.scores(old.course)
    assert old.grade(old.folder / "first.zip").graded == 7
    for source in (old.folder / "second.zip", old.course / "submitted"):
        assert old.grade(source).graded == 0
    assert (points(old.course), stock.scores(old.course)) == before
    assert old.history() == []


def test_a_mark_that_format_1_set_aside_comes_back_with_its_file(old):
    where = "kind = 'result' AND subject = 'samplec_103'"
    (earlier,) = (old.course / "superseded" / "samplec_103").iterdir()
    notebook = json.loads(earlier.read_bytes())
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "why_weights_grow":
            cell["source"] = "An earlier answer."
    earlier.write_text(json.dumps(notebook))
    aside = [["why_weights_grow", "An earlier answer.", {"why_weights_grow": [2.5, None]}]]
    with closing(sqlite3.connect(old.course / "gradebook.db")) as db, db:
        edit = "UPDATE logreg_record SET body = json_set(body, '$.set_aside', json(?))"
        db.execute(f"{edit} WHERE {where}", [json.dumps(aside)])
    logreg("attempts", "103", "--course", old.course, "--use", 1, *TRUST)
    assert old.marks("samplec_103")["why_weights_grow"]["points"] == "2.5"


def test_a_migration_that_is_cut_short_leaves_format_1(old, monkeypatch):
    before, tables = points(old.course), dump(old.course / "gradebook.db")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(deliveries, "note_strays", lambda *_: 1 / 0)
        old.publish()
    assert dump(old.course / "gradebook.db") == tables
    old.publish()
    assert points(old.course) == before
    assert Course(old.course).read(database.get, "format") == database.FORMAT


def test_a_gradebook_that_format_1_left_outside_its_course_is_brought_in(old):
    """This one was shared with another course, whose student has no files here."""
    before = {key: mark for key, mark in points(old.course).items() if key[0] != "samplec_103"}
    old.course = old.course.rename(old.folder / "ML? spring")
    stray = (old.course / "gradebook.db").rename(old.folder / "ML")
    (old.course / "autograded" / "samplec_103").rename(old.folder / "elsewhere")
    content = stray.read_bytes()
    old.publish()
    assert points(old.course) == before
    assert (list(old.totals()), stray.read_bytes()) == (["samplea_101", "sampleb_102"], content)


def test_the_format_1_handout_gets_no_silent_zero_in_todays_course(old):
    old.course = old.folder / "today"
    old.grade(old.folder / "first.zip")
    with zipfile.ZipFile(old.folder / "handout.zip") as handout:
        then = b"".join(
            handout.read(name) for name in handout.namelist() if name.endswith(".ipynb")
        )
    marks = old.marks("samplea_101")
    added = [name for name in marks if f'"{name}"'.encode() not in then]
    assert added
    assert {marks[name]["points"] for name in added} == {""}
    logreg("absent", "--course", old.course, "--give", "full")
    assert all(old.marks("samplea_101")[name]["points"] for name in added)
