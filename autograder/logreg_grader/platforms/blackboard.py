"""Blackboard: `TITLE_USER_attempt_YYYY-MM-DD-hh-mm-ss_file`, and the Grade Center's download."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Self

from logreg_grader.errors import Refusal, Unreadable
from logreg_grader.model import Student
from logreg_grader.platforms.base import Download, Person, Upload, safe_id
from logreg_grader.platforms.entries import Entry
from logreg_grader.platforms.sheet import Column, GradeColumn, Sheet
from logreg_grader.platforms.table import Table

# The word "attempt" is translated. A receipt is named like an attempt, without a file.
_NAME = re.compile(
    r"(?P<title_user>.[^_]*_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    re.DOTALL,
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)\s*$", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"(?P<name>.*?) ?\[[^:\]]+: (?P<maximum>[\d.,]+)[^\]]*\] ?\|(?P<id>\d+)", re.DOTALL
)


def claims(name: str, is_folder: bool) -> bool:
    return not is_folder and bool(_NAME.fullmatch(name))


def read(entries: Sequence[Entry]) -> Iterator[tuple[Student, Upload]]:
    named = [(entry, found) for entry in entries if (found := _NAME.fullmatch(entry.parts[0]))]
    titles, names = set(), {}
    for entry, found in named:
        receipt = None if found["file"] else _receipt(entry)
        if receipt and found["title_user"].endswith(f"_{receipt['user']}"):
            titles.add(found["title_user"].removesuffix(receipt["user"]))
            names[receipt["user"]] = receipt["name"]
    title = _title({found["title_user"] for _, found in named}, titles)
    with_files = {found["title_user"] for _, found in named if found["file"]}
    for entry, found in named:
        # A receipt alone still says that the student handed something in.
        if found["file"] or found["title_user"] not in with_files:
            user, file = found["title_user"].removeprefix(title), found["file"] or "receipt.txt"
            yield (
                _student(user, names.get(user, "")),
                Upload(
                    replace(entry, parts=(file,)),
                    int(found["time"].replace("-", "")),
                    file_name=file,
                    guessed_title="" if titles else title,
                ),
            )


def with_known_users(download: Download, known: Collection[str]) -> Download:
    """Without receipts, the title ends where that leaves the most usernames that are known."""
    title = next((u.guessed_title for own in download.uploads.values() for u in own), "")
    starts = [title[place + 1 :] for place, letter in enumerate(title) if letter == "_"]
    users = [student.platform_id for student in download.uploads]
    fits = {start: sum(start + user in known for user in users) for start in starts}
    best = [start for start in fits if fits[start] == max(fits.values()) > 0]
    if len(best) > 1:
        first, second, *_ = (next(s + u for u in users if s + u in known) for s in best)
        raise Refusal(
            f"Nothing was graded. These Blackboard names fit both {first} and {second}. Keep the "
            ".txt receipts in the download, or put each file in a folder named by its username, "
            "and add --platform folders."
        )
    if not any(best):
        return download
    uploads = {_student(best[0] + s.platform_id): own for s, own in download.uploads.items()}
    return replace(download, uploads=uploads)


def _student(user: str, name: str = "") -> Student:
    return Student(safe_id(user), name or user, "blackboard", user)


def _receipt(entry: Entry) -> re.Match[str] | None:
    try:
        return _RECEIPT.match(entry.read(1000).decode("utf-8-sig", errors="replace"))
    except Unreadable:
        return None


def _title(prefixes: set[str], from_receipts: set[str]) -> str:
    """The start of every name, with its last `_`. Titles and usernames may both hold `_`."""
    columns = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    title = min(from_receipts, default="".join(f"{words[0]}_" for words in shared))
    # Without receipts, Lab_1_kim and Lab_2_kim could be two labs or two people.
    endings = {prefix.rpartition("_")[2] for prefix in prefixes}
    in_doubt = len(from_receipts) > 1 if from_receipts else len(endings) < len(prefixes)
    if in_doubt or not title or not all(prefix.startswith(title) for prefix in prefixes):
        raise Refusal(
            "These Blackboard files seem to come from several assignments. Grade one download at a "
            "time, with the .txt receipts that came in it."
        )
    return title


class BlackboardSheet(Sheet):
    platform, exempt = "blackboard", ("exempt",)

    @classmethod
    def recognise(cls, table: Table) -> Self | None:
        header = next((r for r in table.rows if any(map(_ASSIGNMENT.match, r.cells[1:]))), None)
        if header is None:
            return None
        # The titles are translated, and the first four columns are these.
        last, first, username, number = (
            header.column(title) if header.columns("Username") else place
            for place, title in enumerate(["Last Name", "First Name", "Username", "Student ID"])
        )
        people = [
            Person(
                row,
                _student(user, f"{row[first]} {row[last]}".strip()),
                tuple(filter(None, (user, row[number]))),
            )
            for row in table.rows[table.rows.index(header) + 1 :]
            if (user := row[username])
        ]
        return cls(table, header, people)

    def grade_columns(self) -> list[GradeColumn]:
        titles = [_ASSIGNMENT.fullmatch(self.header[i]) for i in range(len(self.header.cells))]
        return [
            GradeColumn(index, title["name"], title["id"], title["maximum"])
            for index, title in enumerate(titles)
            if title
        ]

    def grade(self, person: Person, column: Column) -> str:
        # With a new attempt, an earlier grade stands in brackets: "Needs Grading(8.50)".
        text = super().grade(person, column)
        waiting = re.fullmatch(r"(?:Needs Grading|In Progress) ?(?:\((.*)\))?", text)
        return (waiting[1] or "") if waiting else text
