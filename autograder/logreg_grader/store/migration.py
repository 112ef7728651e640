"""From format 1 of the gradebook to format 2. It is one transaction, and only adds files."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, delete, make_url, select, update

from logreg_grader.assignment import Assignment
from logreg_grader.errors import Refusal
from logreg_grader.files import digest, write_whole
from logreg_grader.model import Message, Student
from logreg_grader.store import database, deliveries
from logreg_grader.store.attempts import Attempt, Attempts, Origin, Sent
from logreg_grader.store.database import RECORDS
from logreg_grader.store.nbgrader_internals import GRADES, STUDENTS, SUBMISSIONS
from logreg_grader.store.register import maximums
from logreg_grader.store.result import Answer, Conditions, Decisions, Result, SetAside, Terms
from logreg_grader.store.roster import Member
from logreg_grader.store.submissions import Submission, remove_submission, submission


def bring_in_stray_gradebook(root: Path) -> bool:
    """Format 1 misread a `?` in the course's path, and made the gradebook outside the course."""
    own = root / "gradebook.db"
    stray = Path(make_url(f"sqlite:///{own}").database or "")
    if stray == own or not stray.is_file() or (root / "attempts").exists():
        return False
    if own.exists():
        # The formgrader makes one if it finds none.
        _copy(own, root / "backups" / "gradebook-replaced.db")
    _copy(stray, own)
    return True


def migrate(engine: Engine, root: Path, assignments: Sequence[Assignment]) -> None:
    with database.transaction(engine) as db:
        if database.get(db, "format") != 1:
            return
        if engine.name == "sqlite":
            _copy(Path(engine.url.database or ""), root / "backups" / "gradebook-format1.db")
        old = {kind: database.every(db, kind) for kind in ("batch", "result", "source", "student")}
        db.execute(delete(RECORDS))
        database.create_tables(db)
        by_name = {assignment.name: assignment for assignment in assignments}
        students = {name: Student(**body) for name, _, body in old["student"]}
        for name, student in students.items():
            database.put(db, "student", Member(student, [student]), name)
        for name, _, _ in old["source"]:
            database.put(db, "source", {"points": sum(maximums(db, name).values())}, name)
        # Courses whose paths began alike, up to a `?`, had one gradebook.
        answered, shared = set(), "?" in str(root)
        for student_id, name, body in old["result"]:
            stored = submission(db, student_id, name)
            if stored and shared and not (root / "autograded" / student_id / name).exists():
                remove_submission(db, stored)
            elif stored:
                _migrate_result(db, stored, body, by_name.get(name))
                student = students.get(student_id, Student(student_id, student_id))
                database.put(db, "attempts", _attempts(root, student, name, body), student_id, name)
                if any(answer["text"] for answer in body["answers"].values()):
                    answered.add(name)
        if shared:
            db.execute(
                delete(STUDENTS).where(STUDENTS.c.id.not_in(select(SUBMISSIONS.c.student_id)))
            )
        _migrate_batches(db, old["batch"], answered, set(by_name))


def _copy(source: Path, target: Path) -> None:
    """Through SQLite, which finishes or undoes a transaction that a crash left open."""
    target.parent.mkdir(exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(partial)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        partial.unlink(missing_ok=True)
        raise Refusal(f"{source} cannot be copied to {target}: {error}.") from error
    partial.replace(target)


def _sentences(*texts: str) -> list[Message]:
    return [Message("stored.sentence", (text,)) for text in texts if text]


def _migrate_result(
    db: Connection, stored: Submission, body: dict[str, Any], assignment: Assignment | None
) -> None:
    source = ""
    if assignment:
        then = digest((assignment.folder / f"{assignment.name}.ipynb").read_bytes())
        if body["tests_digest"].startswith(then) or not body["file_digest"]:
            source = assignment.digest
    answers = {}
    for name, terms in _terms(maximums(db, stored.notebook), assignment, bool(source)).items():
        old = body["answers"].get(
            name, {"text": "", "status": "error", "hint": "", "diagnosis": ""}
        )
        diagnosis = next(iter(_sentences(old["diagnosis"])), None)
        hint = tuple(_sentences(old["hint"]))
        answers[name] = Answer(terms, old["text"], old["status"], hint, diagnosis)
    set_aside = [
        SetAside(name, replace(answers[name], text=text).key, answers[name].terms, marks)
        for name, text, marks in body["set_aside"]
        if name in answers
    ]
    stored.result = Result(
        Conditions(body["file_digest"] or digest(body["problem"]), source, "format 1", "format 1"),
        answers,
        _sentences(*body["notes"]),
        _sentences(*body["concerns"]),
        None if body["file_digest"] else _sentences(body["problem"] or "Not known why.")[0],
        Decisions(set_aside),
        penalty=stored.penalty,
    )
    stored.result.points = stored.points()
    for name in filter(stored.in_review, answers):
        rows = [row.id for row in stored.rows(name).values() if row.manual_score is not None]
        db.execute(update(GRADES).where(GRADES.c.id.in_(rows)).values(needs_manual_grade=True))
    database.put(db, "result", stored.result, stored.student_id, stored.notebook)


def _terms(
    cells: dict[str, float], assignment: Assignment | None, unchanged: bool
) -> dict[str, Terms]:
    """The gradebook knows the points. If the source has changed since, the tests are unknown."""
    found = {}
    for exercise in assignment.exercises if assignment else []:
        assert assignment
        now = Terms.of(exercise, assignment)
        own = {cell: cells.pop(cell) for cell in now.cells if cell in cells}
        if own or not now.cells:
            tests = now.tests if unchanged or not exercise.tests else ""
            found[exercise.name] = Terms(own, tests, now.is_code)
    return found | {cell: Terms({cell: points}, "", True) for cell, points in cells.items()}


def _attempts(root: Path, student: Student, name: str, body: dict[str, Any]) -> Attempts:
    delivery, graded = body["delivery"], body["file_digest"]
    earlier = [
        path
        for path in (root / "superseded" / student.id).glob("*.ipynb")
        if path.stem.rpartition("-")[0] == name
    ]
    earlier.sort(key=lambda path: path.stat().st_mtime)
    files = [
        *earlier,
        *(p for p in (root / "submitted" / student.id / name).rglob("*") if p.is_file()),
    ]
    found: dict[str, Attempt] = {}
    for path in files:
        attempt = Attempt(digest(content := path.read_bytes()), path.name, received="")
        if path in earlier or attempt.digest == graded:
            write_whole(attempt.file(root), content)
            found[attempt.digest] = attempt
    if delivery["digest"]:
        number = delivery["upload_number"]
        download, _, path_inside = delivery["origin"].partition(f"/{number}/")
        # A copy that was corrected in submitted/ was not kept.
        lost = Attempt(delivery["digest"], "", problem=Message("term.not_kept"), received="")
        who = student.platform, student.platform_id, student.name
        from_platform = bool(number) or student.platform == "moodle"
        origin = Origin(*who, number, path_inside.partition("/")[0], delivery["late"])
        found[lost.digest] = replace(
            found.pop(lost.digest, lost),
            path=path_inside,
            download=Path(download).name,
            sent=Sent(student.platform, number, exact=True) if number else Sent(),
            origin=origin if from_platform else None,
        )
    if graded:
        found[graded] = replace(
            found.pop(graded, Attempt(graded, f"{name}.ipynb", received="")),
            answers=sum(bool(answer["text"]) for answer in body["answers"].values()),
            notes=_sentences(*delivery["notes"]),
            concerns=_sentences(*delivery["concerns"]),
            problem=None,
        )
    attempts = list(found.values())
    place = len(attempts) - 1 if graded else len(attempts)
    if body["problem"] or not graded:
        problem = _sentences(body["problem"] or "Not known why.")[0]
        attempts.append(Attempt(digest(body["problem"]), "", problem=problem, received=""))
    return Attempts(attempts, place)


def _migrate_batches(
    db: Connection, batches: list[tuple[str, str, Any]], answered: set[str], course: set[str]
) -> None:
    """A batch counted notebooks that only came along, so it is trusted only if it had them all."""
    together = answered and any(set(body["notebooks"]) >= course for _, _, body in batches)
    for names in [answered] if together else [{name} for name in sorted(answered)]:
        deliveries.add_delivery(db, names)
    for download, _, body in batches:
        strays = [deliveries.Stray("", why) for why in _sentences(*body["not_graded"])]
        deliveries.note_strays(db, download, strays)
