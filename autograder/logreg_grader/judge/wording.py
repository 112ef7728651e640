"""Putting verdicts into words that can go back to the student.

Code that has seen a hidden input can put it into anything that it makes: a result, an error message,
the name of an exception. So a hint holds only our own sentences and pieces of the submitted source.
"""

import builtins
import re
from dataclasses import replace

from labkit.checking.attempt import Failure
from labkit.checking.verdict import Verdict
from logreg_grader.model import Mark, Message, Status
from logreg_grader.sandbox.session import Stopped

_LIBRARY_ERRORS = {"AxisError", "InvalidParameterError", "NotFittedError", "UFuncTypeError"}


class Wording:
    def __init__(self, student_source: str) -> None:
        self._source = student_source
        self._lines = {line.strip() for line in student_source.splitlines()}

    def mark(self, verdict: Verdict) -> Mark:
        if verdict.failure:
            failure = self._vetted(verdict.failure)
            headline = replace(
                verdict.headline, arguments=(failure.kind, *verdict.headline.arguments[1:])
            )
            verdict = replace(verdict, failure=failure, headline=headline)
        found = verdict.diagnosis
        if found and found.key == "notebook-variable" and not self._is_word(found.arguments[0]):
            verdict = replace(verdict, diagnosis=None)
        status: Status = "failed" if verdict.status in ("waiting", "doubtful") else verdict.status
        hint = tuple(Message(f"check.{said.key}", said.arguments) for said in verdict.messages)
        return Mark(status, 0, hint, hint[-1] if verdict.diagnosis else None)

    def _vetted(self, failure: Failure) -> Failure:
        known = failure.kind in _LIBRARY_ERRORS or isinstance(
            vars(builtins).get(failure.kind), type
        )
        placed = (
            failure.line in self._lines and 0 < failure.line_number <= self._source.count("\n") + 1
        )
        kind = failure.kind if known else "An error"
        return Failure(kind, "", failure.line_number, failure.line[:200] if placed else "")

    def _is_word(self, name: object) -> bool:
        return name in re.findall(r"\w+", self._source)


def stopped_mark(stopped: Stopped, seconds: float) -> Mark:
    if stopped.timed_out:
        question = "Does every loop come to an end?"
        return Mark(
            "timeout",
            0,
            (Message("stored.sentence", (f"Stopped after {seconds:g} seconds. {question}",)),),
            Message("stored.sentence", (question,)),
        )
    return Mark("error", 0, (Message("stored.sentence", (f"Stopped, because it {stopped}.",)),))
