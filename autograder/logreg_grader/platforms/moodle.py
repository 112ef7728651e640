"""Moodle: `Full Name_id_assignsubmission_file/file`, and the offline grading worksheet.

A group's folder has the same form as a participant's, and a group's number may be a participant's
number too. Only the worksheet tells them apart, so a number alone never names a person.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import dropwhile
from typing import Self

from logreg_grader.errors import Refusal
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Person, Upload, safe_id
from logreg_grader.platforms.entries import Entry
from logreg_grader.platforms.sheet import NUMBER, GradeColumn, Sheet, index_by
from logreg_grader.platforms.table import Row, Table

# The group of those who are in no group has no number.
_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL
)
_PARTICIPANT = re.compile(r"(?P<word>\D+?)\s*(?P<id>\d+)")
_EMAIL = re.compile(r"\S+@\S+")
_STATUS = ("Status", "Estado", "Statut", "Stato", "Статус", "상태", "ステータス", "状态", "狀態")
# In each language, "Draft (not submitted)" is the one status that ends in brackets.
_DRAFT = re.compile(r"[)\uff09]$")
# "2 days 3 hours late" has a number. So has the date of an extension, but that has a year too.
_LATE = re.compile(r"(?!.*\d{4}).*\d")


def claims(name: str, is_folder: bool) -> bool:
    return bool(_NAME.fullmatch(name))


def read(entries: Sequence[Entry]) -> Iterator[tuple[Student, Upload]]:
    for entry in entries:
        found = _NAME.fullmatch(entry.parts[0])
        assert found
        parts = entry.parts[1:] or (found["file"],)
        yield (
            _student(found["name"], found["id"] or ""),
            Upload(replace(entry, parts=parts), file_name=parts[-1]),
        )


def _student(name: str, number: str) -> Student:
    return Student(safe_id(f"{name}_{number}" if number else name), name, "moodle", number)


def _as_in_folder(name: str) -> str:
    """What is left of a name once Moodle has made it part of a file name."""
    return re.sub(r"""[\x00-\x1f&<>"`|':\\/]""", "", name.replace("_", " "))


def _group_key(name: str) -> str:
    return " ".join(_as_in_folder(name).split())


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", _as_in_folder(name).casefold()))


class _Layout:
    """The worksheet's columns. Their titles are translated, but their order is fixed:

    identifier, name, ids..., status, group, marker, grade, maximum, workflow, "can be changed",
    time of the submission. Only the identifier, the status and the grade are always there.
    """

    def __init__(self, header: Row, rows: Sequence[Row]) -> None:
        width, english = len(header.cells), bool(header.columns("Identifier"))
        values = [[row[i] for row in rows] for i in range(width)]
        # The maximum is the same number in every row.
        maxima = [
            i for i in range(2, width) if len(set(values[i])) == 1 and NUMBER.fullmatch(rows[0][i])
        ]
        self.maximum = header.column("Maximum Grade") or next(reversed(maxima), None)
        self.grade = header.column("Grade") or (self.maximum and self.maximum - 1)
        self.status = header.column(*_STATUS)
        self.name = header.column("Full name") if english or self.status == 1 else 1
        if english:
            self.group = header.column("Group")
            self.ids = header.columns("Email address", "ID number", "Username")
            self.submitted = header.column("Last modified (submission)")
            return
        end = self.grade or width
        after_status = self.status + 1 if self.status else end - 1
        self.group = after_status if after_status < end else None
        # A column of other ids could as well hold telephone numbers.
        self.ids = [i for i in range(2, end) if any(map(_EMAIL.fullmatch, values[i]))]
        self.submitted = next((i for i in range(end + 2, width) if "-" in values[i]), None)


class MoodleSheet(Sheet):
    platform, takes_feedback = "moodle", True

    def __init__(self, table: Table, header: Row, rows: Sequence[Row], identifier: int) -> None:
        self._layout, self._identifier = _Layout(header, rows), identifier
        super().__init__(table, header, [self._person(row) for row in rows])
        if self._layout.status is None:
            self.notes.append(Message("platforms.no_status"))
        if not self._layout.ids:
            self.notes.append(Message("platforms.no_stable_id"))

    @classmethod
    def recognise(cls, table: Table) -> Self | None:
        # A title above the table does not fill four columns.
        rows = list(dropwhile(lambda row: not all(row[i] for i in range(4)), table.rows))
        if not rows:
            return None
        header, *body = rows
        identifier = header.column("Identifier") or 0
        participants = [row for row in body if _PARTICIPANT.fullmatch(row[identifier])]
        if len(participants) <= len(body) / 2:
            return None
        return cls(table, header, participants, identifier)

    def grade_columns(self) -> list[GradeColumn]:
        return [self._other_column(self._layout.grade)] if self._layout.grade else []

    def people_of(self, student: Student) -> list[Person]:
        numbered = super().people_of(student)
        if student.platform != self.platform:
            return numbered
        if self.is_group(student):
            members = self._groups[_group_key(student.name)]
            if len(names := {person.group for person in members}) > 1:
                raise Refusal(f"{student.id} fits the groups {' and '.join(sorted(names))}.")
            return members
        # A site may put a username or a group before the name, or hide the name.
        words = set(_words(student.name))
        return [p for p in numbered if any(n and words >= set(n) for n in self._names(p))]

    def is_group(self, student: Student) -> bool:
        if student.platform != self.platform:
            return False
        numbered = self._by_id.get(student.platform_id, [])
        is_participant = any(_words(student.name) in self._names(person) for person in numbered)
        return not is_participant and _group_key(student.name) in self._groups

    def feedback_path(self, person: Person, uploads: Mapping[int, str]) -> str | None:
        # Moodle reads a participant's number here, also in a group assignment.
        name = _as_in_folder(person.student.name)[:60].strip(". ")
        return f"{name}_{person.student.platform_id}_assignsubmission_file/feedback.html"

    def _decimals(self, column: GradeColumn) -> int:
        """A setting of the grade item, which the maximum follows too."""
        cells = [column.maximum, *(person.row[column.index] for person in self.people)]
        places = [len(found[1] or ".") - 1 for cell in cells if (found := NUMBER.fullmatch(cell))]
        return min(2, max(places, default=2))

    @cached_property
    def _groups(self) -> dict[str, list[Person]]:
        return index_by((_group_key(p.group), p) for p in self.people if p.group)

    def _names(self, person: Person) -> list[tuple[str, ...]]:
        return [_words(person.student.name), _words(self._participant(person.row)["word"])]

    def _participant(self, row: Row) -> re.Match[str]:
        found = _PARTICIPANT.fullmatch(row[self._identifier])
        assert found
        return found

    def _person(self, row: Row) -> Person:
        layout, participant = self._layout, self._participant(row)
        student = _student(
            _as_in_folder(row[layout.name] or participant["word"]), participant["id"]
        )
        status, *remarks = (part.strip(" -") for part in row[layout.status].split(" - "))
        return Person(
            row,
            replace(student, name=row[layout.name] or participant[0]),
            tuple(filter(None, (row[i] for i in layout.ids))),
            row[layout.group],
            draft=bool(_DRAFT.search(status)),
            # Without a submission, the remark says how long it has been overdue.
            late=row[layout.submitted] != "-" and any(map(_LATE.match, remarks[:1])),
        )

    def _other_column(self, index: int) -> GradeColumn:
        maximum = self.people[0].row[self._layout.maximum or index + 1]
        # A participant's number belongs to one assignment, so the column needs no id.
        return GradeColumn(index, self.header[index], "", maximum)
