"""What a judge is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal

from logreg_grader.run.limits import Limits
from logreg_grader.run.visible import Visible

Status = Literal["passed", "failed", "unanswered", "error", "timeout", "manual"]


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


@dataclass(frozen=True)
class Mark:
    status: Status
    points: float = 0
    hint: str = ""
    # The question that names the slip, if one was recognised.
    diagnosis: str = ""


@dataclass
class Outcome:
    """Marks and outputs go by their cell's place in the repaired notebook."""

    marks: dict[int, Mark] = field(default_factory=dict)
    outputs: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Processor time inside the notebook's cells and functions, by the process's own account.
    student_seconds: float = 0
