"""grades.csv, with a row a student, and marks.csv, with a row an exercise."""

import csv
import io
from collections.abc import Iterable

from logreg_grader.assignment import Assignment
from logreg_grader.store.marks import StudentMarks


class Table:
    def __init__(self, header: Iterable[str]) -> None:
        self._text = io.StringIO()
        self._writer = csv.writer(self._text)
        self.add(header)

    def add(self, row: Iterable[str | float | None]) -> None:
        self._writer.writerow(map(_field, row))

    def __str__(self) -> str:
        return self._text.getvalue()


def _field(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{round(value, 4):g}"
    # A spreadsheet would run these as formulas.
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


class Tables:
    def __init__(self, assignments: list[Assignment]) -> None:
        self._names = [assignment.name for assignment in assignments]
        self.marks = Table(
            ["student", "notebook", "exercise", "points", "max_points", "status", "hint"]
        )
        self.grades = Table(
            ["student", "name", *self._names, "total", "points_to_mark", "status", "notes"]
        )

    def add(self, standing: StudentMarks) -> None:
        student, papers = standing.student, standing.papers
        for paper in papers.values():
            for line in paper.lines:
                mark = [line.points, line.max_points, line.answer.status, line.answer.hint]
                self.marks.add([student.id, paper.name, line.name, *mark])
        points = {name: "not graded" if p.not_graded else p.points for name, p in papers.items()}
        status = (
            "not graded"
            if standing.not_graded
            else "awaiting marking"
            if standing.awaiting
            else "final"
        )
        notes = [f"{p.name}: {text}" for p in papers.values() for text in p.concerns + p.repairs]
        self.grades.add(
            [
                student.id,
                student.name,
                *(points.get(name) for name in self._names),
                None if standing.not_graded else standing.points,
                standing.awaiting,
                status,
                " ".join(notes),
            ]
        )
