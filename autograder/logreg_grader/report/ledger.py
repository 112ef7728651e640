"""The grades that we wrote into a sheet's column, so that a person's can be told from ours."""

from collections.abc import Collection, Mapping
from pathlib import Path

from sqlalchemy import Connection

from logreg_grader.errors import Refusal
from logreg_grader.platforms.base import Person
from logreg_grader.platforms.registry import read_sheet
from logreg_grader.platforms.sheet import Column, Sheet
from logreg_grader.store import database

_KIND = "exported"


class Ledger:
    """A person may have several: nothing says which of our files have been uploaded."""

    def __init__(self, db: Connection, sheet: Sheet, column: Column) -> None:
        self._sheet, self._column, self._key = sheet, column, f"{sheet.platform}:{column.id}"
        self._written: dict[str, list[float]] = database.get(db, _KIND, self._key) or {}
        self.is_first_export = not database.every(db, _KIND)

    def is_ours(self, person: Person) -> bool:
        """Whether the grade in the sheet is one of ours. Forgets those that it has replaced."""
        written = self._written.setdefault(person.student.platform_id, [])
        shown = self._sheet.grade(person, self._column)
        while written and not self._column.shows(shown, written[0]):
            del written[0]
        return bool(written)

    def add(self, person: Person, grade: float) -> None:
        written = self._written.setdefault(person.student.platform_id, [])
        if written[-1:] != [grade]:
            written.append(grade)

    def adopt(self, upload: Path, past_grades: Mapping[str, Collection[float]]) -> None:
        """Format 1 kept no record but its last upload.csv, which holds people's grades too.

        A grade there is ours if it is a mark that the student has had. Both go by platform id.
        """
        try:
            earlier = read_sheet(upload)
            column = earlier.column(self._column.title, self._column.maximum)
        except Refusal:
            return
        for person in earlier.people if earlier.platform == self._sheet.platform else []:
            for grade in past_grades.get(person.student.platform_id, ()):
                if column.shows(earlier.grade(person, column), grade):
                    self.add(person, grade)

    def save(self, db: Connection) -> None:
        database.put(db, _KIND, self._written, self._key)
