"""What is kept about one student's notebook, beyond the points that nbgrader's tables hold."""

from dataclasses import dataclass, field
from typing import Any

from logreg_grader.model import Status


@dataclass
class Answer:
    text: str
    status: Status
    hint: str = ""
    diagnosis: str = ""


@dataclass(frozen=True)
class Delivery:
    """How the latest file that counted arrived from outside the course."""

    origin: str = ""
    upload_number: int = 0
    digest: str = ""
    late: bool = False
    # How it was chosen: the routine, and what a person should look at.
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    # A later file that was not allowed to replace it, and why.
    ignored_digest: str = ""
    ignored: str = ""


@dataclass
class Result:
    # Digests of the file that was graded and of the tests that it met, and the caps it ran under.
    file_digest: str = ""
    tests_digest: str = ""
    limits: str = ""
    delivery: Delivery = field(default_factory=Delivery)
    answers: dict[str, Answer] = field(default_factory=dict)
    # What was repaired or passed over: the routine, and what a person should look at.
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    # Why a file could not be graded. The marks of another one still stand.
    problem: str = ""
    # Manual marks of answers that have since changed: [exercise, answer, {cell: [score, extra credit]}].
    set_aside: list[list[Any]] = field(default_factory=list)

    @property
    def graded(self) -> bool:
        return bool(self.file_digest)

    @property
    def answered(self) -> int:
        return sum(bool(answer.text) for answer in self.answers.values())

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        answers = {name: Answer(**answer) for name, answer in stored["answers"].items()}
        return cls(**{**stored, "answers": answers, "delivery": Delivery(**stored["delivery"])})
