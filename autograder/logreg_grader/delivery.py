"""A download that has been read, and the notebooks that it is for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from logreg_grader.collect.due import are_fixes, evident_notebooks, students_by_notebook
from logreg_grader.collect.hand_in import Copy, Reader
from logreg_grader.course import Course
from logreg_grader.errors import Doubt
from logreg_grader.files import digest
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Download
from logreg_grader.store import database, deliveries
from logreg_grader.store.attempts import (
    TIMESTAMP,
)
from logreg_grader.validation import engine_digest
from logreg_grader.wording import words


@dataclass
class Delivery:
    source: Path
    download: Download
    reader: Reader
    copies: dict[Student, list[Copy]] = field(default_factory=dict)
    notebooks: set[str] = field(default_factory=set)
    # Each student's files are for notebooks of their own, so those were not due together.
    mixed: bool = False

    def recall(self, course: Course) -> None:
        """Files that were recognised before, by this engine and for these sources."""
        known = course.read(database.get, "recognised") or {}
        self.reader.known |= known.get(_recogniser(course), {})

    def remember(self, course: Course) -> None:
        with database.transaction(course.database) as db:
            database.put(db, "recognised", {_recogniser(course): self.reader.known})

    def read(self, student: Student) -> None:
        uploads = [u for u in self.download.uploads[student] if u.entry.parts[-1] != TIMESTAMP]
        found = self.reader.copies(uploads)
        if not found:
            first, problem = self.download.uploads[student][0], Message("term.no_file")
            found = [Copy(first, "", digest(""), problem=problem, kind="other file")]
        self.copies[student] = found

    @property
    def is_collected(self) -> bool:
        """In nbgrader's submitted/, a folder says which notebook its files are for."""
        return self.source.name == "submitted" and not any(s.platform for s in self.copies)

    def decide(self, course: Course, wanted: Sequence[str]) -> None:
        names = [assignment.name for assignment in course.assignments]
        if self.is_collected:
            known = {*names, *course.sources.unusable}
            self.copies = {s: list(_as_filed(found, known)) for s, found in self.copies.items()}
        hand_ins = list(self.copies.values())
        earlier, came_along = course.read(deliveries.deliveries), course.read(deliveries.came_along)
        counts = students_by_notebook(hand_ins)
        if wanted:
            named = course.sources.named(names if "all" in wanted else wanted)
            self.notebooks, self.mixed = {a.name for a in named}, self.is_collected
            if "all" in wanted:
                self.notebooks |= counts.keys()
            meant = [{copy.notebook for copy in found} - {""} for found in hand_ins]
            if all(own and not own & self.notebooks for own in meant):
                raise Doubt(f"No file in it is {' or '.join(sorted(self.notebooks))}.", counts)
        elif self.is_collected and counts:
            present = {copy.notebook for found in hand_ins for copy in found if copy.notebook}
            self.notebooks, self.mixed = present, True
        elif not any(s.platform for s in self.copies) and are_fixes(hand_ins, earlier, came_along):
            self.notebooks, self.mixed = set(counts), True
        elif notebooks := evident_notebooks(hand_ins, names, earlier):
            self.notebooks = notebooks
        else:
            causes = [words(c.problem) for found in hand_ins for c in found if c.problem]
            what = ["It is not clear which notebook this delivery is for.", *causes[:3]]
            raise Doubt(" ".join(what), counts or dict.fromkeys(names, 0))


def _recogniser(course: Course) -> str:
    return digest(" ".join([engine_digest(), *(a.digest for a in course.assignments)]))


def _as_filed(copies: Sequence[Copy], names: Collection[str]) -> Iterator[Copy]:
    filed = {c.notebook for c in copies if c.notebook == c.upload.entry.parts[0]}
    for copy in copies:
        folder = copy.upload.entry.parts[0]
        if folder not in names or copy.notebook == folder:
            yield copy
        else:
            problem = copy.problem or Message("term.misfiled", (copy.path, copy.notebook))
            is_extra = folder in filed and (copy.notebook or copy.kind != "unreadable")
            meant = "" if is_extra else folder
            yield replace(copy, notebook=meant, answers=0, problem=problem, kind="other file")
