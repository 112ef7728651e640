"""What is kept about one student's notebook, beyond the points that nbgrader's tables hold."""

from dataclasses import dataclass, field
from typing import Any

from logreg_grader.judge.job import Status


@dataclass
class Answer:
    text: str
    status: Status
    hint: str = ""
    diagnosis: str = ""


@dataclass
class Result:
    # Digests of the file that was graded, of the tests that it met, and of the caps that it ran under.
    file_digest: str = ""
    tests_digest: str = ""
    limits: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    # How the file was chosen, and what was repaired or passed over in it.
    delivery_notes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why the latest file could not be graded. Marks of an earlier one still stand.
    problem: str = ""
    late: bool = False
    # A blank copy that came along with other work, and was not allowed to replace this one.
    ignored_digest: str = ""
    # Manual marks of answers that have since changed: [exercise, answer, {cell: [score, extra credit]}].
    set_aside: list[list[Any]] = field(default_factory=list)

    @property
    def graded(self) -> bool:
        return bool(self.file_digest)

    @property
    def has_work(self) -> bool:
        return any(answer.text for answer in self.answers.values())

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        answers = {name: Answer(**answer) for name, answer in stored["answers"].items()}
        return cls(**{**stored, "answers": answers})
