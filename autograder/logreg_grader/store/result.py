"""What is kept about one student's notebook, beyond the points that nbgrader's tables hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.files import digest
from logreg_grader.model import Message, Status


def messages(stored: Iterable[dict[str, Any]]) -> list[Message]:
    return [Message(each["id"], tuple(each["arguments"])) for each in stored]


def message(stored: dict[str, Any] | None) -> Message | None:
    return messages([stored])[0] if stored else None


@dataclass(frozen=True)
class Terms:
    """What an exercise was marked against."""

    # The maximum of each cell that carries its points.
    cells: dict[str, float]
    # A digest of its test cells and its checks.
    tests: str
    is_code: bool

    @classmethod
    def of(cls, exercise: Exercise, assignment: Assignment) -> "Terms":
        tests = [assignment.slots[i].source for i in exercise.tests]
        checks = assignment.files.get(f"checks/{exercise.name}.py")
        return cls(
            {slot.grade_id: slot.points for slot in assignment.graded_slots(exercise)},
            digest(repr([tests, checks]))[:12],
            assignment.slots[exercise.slot].is_code,
        )


@dataclass
class Answer:
    terms: Terms
    text: str = ""
    status: Status = "error"
    hint: tuple[Message, ...] = ()
    diagnosis: Message | None = None
    # A digest of its pictures, and of the unplaced remarks that stand in for a blank answer.
    extras: str = ""
    # There are pictures or remarks for the marker to see.
    has_extras: bool = False
    # The student's copy has no trace of the exercise.
    absent: bool = False

    @property
    def key(self) -> str:
        """Stays the same while a marker would see the same answer."""
        return digest(" ".join([self.extras, *self.text.split()]))[:16]


@dataclass(frozen=True)
class SetAside:
    """The manual marks of an answer that has since changed."""

    exercise: str
    key: str
    terms: Terms
    # Score and extra credit, by cell.
    marks: dict[str, list[float | None]]


@dataclass(frozen=True)
class Conditions:
    """All that decides the automatic marks. The first three are digests."""

    file: str = ""
    source: str = ""
    engine: str = ""
    limits: str = ""
    # The grader failed, and is to try again.
    failed: bool = False


@dataclass
class Decisions:
    """What people decided or must decide, which outlasts a regrade."""

    set_aside: list[SetAside] = field(default_factory=list)
    # The manual score of each cell that was put up for review.
    reviews: dict[str, float] = field(default_factory=dict)
    # What each absent exercise gets: "zero", "full" or "scaled".
    absences: dict[str, str] = field(default_factory=dict)
    # Who last marked each cell with `logreg mark`, and with what score.
    markers: dict[str, list[Any]] = field(default_factory=dict)


@dataclass
class Result:
    conditions: Conditions = field(default_factory=Conditions)
    answers: dict[str, Answer] = field(default_factory=dict)
    # What was repaired or passed over: the routine, and what a person should look at.
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)
    # Why there are no automatic marks.
    problem: Message | None = None
    decisions: Decisions = field(default_factory=Decisions)
    # Each exercise's points and the late penalty, as far as the history has followed them.
    points: dict[str, float | None] = field(default_factory=dict)
    penalty: float = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        decisions = stored["decisions"]
        set_aside = [
            SetAside(**{**s, "terms": Terms(**s["terms"])}) for s in decisions["set_aside"]
        ]
        return cls(
            Conditions(**stored["conditions"]),
            {name: _answer(answer) for name, answer in stored["answers"].items()},
            messages(stored["notes"]),
            messages(stored["concerns"]),
            message(stored["problem"]),
            Decisions(**{**decisions, "set_aside": set_aside}),
            stored["points"],
            stored["penalty"],
        )


def _answer(stored: dict[str, Any]) -> Answer:
    parts = {"hint": tuple(messages(stored["hint"])), "diagnosis": message(stored["diagnosis"])}
    return Answer(**{**stored, **parts, "terms": Terms(**stored["terms"])})
