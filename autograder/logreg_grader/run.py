"""One run of `logreg grade`, and what it tells the instructor."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from logreg_grader import bundled_files
from logreg_grader.collect.hand_in import Reader
from logreg_grader.course import Course, open_course
from logreg_grader.delivery import Delivery
from logreg_grader.files import MB
from logreg_grader.grading import Grading, Tally
from logreg_grader.judge.pool import JudgePool
from logreg_grader.platforms.blackboard import with_known_users
from logreg_grader.platforms.download import read_download
from logreg_grader.platforms.registry import read_sheet
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.report.changes import show_changes
from logreg_grader.report.publish import publish
from logreg_grader.report.terminal import say, say_list, show_class
from logreg_grader.report.text import counted
from logreg_grader.store import history
from logreg_grader.store.roster import Roster, members
from logreg_grader.wording import words

Item = TypeVar("Item")


@dataclass(frozen=True)
class Request:
    submissions: Path
    course: Path
    notebooks: Sequence[str] = ()
    platform: str | None = None
    roster: Path | None = None
    limits: Mapping[str, float | None] = field(default_factory=dict)


def grade_delivery(request: Request, pool: JudgePool, console: Console) -> Tally:
    def progress(items: Sequence[Item], doing: str = "Grading") -> Iterable[Item]:
        return track(items, doing, console=console, transient=True, refresh_per_second=4)

    source, root = request.submissions.resolve(), request.course.resolve()
    with ExitStack() as stack:
        download = read_download(source, root, stack, request.platform)
        sheet = read_sheet(request.roster) if request.roster else None
        # Until all doubt is settled, the sources that come with logreg stand in for a new course.
        is_new = not (root / "source").is_dir()
        course = (
            Course(bundled_files.SOURCES.parent)
            if is_new
            else stack.enter_context(open_course(root, create=False))
        )
        course.limits(**request.limits)
        download = with_known_users(download, _known_ids(course, sheet))
        spool = stack.enter_context(SpooledTemporaryFile(64 * MB))
        delivery = Delivery(source, download, Reader(course.sources, course.root, spool))
        delivery.recall(course)
        for student in progress(list(download.uploads), "Reading"):
            delivery.read(student)
        delivery.decide(course, request.notebooks)
        roster = _roster(course, delivery, sheet)
        if is_new:
            course = stack.enter_context(open_course(root, create=True))
            roster = _roster(course, delivery, sheet)

        grading = Grading(course, pool, course.limits(**request.limits), [source])
        start = course.read(history.length)
        received = grading.take(delivery, roster)
        delivery.remember(course)
        grading.update(received, progress)
        tally, overview = grading.tally, publish(course)
        say(
            console,
            f"{counted(len(download.uploads), 'student')}, {', '.join(sorted(delivery.notebooks))}: "
            f"{counted(tally.graded, 'notebook')} graded, {tally.unchanged} unchanged.",
        )
        show_changes(console, course, start)
        _show_tally(console, tally, delivery, roster, sheet)
        show_class(console, overview, request.course)
    if delivery.notebooks & tally.blocked.keys():
        raise grading.refusal(delivery.notebooks)
    return tally


def _known_ids(course: Course, sheet: Sheet | None) -> set[str]:
    accounts = [a for member in course.read(members).values() for a in member.accounts]
    accounts += [person.student for person in sheet.people] if sheet else []
    return {account.platform_id or account.name for account in accounts}


def _roster(course: Course, delivery: Delivery, sheet: Sheet | None) -> Roster:
    roster = Roster(course.read(members))
    for account in delivery.copies:
        roster.admit(account)
    if sheet:
        roster.enrol(sheet, delivery.notebooks)
    return roster


def _show_tally(
    console: Console, tally: Tally, delivery: Delivery, roster: Roster, sheet: Sheet | None
) -> None:
    for title, found in [
        ("Files that do not count (choose with `logreg attempts`)", tally.not_counted),
        ("The grader failed. Run this again", tally.failures),
    ]:
        say_list(
            console, title, [f"{student}, {name}: {words(why)}" for student, name, why in found]
        )
    others = [cause for name, cause in tally.blocked.items() if name not in delivery.notebooks]
    say_list(console, "Sources that cannot be graded. Their marks stay as they were", others)
    say_list(
        console, "Joined", [f"{other} is now {roster.id_of(other)}" for other in roster.joined]
    )
    say_list(console, "The roster", list(map(words, sheet.notes if sheet else [])))
    say_list(
        console,
        "The same name, but no id in common (use --roster, or `logreg join`)",
        [", ".join(names) for names in roster.namesakes()],
        most=5,
    )
