"""Choosing, among one student's files, the one to grade for each notebook."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from nbgrader.utils import parse_utc

from logreg_grader.assignment import Assignment
from logreg_grader.errors import Unreadable
from logreg_grader.files import MB
from logreg_grader.platforms.download import Upload
from logreg_grader.platforms.entries import MAX_FILE_MB, Entry, unzip
from logreg_grader.repair.match import identify
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import Repaired, repair

_MAX_ZIP_DEPTH = 2
_MAX_NOTEBOOKS = 100
_MAX_STUDENT_MB = 300
_MAYBE_NOTEBOOKS = (".json", ".txt")
_CHECKPOINTS = ".ipynb_checkpoints"
TIMESTAMP = "timestamp.txt"


@dataclass
class Chosen:
    upload: Upload
    content: bytes
    notebook: Repaired
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    # Why another copy of this notebook could not be read.
    problem: str = ""
    timestamp: datetime | None = None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def rank(self) -> tuple[object, ...]:
        entry, answers = self.upload.entry, len(self.notebook.answers)
        real = _CHECKPOINTS not in entry.parts
        # A longer name is a later copy: "name (1).ipynb".
        newest = (entry.modified, len(entry.path), entry.path)
        return (answers > 0, real, answers, self.upload.number, *newest)


@dataclass
class HandIn:
    """All that one student handed in. Notebooks go by their assignment's name."""

    chosen: dict[str, Chosen] = field(default_factory=dict)
    # Why a notebook cannot be graded. The key is None if there is no telling which one was meant.
    problems: dict[str | None, str] = field(default_factory=dict)
    other_files: list[str] = field(default_factory=list)
    late: bool = False


def choose(uploads: Sequence[Upload], assignments: Sequence[Assignment]) -> HandIn:
    hand_in = HandIn(late=any(upload.late for upload in uploads))
    copies, foreign = _sort_out(uploads, hand_in, assignments)
    has_work = any(copy.notebook.answers for found in copies.values() for copy in found)
    for entry in foreign:
        # Beside real work, a notebook of another kind is scratch, unless its name says otherwise.
        if has_work and not any(a.name in entry.path for a in assignments):
            hand_in.other_files.append(entry.path)
        else:
            _note_problem(hand_in, entry, "it is not one of this course's notebooks", assignments)
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for name, found in copies.items():
        chosen, *others = sorted(found, key=lambda copy: copy.rank, reverse=True)
        problem = hand_in.problems.get(name) or hand_in.problems.get(None)
        if problem and not chosen.notebook.answers:
            # The blank original beside a broken copy is no reason for a 0.
            hand_in.problems[name] = problem
            continue
        hand_in.chosen[name], chosen.problem = chosen, hand_in.problems.pop(name, "")
        _explain(chosen, name, others)
        # nbgrader's exchange writes this file. In any other place it could be the student's own.
        if chosen.upload.entry.parts[:1] == (name,) and (stamp := stamps.get((name,))):
            _read_timestamp(chosen, stamp)
    if not hand_in.chosen and not hand_in.problems:
        files = ", ".join(hand_in.other_files[:5])
        hand_in.problems[None] = (
            f"There is no notebook, only {files}." if files else "There is no file."
        )
    return hand_in


def _sort_out(
    uploads: Sequence[Upload], hand_in: HandIn, assignments: Sequence[Assignment]
) -> tuple[dict[str, list[Chosen]], list[Entry]]:
    """The copies of each of our notebooks, and the notebooks that are not ours."""
    copies: dict[str, list[Chosen]] = {}
    foreign = []
    for upload, content in _Reader(hand_in, assignments).notebooks(uploads):
        try:
            cells = read_cells(content)
        except Unreadable as problem:
            _note_problem(hand_in, upload.entry, problem, assignments, content)
            continue
        contained = identify(cells, assignments)
        for assignment in contained:
            copies.setdefault(assignment.name, []).append(
                Chosen(upload, content, repair(cells, assignment))
            )
        if not contained:
            foreign.append(upload.entry)
    return copies, foreign


class _Reader:
    """Reads one student's notebooks, zipped or not, within a budget."""

    def __init__(self, hand_in: HandIn, assignments: Sequence[Assignment]) -> None:
        self._hand_in, self._assignments = hand_in, assignments
        self._files_left, self._bytes_left = _MAX_NOTEBOOKS, _MAX_STUDENT_MB * MB

    def notebooks(
        self, uploads: Sequence[Upload], depth: int = 0
    ) -> Iterator[tuple[Upload, bytes]]:
        for upload in uploads:
            entry, name = upload.entry, upload.entry.parts[-1].lower()
            try:
                if name.endswith(".zip"):
                    if depth == _MAX_ZIP_DEPTH:
                        raise Unreadable("it is a zip inside a zip inside a zip")
                    self._spend(entry)
                    inner = [replace(upload, entry=member) for member in unzip(entry)]
                    yield from self.notebooks(inner, depth + 1)
                elif ".ipynb" in name and name.endswith((".ipynb", *_MAYBE_NOTEBOOKS)):
                    self._spend(entry)
                    yield upload, entry.read()
                elif self._is_notebook_in_disguise(entry, name):
                    yield upload, entry.read()
                elif name and name != TIMESTAMP:
                    self._hand_in.other_files.append(entry.path)
            except Unreadable as problem:
                _note_problem(self._hand_in, entry, problem, self._assignments)

    def _is_notebook_in_disguise(self, entry: Entry, name: str) -> bool:
        if entry.open is None or not (name.endswith(_MAYBE_NOTEBOOKS) or "." not in name):
            return False
        try:
            self._spend(entry)
            return b'"cell_type"' in entry.read()[:2000]
        except Unreadable:
            return False

    def _spend(self, entry: Entry) -> None:
        self._files_left -= 1
        self._bytes_left -= entry.size if entry.size <= MAX_FILE_MB * MB else 0
        if self._files_left < 0 or self._bytes_left < 0:
            raise Unreadable(
                f"one student may hand in {_MAX_NOTEBOOKS} notebooks or {_MAX_STUDENT_MB} MB"
            )


def _note_problem(
    hand_in: HandIn,
    entry: Entry,
    problem: Unreadable | str,
    assignments: Sequence[Assignment],
    content: bytes = b"",
) -> None:
    if _CHECKPOINTS in entry.parts:
        return
    meant = [a.name for a in assignments if a.name in entry.path] or [
        a.name
        for a in assignments
        if a.slots[0].cell_id and a.slots[0].cell_id.encode() in content[:2000]
    ]
    key = meant[0] if len(meant) == 1 else None
    text = f"{entry.path}: {problem}."
    hand_in.problems[key] = f"{hand_in.problems.get(key, '')} {text}".strip()[:1000]


def _explain(chosen: Chosen, name: str, others: Sequence[Chosen]) -> None:
    def described(copy: Chosen) -> str:
        return f"{copy.upload.entry.path} ({len(copy.notebook.answers)} answers)"

    entry = chosen.upload.entry
    others = [other for other in others if _CHECKPOINTS not in other.upload.entry.parts]
    if others:
        # A choice between different pieces of work is one that a person should see.
        contested = any(o.notebook.answers not in ({}, chosen.notebook.answers) for o in others)
        sentence = f"Graded {described(chosen)}, not {', '.join(map(described, others))}."
        (chosen.concerns if contested else chosen.notes).append(sentence)
    elif entry.parts[-1] != f"{name}.ipynb" or _CHECKPOINTS in entry.parts:
        chosen.notes.append(f"Recognised {entry.path} by its content.")
    if chosen.content.startswith(codecs.BOM_UTF8):
        chosen.notes.append("A byte-order mark was ignored.")
    if len(chosen.content) > 10 * MB:
        chosen.notes.append("Long stored output was cut.")


def _read_timestamp(chosen: Chosen, stamp: Entry) -> None:
    try:
        chosen.timestamp = parse_utc(stamp.read().decode().strip())
    except (Unreadable, ValueError, OverflowError):
        chosen.notes.append(f"{stamp.path} holds no date, so lateness is unknown.")
