"""Writing the feedback pages, the class report and the CSV files."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.report.overview import Overview, points_text
from logreg_grader.report.tables import Tables
from logreg_grader.store import database
from logreg_grader.store.lateness import apply_late_penalties
from logreg_grader.store.marks import class_marks


def publish(course: Course) -> Overview:
    apply_late_penalties(course.database, course.database_url, course.config)
    with course.database.connect() as db:
        other_files = [
            line for _, _, body in database.every(db, "batch") for line in body["not_graded"]
        ]
    overview = Overview(course.assignments, list(dict.fromkeys(other_files)))
    tables, pages = Tables(course.assignments), _pages()
    for standing in class_marks(course):
        overview.add(standing)
        tables.add(standing)
        page = pages.get_template("feedback.html").render(standing=standing)
        write_whole(course.root / "feedback" / f"{standing.student.id}.html", page)
    write_whole(
        course.root / "report.html", pages.get_template("report.html").render(overview=overview)
    )
    write_whole(course.root / "marks.csv", str(tables.marks))
    # With a byte-order mark, without which Excel misreads names that are not ASCII.
    write_whole(course.root / "grades.csv", str(tables.grades).encode("utf-8-sig"))
    return overview


def _pages() -> Environment:
    pages = Environment(
        loader=PackageLoader("logreg_grader.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(points=points_text, with_code=_with_code)
    return pages


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
