"""Brightspace: `USERID-ASSIGNMENTID - [Group - ]Name - Mar 3, 2027 905 AM`, a folder or a prefix."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms.base import Upload, safe_id
from logreg_grader.platforms.entries import Entry
from logreg_grader.platforms.table import Table

SEPARATOR = " - "
# The time is the first part with a year and, after that, a time of day.
_NAME = re.compile(
    r"(?P<id>\d+)-(?P<assignment>\d+) - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).){0,30}?\b20\d\d(?:(?! - ).){0,20}?),? "
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?"
    r"(?: ?\(\d+\))?(?: - (?P<file>.+))?",
    re.DOTALL,
)
_DATES = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")


def claims(name: str, is_folder: bool) -> bool:
    return bool(_NAME.fullmatch(name))


def read(entries: Sequence[Entry]) -> Iterator[tuple[Student, Upload]]:
    named = [(entry, found) for entry in entries if (found := _NAME.fullmatch(entry.parts[0]))]
    if len({found["assignment"] for _, found in named}) > 1:
        raise Refusal(
            "These Brightspace files come from several assignments. Grade one download at a time."
        )
    students: dict[str, Student] = {}
    undated: dict[str, tuple[str, ...]] = {}
    for entry, found in named:
        time, as_written = _time(found), found.group("date", "hour", "minute")
        if not time and undated.setdefault(found["id"], as_written) != as_written:
            raise Refusal(
                f"The date in {found[0]} cannot be read, so this student's attempts cannot be put "
                "in order. Set your Brightspace language to English, and download again."
            )
        # Any member of a group may hand in, so only the first part is the same in each attempt.
        label = f"{found['name'].partition(SEPARATOR)[0]}_{found['id']}"
        student = Student(safe_id(label), found["name"], "brightspace", found["id"])
        parts = tuple(filter(None, (found["file"], *entry.parts[1:]))) or ("",)
        yield (
            students.setdefault(found["id"], student),
            Upload(replace(entry, parts=parts), time, file_name=parts[-1]),
        )


def _time(found: re.Match[str]) -> int:
    """0 for a date in another language."""
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "Pp" else 0)
    for form in _DATES:
        with suppress(ValueError):
            day = datetime.strptime(re.sub(r"[.,]", "", found["date"]), form)
            return int(f"{day:%Y%m%d}{hour:02}{found['minute']}00")
    return 0


def refuse_sheet(table: Table) -> None:
    if table.split("End-of-Line Indicator", "OrgDefinedId"):
        raise Refusal(
            f"{table.path} is a Brightspace grade sheet. It shares no id with a Brightspace "
            "download, and a name alone is not enough to give a mark. Take the marks from grades.csv."
        )
