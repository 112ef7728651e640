"""A folder of submissions and a course, for one test."""

import csv
import io
import json
import subprocess
import zipfile

from nbgrader.api import Gradebook
from rich.console import Console

from devtools.demo import LOGREG
from devtools.references import assignments
from devtools.sample_class import hand_in, place_of
from logreg_grader.course import Course, open_course
from logreg_grader.files import write_whole
from logreg_grader.report.publish import publish
from logreg_grader.run import Request, grade_delivery
from logreg_grader.sandbox import confine
from logreg_grader.store import history
from logreg_grader.wording import words

FIRST, SECOND, THIRD = assignments()
TRUST = ["--trusted"] if confine.obstacle() else []


def logreg(*arguments, status=0):
    done = subprocess.run([LOGREG, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def cell(notebook, grade_id):
    return notebook["cells"][place_of(notebook, grade_id)]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Classroom:
    def __init__(self, folder, pool):
        self.folder, self.pool = folder, pool
        self.submissions, self.course = folder / "handed in", folder / "강의"
        self._handed_in = set()

    def hand_in(self, notebook, student="s", assignment=FIRST):
        self._handed_in.add(assignment.name)
        return hand_in(self.submissions, student, assignment.name, notebook)

    def grade(self, source=None, notebooks=(), platform=None, roster=None, **limits):
        """What the run printed is in `said`."""
        if source is None and len(self._handed_in) > 1:
            notebooks = notebooks or sorted(self._handed_in)
        request = Request(
            source or self.submissions, self.course, notebooks, platform, roster, limits
        )
        console = Console(file=io.StringIO())
        try:
            return grade_delivery(request, self.pool, console)
        finally:
            self.said = console.file.getvalue()

    def deliver(self, name, files, *notebooks, **options):
        """Grade these files, by their paths in a zip or a folder of that name."""
        source = self.folder / name
        if name.endswith(".zip"):
            write_zip(source, files)
        else:
            for path, content in files.items():
                write_whole(source / path, content)
        return self.grade(source, notebooks, **options)

    def totals(self, column="total"):
        return {row["student"]: row[column] for row in read_csv(self.course / "grades.csv")}

    def history(self):
        changes = Course(self.course).read(history.changes)
        return [(c.student, c.exercise, c.old, c.new, words(c.cause)) for c in changes]

    def files(self):
        """All that the course holds."""
        paths = [path for path in self.course.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in paths if path.name != ".logreg.lock"}

    def publish(self):
        with open_course(self.course, create=False) as course:
            publish(course)

    def marks(self, student="s"):
        rows = read_csv(self.course / "marks.csv")
        return {row["exercise"]: row for row in rows if row["student"] == student}

    def lost(self, student="s"):
        """The status of each code exercise that did not get all its points."""
        marks = self.marks(student)
        assert marks
        return {
            name: row["status"]
            for name, row in marks.items()
            if row["status"] != "manual" and row["points"] != row["max_points"]
        }

    def row(self, student="s"):
        return next(r for r in read_csv(self.course / "grades.csv") if r["student"] == student)

    def page(self, student="s"):
        return (self.course / "feedback" / f"{student}.html").read_text(encoding="utf-8")

    def report(self):
        return (self.course / "report.html").read_text(encoding="utf-8")

    def gradebook(self):
        return Gradebook(Course(self.course).database_url, "logreg")

    def mark_by_hand(self, name, score, student="s", assignment=FIRST, comment=None):
        """As the formgrader does. `assignment` may be just its name."""
        notebook = getattr(assignment, "name", assignment)
        with self.gradebook() as gradebook:
            where = (name, notebook, notebook, student)
            grade = gradebook.find_grade(*where)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(*where).manual_comment = comment
            gradebook.db.commit()

    def edit_source(self, edit, assignment=FIRST):
        with open_course(self.course, create=True):
            name = getattr(assignment, "name", assignment)
            path = self.course / "source" / name / f"{name}.ipynb"
        notebook = json.loads(path.read_text(encoding="utf-8"))
        for each in notebook["cells"]:
            each["source"] = "".join(each["source"])
        edit(notebook)
        path.write_text(json.dumps(notebook), encoding="utf-8")
