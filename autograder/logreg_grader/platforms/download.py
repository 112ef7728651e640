"""Telling whose each file is, from the names that Canvas, Moodle or a folder give it."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms.entries import Entry, list_entries

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?(?P<anon>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))",
    re.DOTALL,
)
# The formgrader writes ids into HTML, scripts, URLs and glob patterns as they are.
_UNSAFE = re.compile(r"""[\x00-\x1f\x7f<>"&\\/*?\[\]{}:|%#`\u2028\u2029]|^[. ]|[. ]$""")
_MAX_ID_BYTES = 100


@dataclass(frozen=True)
class Upload:
    entry: Entry
    # Canvas numbers uploads in the order of their arrival.
    number: int = 0
    late: bool = False


@dataclass
class Roll:
    uploads: dict[Student, list[Upload]] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)


def read_roll(source: Path, course: Path, stack: ExitStack) -> Roll:
    if source == course:
        raise Refusal("The submissions and the course must be different folders.")
    roll = _take_roll(list_entries(source, course, stack), source)
    if not roll.uploads:
        loose = f" These files name no student: {', '.join(roll.unplaced[:5])}." * bool(
            roll.unplaced
        )
        raise Refusal(
            f"{source} has no subfolder for each student, and is no Canvas or Moodle download.{loose}"
        )
    return roll


def _take_roll(entries: Sequence[Entry], source: Path) -> Roll:
    # Zipping or unzipping a class often puts one more folder around it.
    tops = {entry.parts[0] for entry in entries}
    if len(tops) == 1 and all(len(entry.parts) > 1 for entry in entries):
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries]
        from_platform = sum(_from_platform(entry) is not None for entry in inner) > len(inner) / 2
        whole_class = source.is_file() and (tops == {source.stem} or _is_class(inner))
        if _from_platform(entries[0]) is None and (from_platform or whole_class):
            entries = inner
    roll, known = Roll(), dict[tuple[str, str], Student]()
    for entry in entries:
        if found := _from_platform(entry):
            student, upload = found
            student = known.setdefault((student.platform, student.platform_id), student)
        elif len(entry.parts) > 1 and not entry.parts[0].startswith("."):
            student = Student(safe_id(entry.parts[0]), entry.parts[0])
            upload = Upload(replace(entry, parts=entry.parts[1:]))
        else:
            roll.unplaced.append(entry.path)
            continue
        roll.uploads.setdefault(student, []).append(upload)
    return roll


def _is_class(entries: Sequence[Entry]) -> bool:
    """Whether work lies in several folders that are not just named like our notebooks."""
    work = [e for e in entries if len(e.parts) > 1 and e.path.lower().endswith((".ipynb", ".zip"))]
    return len({e.parts[0] for e in work if not re.match(r"\.|0\d_", e.parts[0])}) > 1


def safe_id(name: str) -> str:
    safe = _UNSAFE.sub("_", name).encode()[:_MAX_ID_BYTES].decode(errors="ignore")
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _from_platform(entry: Entry) -> tuple[Student, Upload] | None:
    first, *rest = entry.parts
    if found := _MOODLE.fullmatch(first):
        student = Student(
            safe_id(f"{found['name']}_{found['id']}"), found["name"], "moodle", found["id"]
        )
        return student, Upload(replace(entry, parts=tuple(rest) or (found["file"],)))
    if not rest and (found := _CANVAS.fullmatch(first)):
        anon = found["anon"]
        label = anon or f"{found['name']}_{found['id']}"
        student = Student(safe_id(label), anon or found["name"], "canvas", anon or found["id"])
        file = replace(entry, parts=(found["file"] or found["page"],))
        return student, Upload(
            file, int(found["upload"] or 0), bool(found["late"] or found["late_anon"])
        )
    return None
