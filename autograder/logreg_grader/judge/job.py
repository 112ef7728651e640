"""What a judge is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from logreg_grader.model import Mark, Message
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible


@dataclass(frozen=True)
class Question:
    """A code exercise."""

    name: str
    defines: frozenset[str]
    reference: str
    reference_sets: frozenset[str]
    # The place, in the repaired notebook, of its last test, or of its answer if it has no test.
    settled_at: int
    blank: bool


@dataclass(frozen=True)
class Step:
    place: int
    role: str
    source: str
    question: Question | None = None
    points: float = 0


@dataclass(frozen=True)
class Job:
    # Trusted code that gives the tests their imports and data.
    preamble: str
    steps: list[Step]
    limits: Limits
    visible: Visible
    # The tests' current folder, and what lies in the student's.
    folder: Path
    files: dict[str, bytes]


@dataclass
class Outcome:
    """Marks and outputs go by their cell's place in the repaired notebook."""

    marks: dict[int, Mark] = field(default_factory=dict)
    outputs: dict[int, str] = field(default_factory=dict)
    # What was passed over: the routine, and what a person should look at.
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class NoOutcome:
    """The grader, not the student, is why there are no marks."""

    reason: Message
