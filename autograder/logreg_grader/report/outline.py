"""What the pages need to know of a notebook, beyond its marks: titles, questions and rubrics."""

import re
from dataclasses import dataclass, field

from sqlalchemy import Connection

from logreg_grader.assignment import CHECKS, Assignment
from logreg_grader.store.rubric import Ticks, class_ticks, near_identical, sent_exercises


@dataclass(frozen=True)
class Outline:
    """Only the name and the points are known of a notebook whose source cannot be read now."""

    name: str
    max_points: float
    title: str
    # These three go by exercise.
    titles: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    near_identical: dict[str, list[list[str]]] = field(default_factory=dict)
    # The exercises that have a self-check, and those whose rubric items students may see.
    checked: frozenset[str] = frozenset()
    sent: frozenset[str] = frozenset()
    # By student and exercise.
    ticks: dict[tuple[str, str], Ticks] = field(default_factory=dict)

    def title_of(self, exercise: str) -> str:
        return self.titles.get(exercise, f"`{exercise}`")


def read_outline(
    db: Connection, name: str, max_points: float, assignment: Assignment | None
) -> Outline:
    if assignment is None:
        return Outline(name, max_points, f"`{name}`")
    prose = [slot.released for slot in assignment.slots if slot.role == "prose"]
    heading = re.match(r"\s*# +(.+)", prose[0]) if prose else None
    exercises = assignment.exercises
    return Outline(
        name,
        max_points,
        heading[1] if heading else f"`{name}`",
        {e.name: e.title for e in exercises if e.title != e.name},
        {e.name: e.prompt for e in exercises if e.manual},
        near_identical(db, assignment),
        frozenset(e.name for e in exercises if f"{CHECKS}/{e.name}.py" in assignment.files),
        frozenset(sent_exercises(db, assignment)),
        class_ticks(db, assignment),
    )
