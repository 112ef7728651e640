"""Writing the feedback pages, the class report and the CSV files."""

from collections.abc import Callable, Collection
from pathlib import Path

from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.report.feedback import Feedback, feedback_for
from logreg_grader.report.outline import read_outline
from logreg_grader.report.overview import Overview
from logreg_grader.report.tables import Tables
from logreg_grader.report.templating import render
from logreg_grader.store.deliveries import due_notebooks, ungraded_files
from logreg_grader.store.history import changes
from logreg_grader.store.marks import class_marks


def publish(course: Course, on_student: Callable[[str, Feedback], None] | None = None) -> Overview:
    """`on_student` gets each student's id and feedback, as the gradebook is read."""
    course.catch_up()
    sources = {assignment.name: assignment for assignment in course.assignments}
    with course.database.connect() as db:
        outlines = {
            name: read_outline(db, name, max_points, sources.get(name))
            for name, max_points in due_notebooks(db).items()
        }
        overview = Overview(outlines, changes(db), ungraded_files(db))
        tables = Tables(sorted({*sources, *outlines}))
        for marks in class_marks(db):
            overview.add(marks)
            tables.add(marks)
            feedback = feedback_for(db, marks, outlines)
            write_whole(course.root / "feedback" / f"{marks.student.id}.html", feedback.as_html())
            if on_student:
                on_student(marks.student.id, feedback)
    _remove_other_pages(course.root / "feedback", overview.rows)
    write_whole(course.root / "report.html", render("report.html", overview=overview))
    write_whole(course.root / "marks.csv", str(tables.marks))
    # With a byte-order mark, without which Excel misreads names that are not ASCII.
    write_whole(course.root / "grades.csv", str(tables.grades).encode("utf-8-sig"))
    return overview


def _remove_other_pages(folder: Path, student_ids: Collection[str]) -> None:
    """When two ids turn out to be one student, the page of the one that went would mislead."""
    # Some file systems ignore case.
    current = {student_id.casefold() for student_id in student_ids}
    for path in folder.glob("*.html"):
        if path.stem.casefold() not in current and b"<title>Feedback for " in path.read_bytes():
            path.unlink()
