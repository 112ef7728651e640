"""Random terms, played against a few lines that say what each mark should be."""

import itertools
import random
import sqlite3
from contextlib import closing, contextmanager, suppress

import pytest
from sqlalchemy import Engine, event

from classroom import cell, read_csv, write_zip
from logreg_grader.course import Course
from logreg_grader.errors import Doubt
from logreg_grader.store import history
from small_labs import blank, work

LABS, STUDENTS = ["lab1", "lab2", "lab3"], ["a_1", "b_2", "c_3"]


class Killed(BaseException):
    pass


@contextmanager
def killed_at(commit):
    """A kill loses the open transaction, and keeps the files written so far."""
    commits = itertools.count(1)

    def count(connection):
        if next(commits) >= commit:
            connection.connection.rollback()
            raise Killed

    event.listen(Engine, "commit", count)
    try:
        with suppress(Killed):
            yield
    finally:
        event.remove(Engine, "commit", count)


class Term:
    def __init__(self, room, seed):
        self.room, self.chance, self.numbers = room, random.Random(seed), itertools.count(10)
        self.week, self.runs = 0, []
        self.points = {(lab, "code"): 4 for lab in LABS} | {(lab, "why"): 2 for lab in LABS}
        # By student and lab: how many functions are right, and the written answer.
        self.counting = {}
        # By student, lab and written answer: the mark, and the maximum that it was given out of.
        self.given = {}
        # Marks as they were first shown, by student and exercise.
        self.first = {}

    def new_file(self, student, lab, counts=True):
        right, written = self.chance.randrange(3), self.chance.choice(["Yes.", "No."])
        if counts:
            self.counting[student, lab] = right, written
        return work(lab, right, written) + " " * next(self.numbers)

    def download(self):
        self.week = min(self.week + self.chance.randrange(2), 2) if self.runs else 0
        lab, files = self.chance.choice([LABS[self.week]] * 2 + LABS[: self.week + 1]), {}
        for student in self.chance.sample(STUDENTS, self.chance.randint(2, 3)):
            name, content = f"{student}_{next(self.numbers)}_lab", self.new_file(student, lab)
            if self.chance.random() < 0.3:
                folder = {f"{other}.ipynb": blank(other) for other in LABS}
                folder |= {
                    f"{old}.ipynb": self.new_file(student, old, False) for old in LABS[: self.week]
                }
                inner = write_zip(
                    self.room.folder / "inner.zip", folder | {f"{lab}.ipynb": content}
                )
                files[f"{name}.zip"] = inner.read_bytes()
            else:
                files[f"{name}.ipynb"] = content
        self.run(write_zip(self.room.folder / f"{next(self.numbers)}.zip", files), lab)

    def correction(self):
        student, lab = self.chance.choice(sorted(self.counting))
        source = self.room.folder / f"fix {next(self.numbers)}"
        (folder := source / self.chance.choice([student, student[2:]])).mkdir(parents=True)
        (folder / "x.ipynb").write_text(self.new_file(student, lab))
        self.run(source, lab)

    def rerun(self):
        before = self.state()
        self.grade(*self.chance.choice([*self.runs, (self.room.course / "submitted", "")]))
        assert self.state() == before

    def edit(self):
        lab, kind = (
            self.chance.choice(sorted({lab for _, lab in self.counting})),
            self.chance.choice(["code", "why"]),
        )
        self.points[lab, kind] += 1
        name = f"why_{lab}" if kind == "why" else f"test_double_{lab}"

        def change(notebook):
            cell(notebook, name)["metadata"]["nbgrader"]["points"] = self.points[lab, kind]
            cell(notebook, f"test_triple_{lab}")["source"] += "\nassert True"

        self.room.edit_source(change, lab)
        self.run(*self.chance.choice(self.runs))

    def mark(self):
        student, lab = self.chance.choice(sorted(self.counting))
        score = self.chance.choice([0, 1, 2])
        self.room.mark_by_hand(f"why_{lab}", score, student, lab)
        self.given[student, lab, self.counting[student, lab][1]] = score, self.points[lab, "why"]
        self.room.publish()

    def run(self, source, lab):
        self.runs.append((source, lab))
        if self.chance.random() < 0.4:
            with killed_at(self.chance.randint(1, 5)):
                self.grade(source, lab)
        self.grade(source, lab)

    def grade(self, source, lab):
        try:
            self.room.grade(source)
        except Doubt:
            self.room.grade(source, [lab])

    def state(self):
        with closing(sqlite3.connect(self.room.course / "gradebook.db")) as db:
            grades = db.execute("SELECT * FROM grade").fetchall()
        return grades, self.room.history(), (self.room.course / "marks.csv").read_bytes()

    def expected(self):
        marks = {}
        for (student, lab), (right, written) in self.counting.items():
            score, out_of = self.given.get((student, lab, written), (None, 0))
            marks[student, f"double_{lab}"] = self.points[lab, "code"] if right else 0
            marks[student, f"triple_{lab}"] = 4 if right == 2 else 0
            marks[student, f"why_{lab}"] = score if out_of == self.points[lab, "why"] else None
        return marks

    def check(self):
        rows = read_csv(self.room.course / "marks.csv")
        shown = {
            (r["student"], r["exercise"]): float(r["points"]) if r["points"] else None for r in rows
        }
        assert shown == self.expected()

        self.first = shown | self.first
        replayed = dict(self.first)
        for change in Course(self.room.course).read(history.changes):
            assert replayed[change.student, change.exercise] == change.old
            replayed[change.student, change.exercise] = change.new
        assert replayed == shown

        # A mark that is in review is still in the gradebook.
        with self.room.gradebook() as book:
            for (student, lab), (_, written) in self.counting.items():
                grade = book.find_grade(f"why_{lab}", lab, lab, student)
                assert grade.manual_score == self.given.get((student, lab, written), [None])[0]
                assert grade.needs_manual_grade == (shown[student, f"why_{lab}"] is None)


@pytest.mark.parametrize("seed", range(4))
def test_a_rerun_changes_nothing_no_manual_mark_is_lost_and_the_history_is_whole(seed, term):
    played = Term(term, seed)
    steps = [played.download, played.mark] * 2 + [played.correction, played.rerun, played.edit]
    for step in [played.download, *played.chance.choices(steps, k=24), played.rerun]:
        step()
        played.check()
