"""Finding the notebooks among one student's files. A notebook is known by its content."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

from logreg_grader.errors import Unreadable
from logreg_grader.files import MB, digest
from logreg_grader.model import Message
from logreg_grader.platforms.base import Upload
from logreg_grader.platforms.entries import MAX_FILE_MB, Entry, unzip
from logreg_grader.repair.match import identify
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.repaired import Repaired
from logreg_grader.sources import Sources

_MAX_ZIP_DEPTH, _MAX_NOTEBOOKS, _MAX_STUDENT_MB = 2, 100, 300
# Of files whose repaired form is held in memory.
_HELD_MB = 40
_OPENING = re.compile(rb'\W*\{\s*"(cells|metadata|nbformat\w*)"')
_GRADE_ID = re.compile(rb'"grade_id":\s*"([^"]+)"')


@dataclass(frozen=True)
class Copy:
    """A notebook, or a file that cannot be graded. `notebook` is empty if there is no telling which."""

    upload: Upload
    path: str
    digest: str
    notebook: str = ""
    answers: int = 0
    problem: Message | None = None
    kind: Literal["ours", "unreadable", "foreign notebook", "other file"] = "ours"


class Reader:
    """Holds what it has read in `spool`, since nothing is stored until the whole class is known."""

    def __init__(self, sources: Sources, root: Path, spool: IO[bytes]) -> None:
        self._sources, self._spool = sources, spool
        # The notebooks in a file and their numbers of answers, by its digest.
        self.known: dict[str, dict[str, int]] = {}
        # By digest and notebook, to save repairing them again for the judge.
        self.repaired: dict[tuple[str, str], Repaired] = {}
        self._places: dict[str, tuple[int, int]] = {}
        self._ids = {a.name: {s.grade_id.encode() for s in a.slots} for a in sources.assignments}
        for name in sources.unusable:
            texts = [path.read_bytes() for path in (root / "source" / name).glob("*.ipynb")]
            self._ids[name] = set(_GRADE_ID.findall(b"".join(texts)))

    def copies(self, uploads: Sequence[Upload]) -> list[Copy]:
        self._files_left, self._bytes_left = _MAX_NOTEBOOKS, _MAX_STUDENT_MB * MB
        return [copy for upload in uploads for copy in self._look_into(upload, upload.entry)]

    def content(self, copy: Copy) -> bytes:
        start, size = self._places[copy.digest]
        self._spool.seek(start)
        return self._spool.read(size)

    def _look_into(self, upload: Upload, entry: Entry, depth: int = 0) -> Iterator[Copy]:
        name, content = entry.parts[-1].lower(), b""
        copy = Copy(upload, entry.path, digest(f"{entry.path} {entry.size}"))
        try:
            if name.endswith(".zip"):
                if depth == _MAX_ZIP_DEPTH:
                    raise Unreadable("it is a zip inside a zip inside a zip")
                for member in unzip(self._within_budget(entry)):
                    yield from self._look_into(upload, member, depth + 1)
            elif name.endswith(".ipynb") or _opens_as_notebook(entry):
                content = self._within_budget(entry).read()
                copy = replace(copy, digest=digest(content))
                yield from self._recognise(copy, content)
            elif name:
                problem = Message("term.other_file", (entry.path,))
                yield replace(copy, problem=problem, kind="other file")
        except Unreadable as cause:
            problem = Message("term.unreadable", (entry.path, str(cause)))
            meant = self._meant(entry.path, content)
            yield replace(copy, problem=problem, notebook=meant, kind="unreadable")

    def _recognise(self, copy: Copy, content: bytes) -> list[Copy]:
        if self._sources.unusable and (name := self._meant("", content)) in self._sources.unusable:
            return [replace(copy, notebook=name, answers=1)]
        if copy.digest not in self.known:
            cells = read_cells(content)
            found = {a.name: repair(cells, a) for a in identify(cells, self._sources.assignments)}
            self.known[copy.digest] = {name: len(each.answers) for name, each in found.items()}
            if self._spool.tell() + len(content) < _HELD_MB * MB:
                self.repaired |= {(copy.digest, name): each for name, each in found.items()}
        self._places[copy.digest] = self._spool.seek(0, 2), self._spool.write(content)
        if found_in := self.known[copy.digest]:
            return [replace(copy, notebook=name, answers=n) for name, n in found_in.items()]
        problem, name = Message("term.foreign", (copy.path,)), self._meant(copy.path, b"")
        return [replace(copy, problem=problem, notebook=name, kind="foreign notebook")]

    def _meant(self, path: str, content: bytes) -> str:
        """Which notebook a file is, by the cell ids that are left in it, or else by its name."""
        ids = set(_GRADE_ID.findall(content[:MB]))
        shared = {name: len(ids & own) for name, own in self._ids.items()}
        best = [name for name in shared if shared[name] == max(shared.values()) > len(ids) / 2]
        named = [n for n in shared if re.search(rf"(?<![^\W_]){re.escape(n)}(?![^\W_])", path)]
        # A source that is too damaged to have ids may be the one.
        wrecked = [name for name in shared if ids and not best and not self._ids[name]]
        return next((names[0] for names in (best, named, wrecked) if len(names) == 1), "")

    def _within_budget(self, entry: Entry) -> Entry:
        self._files_left -= 1
        self._bytes_left -= entry.size if entry.size <= MAX_FILE_MB * MB else 0
        if self._files_left < 0 or self._bytes_left < 0:
            limit = f"{_MAX_NOTEBOOKS} notebooks or {_MAX_STUDENT_MB} MB"
            raise Unreadable(f"one student may hand in {limit}")
        return entry


def _opens_as_notebook(entry: Entry) -> bool:
    try:
        opening = entry.read(4096).replace(b"\0", b"")
    except Unreadable:
        return ".ipynb" in entry.parts[-1]
    return bool(_OPENING.match(opening)) and (b'"cell' in opening or b'"nbformat' in opening)
