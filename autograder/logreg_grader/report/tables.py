"""grades.csv, with a row a student, and marks.csv, with a row an exercise."""

import csv
import io
import re
from collections.abc import Iterable

from logreg_grader.report.text import number
from logreg_grader.store.marks import StudentMarks
from logreg_grader.wording import words

# Where a spreadsheet would see a formula. It may split a line on any of these, quoted or not.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@])""")


class CsvFile:
    def __init__(self, header: Iterable[str]) -> None:
        self._text = io.StringIO()
        self._writer = csv.writer(self._text)
        self.add(header)

    def add(self, row: Iterable[str | float | None]) -> None:
        self._writer.writerow(map(_cell, row))

    def __str__(self) -> str:
        return self._text.getvalue()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", value)
    return "" if value is None else number(value, 4)


class Tables:
    def __init__(self, notebooks: Iterable[str]) -> None:
        self._names = list(notebooks)
        self.marks = CsvFile(
            ["student", "notebook", "exercise", "points", "max_points", "status", "hint"]
        )
        self.grades = CsvFile(
            ["student", "name", *self._names, "total", "points_to_mark", "status", "notes"]
        )

    def add(self, marks: StudentMarks) -> None:
        student, notebooks = marks.student, marks.notebooks
        for notebook in notebooks.values():
            for mark in notebook.exercises:
                result = [mark.points, mark.max_points, mark.status, words(*mark.hint)]
                self.marks.add([student.id, notebook.name, mark.name, *result])
        points = {name: "not graded" if n.not_graded else n.points for name, n in notebooks.items()}
        notes = [
            *(
                f"{n.name}: {words(m)}"
                for n in notebooks.values()
                for m in (*n.concerns, *n.repairs)
            ),
            *(f"{name}: Not handed in." for name in marks.missing),
        ]
        self.grades.add(
            [
                student.id,
                student.name,
                *(points.get(name) for name in self._names),
                None if marks.not_graded or not notebooks else marks.points,
                marks.awaiting,
                _status(marks),
                " ".join(notes),
            ]
        )


def _status(marks: StudentMarks) -> str:
    if not marks.notebooks:
        return "not handed in"
    if marks.not_graded:
        return "not graded"
    return "awaiting marking" if marks.awaiting else "final"
