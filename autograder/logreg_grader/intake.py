"""Storing a delivery's files as attempts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nbgrader.utils import parse_utc
from sqlalchemy import Connection

from logreg_grader.collect.choose import CHECKPOINTS, ranked
from logreg_grader.collect.hand_in import Copy
from logreg_grader.course import Course
from logreg_grader.delivery import Delivery
from logreg_grader.errors import Unreadable
from logreg_grader.files import write_whole
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Upload
from logreg_grader.store import database, deliveries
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
from logreg_grader.store.joining import save_roster
from logreg_grader.store.roster import Roster

# Of one student's files that are no notebooks.
_MOST_LISTED = 5
# Markers wait for a transaction, and the formgrader gives up after 5 s.
_STUDENTS_A_TRANSACTION = 200


class Intake:
    def __init__(self, course: Course, delivery: Delivery) -> None:
        self._course, self._root, self._delivery = course, course.root, delivery
        self._is_own_copy = delivery.source == course.root / "submitted"
        # Student and notebook, for all that this delivery holds.
        self.received: set[tuple[str, str]] = set()
        # What did not displace later work, for this run to tell.
        self.not_counted: list[tuple[str, str, Message]] = []

    def receive(self, roster: Roster) -> None:
        delivery, engine, accounts = self._delivery, self._course.database, [*self._delivery.copies]
        with database.transaction(engine) as db:
            save_roster(db, self._root, roster)
            self._note_due(db)
            passed_over = (c for found in delivery.copies.values() for c in found if c.answers)
            deliveries.add_came_along(
                db, {c.digest for c in passed_over if c.notebook not in delivery.notebooks}
            )
        strays = [Stray("", Message("term.unplaced", (p,))) for p in delivery.download.unplaced]
        for start in range(0, len(accounts), _STUDENTS_A_TRANSACTION):
            with database.transaction(engine) as db:
                for account in accounts[start : start + _STUDENTS_A_TRANSACTION]:
                    strays += self._receive_from(db, roster.admit(account), account)
        with database.transaction(engine) as db:
            deliveries.note_strays(db, str(delivery.source), strays)

    def _note_due(self, db: Connection) -> None:
        delivery = self._delivery
        if not delivery.mixed:
            deliveries.add_delivery(db, delivery.notebooks)
        worked = {c.notebook for found in delivery.copies.values() for c in found if c.answers}
        for name in sorted((worked & delivery.notebooks) - deliveries.due_notebooks(db).keys()):
            deliveries.add_delivery(db, [name])

    def _receive_from(self, db: Connection, student_id: str, account: Student) -> list[Stray]:
        notebooks, copies = self._delivery.notebooks, self._delivery.copies[account]
        if self._delivery.mixed:
            notebooks = notebooks & {copy.notebook for copy in copies}
        used: list[Copy] = []
        for name in sorted(notebooks):
            if kept := ranked(copies, name, by_attempt=account.platform != "canvas"):
                self._add(db, student_id, account, name, kept)
                used += kept
        return list(self._strays(student_id, [copy for copy in copies if copy not in used]))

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
            sent = replace(sent, no_later_than=upload.entry.modified)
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
