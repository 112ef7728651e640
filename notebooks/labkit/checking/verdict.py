"""Reaching a verdict on one answer. Self-checks and hidden tests both come through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from labkit.checking import exceptions
from labkit.checking.attempt import Failure, quietly
from labkit.checking.compare import Trial
from labkit.checking.diagnose import diagnose
from labkit.checking.exercise import Exercise
from labkit.checking.finding import Finding
from labkit.checking.outside_names import outside_names

Status = Literal["passed", "failed", "unanswered", "error", "waiting"]


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Status
    # Like a finding's question, it holds nothing that the function computed or was given.
    headline: str
    finding: Finding | None = None
    failure: Failure | None = None
    trial: Trial | None = None
    # The share of the points that an answer earns although it has not passed.
    share: float = 0
    trials: Sequence[Trial] = ()

    @property
    def summary(self) -> str:
        """The verdict in words that are safe to show for a hidden test."""
        sentences = [self.headline[0].upper() + self.headline[1:]]
        if self.failure and self.failure.line:
            sentences.append(f"Line {self.failure.line_number}: `{self.failure.line}`.")
        if self.finding:
            sentences.append(self.finding.question)
        return " ".join(sentences)


class CheckFailed(AssertionError):
    """How a verdict costs marks: nbgrader gives none to a cell that raises."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"{verdict.name}: {verdict.summary}")
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would quote the hidden test.
        return [str(self)]


def raised(name: str, failure: Failure) -> Verdict:
    """The verdict on an answer cell that raised before anything could be tried."""
    if failure.kind == "NotImplementedError":
        return Verdict(name, "unanswered", "not answered yet (it raises `NotImplementedError`).")
    return Verdict(name, "error", f"{failure.kind}.", exceptions.explain(failure), failure)


def assess(
    exercise: Exercise, namespace: Mapping[str, Any], others: Mapping[str, Exercise]
) -> Verdict:
    """Try the notebook's function on every case. `others` are exercises that it may rely on."""
    name = exercise.name
    try:
        function = namespace[name]
    except KeyError:
        return Verdict(name, "unanswered", f"`{name}` is not defined. Has its cell been run?")
    if not callable(function):
        headline = f"`{name}` is no longer a function."
        question = "Did another cell reuse that name? Rename it there, and run your answer again."
        return Verdict(name, "error", headline, Finding("overwritten", question))
    trials = [Trial.run(exercise, case, function) for case in exercise.cases]
    first = next((trial for trial in trials if not trial.passed), None)
    if first is None:
        inputs = "its input" if len(trials) == 1 else f"{len(trials)} inputs"
        return Verdict(name, "passed", f"right on {inputs}.", trials=trials)

    others = {other: known for other, known in others.items() if other != name}
    relied_on = outside_names(function)
    for other in others:
        if other in relied_on and assess(others[other], namespace, others).status != "passed":
            return Verdict(
                name, "waiting", f"it uses `{other}`, which has to pass its check first."
            )

    failure = first.attempt.failure
    if failure and (verdict := raised(name, failure)).status == "unanswered":
        return verdict
    with quietly():
        finding = diagnose(function, trials)
    if failure:
        headline = f"{failure.kind} on {first.case.about}."
        return replace(verdict, headline=headline, finding=finding, trial=first)
    wrong = [exercise.parts[part] for part in first.wrong_parts if len(exercise.parts) > 1]
    what = f"`{'` and `'.join(wrong)}`" if wrong else "result"
    problem = "changed an argument" if first.got and not first.wrong_parts else f"wrong {what}"
    return Verdict(name, "failed", f"{problem} on {first.case.about}.", finding, trial=first)
