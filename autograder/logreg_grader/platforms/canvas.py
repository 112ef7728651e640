"""Canvas: `name[_LATE]_userid_attachmentid_file`, and the gradebook's export."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Self

from logreg_grader.model import Student
from logreg_grader.platforms.base import Person, Upload, safe_id
from logreg_grader.platforms.entries import Entry
from logreg_grader.platforms.sheet import GradeColumn, Sheet
from logreg_grader.platforms.table import Table

ANONYMOUS = "anon_"
_NAME = re.compile(
    rf"(?:(?P<late_anon>LATE_)?(?P<anon>{ANONYMOUS}[A-Za-z0-9]{{5}})"
    r"|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d{0,17})_(?P<file>.+)|(?P<page>(?:text|link)\.html))",
    re.DOTALL,
)
_ASSIGNMENT = re.compile(r"(?P<name>.*?) ?\((?P<id>\d+)\)", re.DOTALL)


def claims(name: str, is_folder: bool) -> bool:
    return not is_folder and bool(_NAME.fullmatch(name))


def read(entries: Sequence[Entry]) -> Iterator[tuple[Student, Upload]]:
    for entry in entries:
        found = _NAME.fullmatch(entry.parts[0])
        assert found
        anon, file = found["anon"], found["file"] or found["page"]
        label = anon or f"{found['name']}_{found['id']}"
        yield (
            Student(safe_id(label), anon or found["name"], "canvas", anon or found["id"]),
            Upload(
                replace(entry, parts=(file,)),
                int(found["attachment"] or 0),
                bool(found["late"] or found["late_anon"]),
                file,
            ),
        )


class CanvasSheet(Sheet):
    """Canvas does not translate the titles that are used here."""

    platform, exempt, takes_feedback = "canvas", ("ex", "n/a"), True

    @classmethod
    def recognise(cls, table: Table) -> Self | None:
        header, body = table.split("ID") or (None, [])
        if header is None or not header.columns("Student", "LastName"):
            return None
        names = header.columns("Student", "LastName", "FirstName")
        others = header.columns("SIS User ID", "SIS Login ID", "Integration ID")
        people = []
        for row in body:
            ids = [row[header.column("ID")].removesuffix(".0"), *(row[i] for i in others)]
            if aliases := tuple(filter(None, ids)):
                name = ", ".join(row[i] for i in names)
                # The form in which a download has the name.
                label = re.sub(r"\W", "", name.lower()) + f"_{aliases[0]}"
                # A SIS id must never be taken for the Canvas id of someone else.
                user_id = ids[0] or f"sis:{aliases[0]}"
                people.append(
                    Person(row, Student(safe_id(label), name, "canvas", user_id), aliases)
                )
        return cls(table, header, people)

    def grade_columns(self) -> list[GradeColumn]:
        titles = [_ASSIGNMENT.fullmatch(self.header[i]) for i in range(len(self.header.cells))]
        return [
            GradeColumn(index, title["name"], title["id"], self._points_possible(index))
            for index, title in enumerate(titles)
            if title
        ]

    def feedback_path(self, person: Person, uploads: Mapping[int, str]) -> str | None:
        # Canvas reads the first two numbers, and shows the file under the upload's own name.
        for attachment, name in sorted(uploads.items(), reverse=True):
            suffix = PurePosixPath(name.lower()).suffix
            if suffix not in (".zip", ".txt", ".html"):
                suffix = ".ipynb" if ".ipynb" in name.lower() or suffix in ("", ".json") else ""
            if attachment and suffix:
                return f"student_{person.student.platform_id}_{attachment}_feedback{suffix}"
        return None

    def _other_column(self, index: int) -> GradeColumn:
        return replace(super()._other_column(index), maximum=self._points_possible(index))

    def _points_possible(self, index: int) -> str:
        name = self.header.column("Student", "LastName")
        rows = (row for row in self.table.rows if row[name].casefold() == "points possible")
        return next((row[index] for row in rows), "")
