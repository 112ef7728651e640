"""Any folder name works, and trouble with the gradebook overwrites nothing."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

import small_labs
from classroom import TRUST, logreg
from devtools import stock
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole
from logreg_grader.store import database
from small_labs import work


def test_courses_of_any_name_keep_their_own_gradebooks(room):
    names = ["ML? spring", "ML? autumn", "100%41 #1", "[강의] *"]
    for number, name in enumerate(names):
        room.course = room.folder / "courses" / name
        small_labs.set_up(room.course)
        room.deliver(f"{number}.zip", {f"s_{number + 1}_1_x.ipynb": work()})
        assert room.totals() == {f"s_{number + 1}": "8"}
        assert (room.course / "gradebook.db").is_file()
    assert sorted(path.name for path in room.course.parent.iterdir()) == sorted(names)


def test_nbgraders_own_commands_work_in_a_folder_of_any_name(room):
    room.course = room.folder / "courses" / "[ML]? 100%41 #강의"
    small_labs.set_up(room.course)
    with (room.course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Logreg.trusted = {bool(TRUST)}\n")
    write_whole(room.course / "submitted/s/lab1/lab1.ipynb", work())
    for command in ("generate_assignment", "autograde"):
        stock.nbgrader(room.course, command, "lab1")
    room.publish()
    assert room.totals() == {"s": "8"}
    assert list(room.course.parent.iterdir()) == [room.course]


def spoil_a_page(path):
    content = bytearray(path.read_bytes())
    content[-3 * 4096 : -2 * 4096] = b"\xff" * 4096
    path.write_bytes(content)


def raise_the_format(path):
    with database.transaction(Course(path.parent).database) as db:
        database.put(db, "format", database.FORMAT + 1)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("no database"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20000]), "is damaged"),
        (spoil_a_page, "is damaged"),
        (raise_the_format, "newer"),
    ],
)
def test_a_lost_gradebook_gets_one_message(damage, cause, term):
    term.deliver("class", {"s/x.ipynb": work()})
    damage(term.course / "gradebook.db")
    before = term.files()
    with pytest.raises(Refusal, match=cause):
        term.deliver("class", {"s/x.ipynb": work(right=1)})
    with pytest.raises(Refusal, match=cause):
        term.publish()
    assert term.files() == before


def test_the_message_is_all_that_is_printed(term):
    term.deliver("class", {"s/x.ipynb": work()})
    spoil_a_page(term.course / "gradebook.db")
    assert logreg("export", "--course", term.course, status=1).count("\n") == 1


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_gradebook(lock, term, monkeypatch):
    term.deliver("class", {"s/x.ipynb": work()})
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.1)
    before = term.files()
    with closing(sqlite3.connect(term.course / "gradebook.db")) as other:
        other.execute(f"BEGIN {lock}")
        with pytest.raises(Refusal, match="locked by another program"):
            term.deliver("class", {"s/x.ipynb": work(right=1)})
    assert term.files() == before


def test_a_full_disk(term):
    def allow_no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    term.deliver("class", {"s/x.ipynb": work()})
    grades = (term.course / "grades.csv").read_bytes()
    event.listen(Engine, "connect", allow_no_more_pages)
    try:
        with pytest.raises(Refusal, match="full disk"):
            term.deliver("class", {f"s{number}/x.ipynb": work() for number in range(9)})
    finally:
        event.remove(Engine, "connect", allow_no_more_pages)
    assert (term.course / "grades.csv").read_bytes() == grades
    term.grade(term.folder / "class")
    assert list(term.totals().values()) == ["8"] * 10
