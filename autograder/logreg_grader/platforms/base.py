"""What every platform's module hands over: whose each file is, and who is in a sheet."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from logreg_grader.model import Student
from logreg_grader.platforms.entries import Entry
from logreg_grader.platforms.table import Row

# The formgrader writes ids into HTML, scripts, URLs and glob patterns as they are.
_UNSAFE = re.compile(r"""[\x00-\x1f\x7f<>"&\\/*?\[\]{}:|%#`\u2028\u2029]|^[. ]|[. ]$""")
_MAX_ID_BYTES = 100


@dataclass(frozen=True)
class Upload:
    entry: Entry
    # Larger for a later attempt on the same platform; 0 if the platform does not say.
    number: int = 0
    late: bool = False
    # As the student uploaded it, also when `entry` is a file inside that upload.
    file_name: str = ""
    # What stands before the username, if the username may begin inside it.
    guessed_title: str = ""


@dataclass
class Download:
    uploads: dict[Student, list[Upload]] = field(default_factory=dict)
    # Files that name no student.
    unplaced: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Person:
    """One row of a platform's sheet."""

    row: Row
    # As a download of this assignment would call them, but with their real name.
    student: Student
    # Ids that stay the same from one assignment to the next.
    aliases: tuple[str, ...]
    group: str = ""
    draft: bool = False
    late: bool = False


class Platform(Protocol):
    """The module that reads one platform's downloads."""

    def claims(self, name: str, is_folder: bool) -> bool:
        """Whether the platform could have given this name to a file or folder of a download."""

    def read(self, entries: Sequence[Entry]) -> Iterator[tuple[Student, Upload]]:
        """The owner of each entry. The platform claims the first part of every path."""


def safe_id(name: str) -> str:
    safe = _UNSAFE.sub("_", name).encode()[:_MAX_ID_BYTES].decode(errors="ignore")
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
