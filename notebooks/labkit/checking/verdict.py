"""Reaching a verdict on one answer. Self-checks and hidden tests both come through here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from labkit.checking.attempt import Failure, quietly
from labkit.checking.compare import Trial, Trials
from labkit.checking.diagnose import diagnose
from labkit.checking.exceptions import meaning
from labkit.checking.exercise import Exercise
from labkit.checking.outside_names import outside_names
from labkit.checking.sentence import Sentence, say


@dataclass(frozen=True)
class Verdict:
    name: str
    # Only a self-check is "doubtful": right in this kernel, and perhaps not in the grader's.
    status: Literal["passed", "doubtful", "failed", "unanswered", "error", "waiting"]
    # Like the diagnosis, it holds nothing that the function computed or was given.
    headline: Sentence
    diagnosis: Sentence | None = None
    failure: Failure | None = None
    # The first case that failed.
    trial: Trial | None = None
    trials: Trials | None = None
    # The share of the points that an answer earns although it has not passed.
    share: float = 0

    @property
    def messages(self) -> tuple[Sentence, ...]:
        """All that may go into feedback from grading."""
        said = [self.headline]
        if self.failure and self.failure.line:
            said.append(say("line", self.failure.line_number, self.failure.line))
        return (*said, self.diagnosis) if self.diagnosis else tuple(said)


class CheckFailed(AssertionError):
    """How a verdict costs marks: nbgrader gives none to a cell that raises."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"{verdict.name}: {' '.join(map(str, verdict.messages))}")
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would quote the hidden test.
        return [str(self)]


def raised(name: str, failure: Failure) -> Verdict:
    """The verdict on an answer cell that raised before anything could be tried."""
    if failure.kind == "NotImplementedError":
        return Verdict(name, "unanswered", say("not-answered"))
    return Verdict(name, "error", say("raised", failure.kind), meaning(failure), failure)


def assess(
    exercise: Exercise,
    namespace: Mapping[str, Any],
    others: Mapping[str, Exercise],
    grading: bool = False,
) -> Verdict:
    """Try the notebook's function until a case fails. `others` are exercises that it may rely on."""
    name = exercise.name
    try:
        function = namespace[name]
    except KeyError:
        return Verdict(name, "unanswered", say("not-defined", name))
    if not callable(function):
        return Verdict(name, "error", say("not-a-function", name), say("overwritten"))
    trials = Trials(exercise, function, grading)
    first = trials.first_failure()
    if first is None:
        count = len(trials.numbers)
        headline = say("right", count) if count > 1 else say("right-once")
        return Verdict(name, "passed", headline, trials=trials)

    relied_on = outside_names(function) if others else {}
    used = [other for other in others if other != name and other in relied_on]
    # An exercise uses fewer names than any that builds on it, so the root of the trouble is named.
    for other in sorted(used, key=lambda other: len(outside_names(namespace[other]))):
        if Trials(others[other], namespace[other], grading).first_failure():
            return Verdict(name, "waiting", say("waiting", other))

    failure, about = first.attempt.failure, first.case.about
    if failure and failure.kind == "NotImplementedError":
        return raised(name, failure)
    with quietly():
        diagnosis = diagnose(trials, first)
    if failure:
        headline = say("raised-on", failure.kind, about)
    elif first.got and not first.wrong_parts:
        headline = say("changed-on", about)
    elif first.wrong_parts and len(exercise.parts) > 1:
        headline = say("wrong-parts-on", first.subject(first.wrong_parts), about)
    else:
        headline = say("wrong-on", about)
    return Verdict(
        name, "error" if failure else "failed", headline, diagnosis, failure, first, trials
    )
