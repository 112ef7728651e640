"""The rubric items behind manual marks, and what the instructor has chosen for each question."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.model import Message
from logreg_grader.rubric import Item, Rubric, read_rubric, score
from logreg_grader.store import database
from logreg_grader.store.manual import StudentAnswer, answers_to, set_mark

MARKED = Message("marking.cause_marked")


@dataclass(frozen=True)
class Judgement:
    """One mark from the marking page, with the rubric as it then was. A free mark has no items."""

    points: float
    ticked: tuple[Item, ...] = ()
    unticked: tuple[Item, ...] = ()
    start: float = 0


@dataclass(frozen=True)
class Ticks:
    """A judgement as feedback. A deduction is missed when it was applied."""

    earned: tuple[Item, ...]
    missed: tuple[Item, ...]


def give_mark(
    db: Connection,
    notebook: str,
    exercise: str,
    answer: StudentAnswer,
    judgement: Judgement,
    by: str,
    comment: str | None = None,
    cause: Message = MARKED,
) -> None:
    set_mark(db, answer.student_id, notebook, exercise, judgement.points, comment, cause, by)
    # Filed under the answer, since a mark that was set aside comes back with its answer.
    record = database.get(db, "judgements", answer.student_id, notebook) or {}
    record.setdefault(exercise, {})[answer.key] = judgement
    database.put(db, "judgements", record, answer.student_id, notebook)


def judgement_of(
    db: Connection, notebook: str, exercise: str, answer: StudentAnswer
) -> Judgement | None:
    """None unless it explains the gradebook's mark for the present answer."""
    return _explaining(
        database.get(db, "judgements", answer.student_id, notebook), exercise, answer
    )


def judgements(
    db: Connection, notebook: str, exercise: str
) -> list[tuple[StudentAnswer, Judgement]]:
    """Those that explain a mark which is not up for review."""
    records = _records(db, notebook, exercise)
    return [
        (answer, found)
        for answer in (answers_to(db, notebook, exercise) if records else [])
        if (found := _explaining(records.get(answer.student_id), exercise, answer))
        if not answer.in_review
    ]


def _records(db: Connection, notebook: str, exercise: str) -> dict[str, Any]:
    return {
        student: record
        for student, name, record in database.every(db, "judgements")
        if name == notebook and exercise in record
    }


def _explaining(record: Any, exercise: str, answer: StudentAnswer) -> Judgement | None:
    stored = (record or {}).get(exercise, {}).get(answer.key)
    if stored is None or stored["points"] != answer.manual:
        return None
    items = {side: tuple(Item(**item) for item in stored[side]) for side in ("ticked", "unticked")}
    return Judgement(**stored | items)


def class_ticks(db: Connection, assignment: Assignment) -> dict[tuple[str, str], Ticks]:
    """By student and exercise. An item that is worth nothing is neither earned nor missed."""
    return {
        (answer.student_id, exercise.name): Ticks(
            _split(found.ticked, found.unticked), _split(found.unticked, found.ticked)
        )
        for exercise in assignment.exercises
        if exercise.manual
        for answer, found in judgements(db, assignment.name, exercise.name)
        if found.ticked or found.unticked
    }


def _split(gains: tuple[Item, ...], deductions: tuple[Item, ...]) -> tuple[Item, ...]:
    return (*(i for i in gains if i.points > 0), *(i for i in deductions if i.points < 0))


def missed_counts(ticks: Mapping[tuple[str, str], Ticks]) -> dict[str, Counter[str]]:
    """By exercise, how many students missed each item."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, exercise), judged in ticks.items():
        counts[exercise].update(item.text for item in judged.missed)
    return dict(counts)


def source_rubric(assignment: Assignment, exercise: Exercise) -> Rubric:
    slot = assignment.slots[exercise.slot]
    return read_rubric(slot.source, slot.released, slot.is_code, slot.points)


def rubric_of(db: Connection, assignment: Assignment, exercise: Exercise) -> Rubric:
    """Points chosen on the page hold until that item's points are edited in the source."""
    rubric = source_rubric(assignment, exercise)
    chosen = database.get(db, "item points", exercise.name, assignment.name) or []
    points = {Item(text, original): value for text, original, value in chosen}
    items = tuple(Item(item.text, points.get(item, item.points)) for item in rubric.items)
    return replace(rubric, items=items)


def set_item_points(
    db: Connection, assignment: Assignment, exercise: Exercise, points: Mapping[str, float], by: str
) -> int:
    """`points` has every item, by its text. Gives the number of marks that changed."""
    items = source_rubric(assignment, exercise).items
    chosen = [[i.text, i.points, points[i.text]] for i in items if points[i.text] != i.points]
    database.put(db, "item points", chosen or None, exercise.name, assignment.name)
    return _rescore(db, assignment, exercise, by)


def follow_scheme(db: Connection, assignment: Assignment) -> int:
    """Rescores the marks that hold an item whose points have changed in the source. Counts them."""
    changed = 0
    for exercise in assignment.exercises:
        if exercise.manual:
            points = {item.text: item.points for item in rubric_of(db, assignment, exercise).items}
            changed += set_item_points(db, assignment, exercise, points, by="")
    return changed


def _rescore(db: Connection, assignment: Assignment, exercise: Exercise, by: str) -> int:
    current = {item.text: item for item in rubric_of(db, assignment, exercise).items}
    used = {
        (item["text"], item["points"])
        for record in _records(db, assignment.name, exercise.name).values()
        for stored in record[exercise.name].values()
        for item in stored["ticked"] + stored["unticked"]
    }
    if all(current[text].points == points for text, points in used if text in current):
        return 0
    changed, max_points = 0, assignment.slots[exercise.slot].points
    for answer, old in judgements(db, assignment.name, exercise.name):
        ticked, unticked = (
            tuple(current.get(item.text, item) for item in side)
            for side in (old.ticked, old.unticked)
        )
        # A new maximum puts the mark up for review instead.
        if (ticked, unticked) == (old.ticked, old.unticked) or answer.max_points != max_points:
            continue
        points = score(old.start, ticked, max_points)
        moved = [
            f"{was.text} ({was.points:g} → {now.points:g})"
            for was, now in zip(old.ticked, ticked, strict=True)
            if was != now
        ]
        new = replace(old, points=points, ticked=ticked, unticked=unticked)
        cause = Message(f"marking.cause_{'item' if by else 'scheme'}", ("; ".join(moved), by))
        give_mark(db, assignment.name, exercise.name, answer, new, answer.by, cause=cause)
        changed += points != old.points
    return changed


def sent_exercises(db: Connection, assignment: Assignment) -> set[str]:
    """Items give the answer away, so students see them only where the instructor has said so."""
    return set(database.get(db, "sent items", assignment=assignment.name) or [])


def send_items(db: Connection, assignment: Assignment, exercise: str, send: bool) -> None:
    sent = sent_exercises(db, assignment)
    chosen = sent | {exercise} if send else sent - {exercise}
    database.put(db, "sent items", sorted(chosen), assignment=assignment.name)


def near_identical(db: Connection, assignment: Assignment) -> dict[str, list[list[str]]]:
    """By exercise, the sets of students whose long answers `logreg mark` found nearly the same."""
    found = {}
    for exercise, notebook, sets in database.every(db, "near identical"):
        if notebook == assignment.name:
            keys = {a.student_id: a.key for a in answers_to(db, notebook, exercise)}
            # A set says nothing once one of its answers has been replaced.
            if current := [list(each) for each in sets if each.items() <= keys.items()]:
                found[exercise] = current
    return found


def keep_near_identical(
    db: Connection, notebook: str, exercise: str, sets: list[list[StudentAnswer]]
) -> None:
    keyed = [{answer.student_id: answer.key for answer in answers} for answers in sets]
    database.put(db, "near identical", keyed or None, exercise, notebook)
