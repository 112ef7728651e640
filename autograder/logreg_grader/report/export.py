"""The steps from the gradebook to upload.csv and return.zip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.model import Message
from logreg_grader.platforms.sheet import Column, Sheet
from logreg_grader.report.feedback import Feedback
from logreg_grader.report.ledger import Ledger
from logreg_grader.report.publish import publish
from logreg_grader.report.returns import feedback_file, zipped
from logreg_grader.report.scope import notebooks_for
from logreg_grader.report.upload import Filling
from logreg_grader.store import database
from logreg_grader.store.deliveries import due_notebooks
from logreg_grader.store.history import changes
from logreg_grader.store.marks import NotebookMarks

UPLOAD, RETURN = "upload.csv", "return.zip"


@dataclass(frozen=True)
class Exported:
    filling: Filling
    # The number of students in return.zip.
    returned: int


def export_sheet(
    course: Course,
    sheet: Sheet,
    column: Column,
    target: Path,
    notebooks: Sequence[str] = (),
    *,
    provisional: bool = False,
    overwrite: bool = False,
) -> Exported:
    with course.database.connect() as db:
        names, due = notebooks_for(db, sheet, notebooks), due_notebooks(db)
        ledger = Ledger(db, sheet, column)
    course.require_graded_sources(names)
    student_ids = dict(zip(sheet.people, course.enrol(sheet, names), strict=True))
    feedback: dict[str, Feedback] = {}
    publish(course, lambda student, whole: feedback.update({student: whole.only(names)}))

    filling = Filling(sheet, column, {n: due[n] for n in names}, ledger, provisional, overwrite)
    work = {person: feedback[name].work for person, name in student_ids.items()}
    if ledger.is_first_export and (earlier := course.root / UPLOAD).exists():
        with course.database.connect() as db:
            past_grades = {
                person.student.platform_id: set(map(filling.scaled, _past_totals(db, marks)))
                for person, marks in work.items()
                if marks
            }
        ledger.adopt(earlier, past_grades)
    files: dict[str, bytes] = {}
    for person, name in student_ids.items():
        filling.fill(person, work[person])
        if work[person] and sheet.takes_feedback:
            notes = (Message("feedback.grade_kept"),) if person in filling.kept else ()
            if file := feedback_file(sheet, person, replace(feedback[name], notes=notes)):
                files.update([file])
            else:
                filling.add("not_returned", person, f"feedback/{name}.html")
    in_sheet = set(student_ids.values())
    filling.lists["not_in_sheet"] = [n for n in feedback if feedback[n].work and n not in in_sheet]

    # First, so that no grade of ours can reach the platform unrecorded.
    with database.transaction(course.database) as db:
        ledger.save(db)
    # An earlier lab's feedback must never lie beside this lab's marks.
    target.with_name(RETURN).unlink(missing_ok=True)
    write_whole(target, sheet.table.to_bytes())
    if files:
        write_whole(target.with_name(RETURN), zipped(files))
    return Exported(filling, len(files))


def _past_totals(db: Connection, work: Sequence[NotebookMarks]) -> Iterator[float]:
    """Each total that this work has had, from the present one back."""
    totals = {marks.name: marks.points for marks in work}
    yield sum(totals.values())
    for owner in {marks.owner for marks in work}:
        for change in reversed(changes(db, student=owner)):
            if change.notebook in totals:
                totals[change.notebook] = change.old_total
                yield sum(totals.values())
