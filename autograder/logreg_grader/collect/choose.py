"""Choosing, among one student's files, the one to grade for each notebook."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from nbgrader.utils import parse_utc

from logreg_grader.assignment import Assignment
from logreg_grader.collect.entries import MAX_FILE_MB, Entry, unzip
from logreg_grader.collect.students import Upload
from logreg_grader.errors import Unreadable
from logreg_grader.repair.match import identify
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import Repaired, repair
from logreg_grader.run.limits import MB

_MAX_ZIP_DEPTH = 2
_MAX_NOTEBOOKS = 100
_MAX_STUDENT_MB = 300
_MAYBE_NOTEBOOKS = (".json", ".txt")
TIMESTAMP = "timestamp.txt"


@dataclass
class Chosen:
    upload: Upload
    content: bytes
    notebook: Repaired
    notes: list[str] = field(default_factory=list)
    timestamp: datetime | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def rank(self) -> tuple[object, ...]:
        entry, answers = self.upload.entry, len(self.notebook.answers)
        real = ".ipynb_checkpoints" not in entry.parts
        # A longer name is a later copy: "name (1).ipynb".
        newest = (entry.modified, len(entry.path), entry.path)
        return (answers > 0, real, self.upload.number, answers, *newest)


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
    passed_over: dict[str, list[str]] = {}
    foreign: list[Entry] = []
    stamps = {u.entry.parts[:-1]: u.entry for u in uploads if u.entry.parts[-1] == TIMESTAMP}
    for upload, content in _Reader(hand_in, assignments).notebooks(uploads):
        try:
            cells = read_cells(content)
        except Unreadable as problem:
            _note_problem(hand_in, upload.entry, problem, assignments, content)
            continue
        if (assignment := identify(cells, assignments)) is None:
            foreign.append(upload.entry)
            continue
        candidate = Chosen(upload, content, repair(cells, assignment))
        rival = hand_in.chosen.get(assignment.name, candidate)
        loser, hand_in.chosen[assignment.name] = sorted([rival, candidate], key=lambda c: c.rank)
        if rival is not candidate and ".ipynb_checkpoints" not in loser.upload.entry.parts:
            answered = f"{len(loser.notebook.answers)} answers"
            passed_over.setdefault(assignment.name, []).append(
                f"{loser.upload.entry.path} ({answered})"
            )
    has_work = any(chosen.notebook.answers for chosen in hand_in.chosen.values())
    for entry in foreign:
        # Beside real work, a notebook of some other kind is scratch, unless its name says otherwise.
        if has_work and not any(a.name in entry.path for a in assignments):
            hand_in.other_files.append(entry.path)
        else:
            _note_problem(
                hand_in, entry, Unreadable("it is not one of this course's notebooks"), assignments
            )
    for name, chosen in list(hand_in.chosen.items()):
        # The blank original beside a broken copy is no reason for a 0.
        if not chosen.notebook.answers and (name in hand_in.problems or None in hand_in.problems):
            hand_in.problems.setdefault(name, hand_in.problems.get(None, ""))
            del hand_in.chosen[name]
            continue
        _explain(chosen, name, passed_over.get(name, []))
        if name in hand_in.problems:
            chosen.notes.append(f"Not used: {hand_in.problems.pop(name)}")
        # nbgrader's exchange writes this file. In any other place it could be the student's own.
        if chosen.upload.entry.parts[:1] == (name,) and (stamp := stamps.get((name,))):
            _read_timestamp(chosen, stamp)
    if not hand_in.chosen and not hand_in.problems:
        files = ", ".join(hand_in.other_files[:5])
        hand_in.problems[None] = (
            f"There is no notebook, only {files}." if files else "There is no file."
        )
    return hand_in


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
    problem: Unreadable,
    assignments: Sequence[Assignment],
    content: bytes = b"",
) -> None:
    if ".ipynb_checkpoints" in entry.parts:
        return
    meant = [a.name for a in assignments if a.name in entry.path] or [
        a.name
        for a in assignments
        if a.slots[0].cell_id and a.slots[0].cell_id.encode() in content[:2000]
    ]
    key = meant[0] if len(meant) == 1 else None
    text = f"{entry.path}: {problem}."
    hand_in.problems[key] = f"{hand_in.problems.get(key, '')} {text}".strip()[:1000]


def _explain(chosen: Chosen, name: str, passed_over: Sequence[str]) -> None:
    entry = chosen.upload.entry
    if passed_over:
        answers = len(chosen.notebook.answers)
        chosen.notes.append(
            f"Graded {entry.path} ({answers} answers), not {', '.join(passed_over)}."
        )
    elif entry.parts[-1] != f"{name}.ipynb":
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
