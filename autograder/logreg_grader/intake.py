"""From a download to attempts in the course. Doubt stops it before anything is stored."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.utils import parse_utc
from sqlalchemy import Connection

from logreg_grader.collect.choose import CHECKPOINTS, ranked
from logreg_grader.collect.delivery import are_fixes, evident_notebooks, students_by_notebook
from logreg_grader.collect.hand_in import Copy, Reader
from logreg_grader.course import Course
from logreg_grader.errors import Doubt, Unreadable
from logreg_grader.files import digest, write_whole
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Download, Upload
from logreg_grader.store import deliveries
from logreg_grader.store.attempts import (
    TIMESTAMP,
    Attempt,
    Attempts,
    Origin,
    Sent,
    attempts_of,
    put_in_submitted,
    save_attempts,
)
from logreg_grader.store.deliveries import Stray
from logreg_grader.store.roster import Roster
from logreg_grader.wording import words

# Of one student's files that are no notebooks.
_MOST_LISTED = 5


@dataclass
class Delivery:
    """A download that has been read."""

    source: Path
    download: Download
    reader: Reader
    copies: dict[Student, list[Copy]] = field(default_factory=dict)
    notebooks: set[str] = field(default_factory=set)
    # Each student's files are for notebooks of their own, so those were not due together.
    mixed: bool = False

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


class Intake:
    def __init__(self, course: Course, delivery: Delivery) -> None:
        self._root, self._delivery = course.root, delivery
        self._is_own_copy = delivery.source == course.root / "submitted"
        # Student and notebook, for all that this delivery holds.
        self.received: set[tuple[str, str]] = set()
        # What did not displace later work, for this run to tell.
        self.not_counted: list[tuple[str, str, Message]] = []

    def receive(self, db: Connection, roster: Roster) -> None:
        delivery = self._delivery
        strays = [Stray("", Message("term.unplaced", (p,))) for p in delivery.download.unplaced]
        for account, copies in delivery.copies.items():
            student_id, used = roster.admit(account), set()
            own = {copy.notebook for copy in copies}
            for name in sorted(delivery.notebooks & own if delivery.mixed else delivery.notebooks):
                if kept := ranked(copies, name, by_attempt=account.platform != "canvas"):
                    self._add(db, student_id, account, name, kept)
                    used |= set(map(id, kept))
            strays += self._strays(student_id, [c for c in copies if id(c) not in used])
        deliveries.note_strays(db, str(delivery.source), strays)
        if not delivery.mixed:
            deliveries.add_delivery(db, delivery.notebooks)
        worked = {c.notebook for found in delivery.copies.values() for c in found if c.answers}
        for name in sorted((worked & delivery.notebooks) - deliveries.due_notebooks(db).keys()):
            deliveries.add_delivery(db, [name])

    def _add(
        self, db: Connection, student_id: str, account: Student, name: str, kept: list[Copy]
    ) -> None:
        attempts = attempts_of(db, student_id, name)
        before, best = attempts.counting, kept[-1]
        copies = self._delivery.copies[account]
        # A blank that came with other notebooks is the handout, zipped up with the next one.
        is_filler = not best.answers and any(c.notebook not in ("", name) for c in copies)
        for copy in kept:
            attempt = self._attempt(account, name, copy, kept)
            if not copy.problem and not attempt.file(self._root).exists():
                write_whole(attempt.file(self._root), self._delivery.reader.content(copy))
            attempts.add(attempt, copy is best and not (is_filler and before and before.answers))
        self._settle(student_id, name, attempts, best, before)
        save_attempts(db, student_id, name, attempts)
        self.received.add((student_id, name))

    def _settle(
        self, student_id: str, name: str, attempts: Attempts, best: Copy, before: Attempt | None
    ) -> None:
        place = attempts.find(best.digest)
        assert place is not None
        if self._is_own_copy:
            if not best.problem and place != attempts.place:
                attempts.choose(place)
            return
        counting = attempts.all[attempts.place]
        if place != attempts.place and not best.problem:
            told = Message("term.not_counted", (best.path, place + 1, attempts.place + 1))
            self.not_counted.append((student_id, name, told))
        in_place = (self._root / "submitted" / student_id / name).is_dir()
        if not (in_place and before and before.digest == counting.digest):
            put_in_submitted(self._root, student_id, name, counting)

    def _attempt(self, account: Student, name: str, copy: Copy, kept: list[Copy]) -> Attempt:
        upload, source = copy.upload, self._delivery.source
        attempt = Attempt(copy.digest, copy.path, source.name, copy.answers, problem=copy.problem)
        if copy is kept[-1]:
            self._explain(attempt, account, name, kept)
        stamp = _timestamp(self._delivery.download.uploads[account], name, copy, attempt)
        if upload.number:
            # The files of one hand-in are as late as its last.
            number = max(c.upload.number for c in kept) if copy is kept[-1] else upload.number
            sent = Sent(account.platform, number, exact=True)
        elif stamp:
            sent = Sent("exchange", parse_utc(stamp).timestamp(), exact=True)
        else:
            kind = "zip" if source.is_file() else "folder"
            sent = Sent(f"{account.platform} {kind}", upload.entry.modified)
        if account.platform:
            late = any(each.late for each in self._delivery.download.uploads[account])
            who = account.platform, account.platform_id, account.name
            attempt = replace(attempt, origin=Origin(*who, upload.number, upload.file_name, late))
        return replace(attempt, sent=sent, timestamp=stamp)

    def _explain(self, attempt: Attempt, account: Student, name: str, kept: list[Copy]) -> None:
        *others, best = kept
        # A choice between different pieces of work is one that a person should see.
        if rivals := [f"{c.path} ({c.answers})" for c in others if c.digest != best.digest]:
            arguments = best.path, best.answers, ", ".join(rivals[:5])
            attempt.concerns.append(Message("term.several", arguments))
        elif not best.problem and (Path(best.path).name != f"{name}.ipynb"):
            attempt.notes.append(Message("term.recognised", (best.path,)))
        for copy in self._delivery.copies[account]:
            if copy.problem and copy.notebook == name and copy is not best:
                attempt.concerns.append(copy.problem)

    def _strays(self, student_id: str, unused: Sequence[Copy]) -> Iterator[Stray]:
        unused = [copy for copy in unused if CHECKPOINTS not in copy.path]
        other_files = [copy.problem for copy in unused if copy.problem]
        yield from (Stray(student_id, problem) for problem in other_files[:_MOST_LISTED])
        if len(other_files) > _MOST_LISTED:
            more = Message("term.more_files", (len(other_files) - _MOST_LISTED,))
            yield Stray(student_id, more)
        for copy in unused:
            if copy.answers and copy.notebook not in self._delivery.notebooks:
                why = Message("term.came_along", (copy.path, copy.notebook))
                yield Stray(student_id, why, copy.notebook, copy.digest)


def _timestamp(uploads: Sequence[Upload], name: str, copy: Copy, attempt: Attempt) -> str:
    """nbgrader's exchange writes this file. In any other place it could be the student's own."""
    stamp = next((u.entry for u in uploads if u.entry.parts == (name, TIMESTAMP)), None)
    if stamp is None or copy.upload.entry.parts[0] != name:
        return ""
    try:
        return f"{parse_utc(stamp.read().decode().strip())} UTC"
    except (Unreadable, ValueError, OverflowError):
        attempt.concerns.append(Message("term.no_date", (stamp.path,)))
        return ""
