"""What repair makes of a submission."""

from dataclasses import dataclass, field

from logreg_grader.model import Message
from logreg_grader.repair.pictures import Remark


@dataclass(frozen=True)
class Placed:
    """A cell of the repaired notebook. One of ours has its slot's role.

    The student's own are "extra" (code) or "remark" (text). A "borrowed" one is run and never shown:
    it is a copy of a cell that stands elsewhere, or a provided cell of an earlier release.
    """

    role: str
    source: str
    slot: int | None = None
    runs: bool = False
    pictures: dict[str, str] = field(default_factory=dict)


@dataclass
class Repaired:
    cells: list[Placed] = field(default_factory=list)
    # By exercise. An unanswered one is left out.
    answers: dict[str, str] = field(default_factory=dict)
    # By written question: the pictures in its answer, as data URLs by their names in it.
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    # By written question: text from elsewhere in the notebook that may answer it, nearest first.
    remarks: dict[str, list[Remark]] = field(default_factory=dict)
    # Exercises of which the file holds no trace, as if it came from an earlier handout.
    absent: set[str] = field(default_factory=set)
    # Exercises for which the file holds a ✓, saved from the student's kernel.
    ticked: set[str] = field(default_factory=set)
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)
