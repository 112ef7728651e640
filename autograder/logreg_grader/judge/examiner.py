"""Walking through one notebook: student cells run over there, test cells run here."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from labkit.checking.attempt import Failure
from labkit.checking.calls import Checker
from logreg_grader.judge import marks
from logreg_grader.judge.bridge import Bridge
from logreg_grader.judge.causes import causes_of
from logreg_grader.judge.job import Job, Outcome, Question, Step
from logreg_grader.judge.provided import run_provided
from logreg_grader.model import Mark, Message
from logreg_grader.sandbox.obstacles import blame_machine
from logreg_grader.sandbox.stops import Cause, Disturbed, Stopped

# Once this many of the student's extra cells have hung, the rest get a second each.
_PATIENCE = 2
# An error of these kinds may come of something that an earlier cell could not make.
_MISSING = {"NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError"}


@dataclass
class _Progress:
    """What has happened in one exercise."""

    # How its answer cell ended, if badly.
    failure: Failure | None = None
    stop: Cause | None = None
    obstacles: dict[str, str] = field(default_factory=dict)
    error_kinds: set[str] = field(default_factory=set)
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class _Try:
    mark: Mark
    causes: tuple[Message, ...] = ()
    concerns: tuple[Message, ...] = ()


class Examiner:
    def __init__(self, job: Job, bridge: Bridge) -> None:
        self._job, self._bridge, self._session = job, bridge, bridge.session
        self._seconds = job.limits.seconds
        self._outcome = Outcome()
        self._progress: dict[str, _Progress] = defaultdict(_Progress)
        self._earlier_obstacles: dict[str, str] = {}
        self._hung_cells = 0

    def examine(self) -> Outcome:
        names = self._bridge.names
        run_provided(["import labkit", *self._job.imports], names, answered=False)
        answered = False
        for step in self._job.steps:
            self._session.clear_troubles()
            if step.question is None:
                self._run_cell(step)
                run_provided(step.trusted, names, answered)
            elif step.role == "answer":
                self._run_answer(step, step.question)
                answered = True
            else:
                self._mark(step, step.question)
            if step.role != "test":
                self._earlier_obstacles |= self._session.obstacles
            for question in step.settles:
                self._settle(question)
        self._outcome.notes += sorted(self._session.notes, key=lambda note: note.id)
        self._outcome.notes = list(dict.fromkeys(self._outcome.notes))
        self._outcome.concerns = list(dict.fromkeys(self._outcome.concerns))
        return self._outcome

    def _run(self, step: Step, seconds: float) -> Failure | None:
        defines = step.question.defines if step.question else ()
        try:
            reply = self._session.advance(seconds, "run", step.source, defines)
        except Stopped as stopped:
            self._outcome.notes.append(Message(f"judge.cell_{stopped.cause}"))
            # Tests and later answers may rely on a definition that shared this cell.
            with suppress(Stopped):
                self._session.advance(seconds, "run_definitions", step.source, defines)
            raise
        error = f"{reply.failure.kind}: {reply.failure.message}" if reply.failure else ""
        self._outcome.outputs[step.place] = (
            reply.output[: self._job.limits.output_kb * 1024] + error
        )
        return reply.failure

    def _run_cell(self, step: Step) -> None:
        impatient = step.role != "provided" and self._hung_cells >= _PATIENCE
        try:
            self._run(step, min(1, self._seconds) if impatient else self._seconds)
        except Stopped as stopped:
            self._hung_cells += stopped.cause == "time"
            self._earlier_obstacles[stopped.cause] = ""

    def _run_answer(self, step: Step, question: Question) -> None:
        if question.blank:
            return
        progress = self._progress[question.name]
        try:
            progress.failure = self._run(step, self._seconds)
        except Stopped as stopped:
            progress.stop = stopped.cause
        progress.obstacles |= self._session.obstacles
        progress.error_kinds |= self._session.error_kinds

    def _mark(self, step: Step, question: Question) -> None:
        best = _Try(marks.UNANSWERED)
        if not question.blank:
            best = self._try(step, question, own=False)
        elif step.needed_later:
            self._try(step, question, own=False)
        # An answer may rely on a quirk of the student's own earlier, wrong function.
        if best.mark.status in ("failed", "error") and self._displaced() & step.reaches:
            best = max(best, self._try(step, question, own=True), key=lambda t: t.mark.points)
        self._progress[question.name].marks.append(best.mark)
        self._outcome.marks[step.place] = best.mark
        self._outcome.concerns += best.concerns
        if best.mark.status != "passed":
            self._outcome.causes[step.place] = best.causes or best.mark.hint

    def _displaced(self) -> set[str]:
        with suppress(Stopped, TypeError), self._session.timed(self._seconds):
            return set(self._session.request("displaced").value)
        return set()

    def _try(self, step: Step, question: Question, own: bool) -> _Try:
        checker = Checker.of(self._bridge.names)
        checker.shortfall = None
        try:
            score = marks.score_of(self._bridge.run_test(step, own))
        except Stopped as stopped:
            mark = marks.stopped_mark(stopped.cause, self._job.limits)
            return _Try(mark, concerns=_lost_to(question, {stopped.cause: ""}))
        except Disturbed:
            raise
        except BaseException as error:
            return self._failed(step, question, error)
        if checker.shortfall:
            return _Try(marks.verdict_mark(checker.shortfall, step.points))
        mark = marks.scored_mark(score, step.points)
        if score is None or 0 <= score <= step.points or math.isclose(score, step.points):
            return _Try(mark, (Message("judge.cause_score", (str(score),)),))
        return _Try(
            mark, concerns=(Message("judge.odd_score", (question.name, str(score), step.points)),)
        )

    def _failed(self, step: Step, question: Question, error: BaseException) -> _Try:
        blame_machine(error)
        progress = self._progress[question.name]
        obstacles = progress.obstacles | self._session.obstacles
        if _MISSING & (progress.error_kinds | self._session.error_kinds):
            obstacles |= self._earlier_obstacles
        if progress.stop:
            mark, obstacles[progress.stop] = marks.stopped_mark(progress.stop, self._job.limits), ""
        else:
            mark = marks.failed_mark(question.name, error, progress.failure)
        causes = causes_of(error, step, self._bridge, self._seconds)
        return _Try(mark, causes, _lost_to(question, obstacles))

    def _settle(self, question: Question) -> None:
        progress = self._progress[question.name]
        statuses = {mark.status for mark in progress.marks}
        troubled = question.blank or progress.failure or progress.stop
        with suppress(Stopped):
            if statuses == {"passed"} or not (statuses or troubled):
                self._session.advance(self._seconds, "settle", question.defines)
            else:
                usable = not statuses & {"unanswered", "timeout"}
                request = ("stand_in", question.reference_sets, question.reference, usable)
                self._session.advance(self._seconds, *request)


def _lost_to(question: Question, obstacles: dict[str, str]) -> tuple[Message, ...]:
    return tuple(
        Message(f"judge.lost_to_{obstacle}", (question.name, name) if name else (question.name,))
        for obstacle, name in obstacles.items()
        if obstacle != "exit"
    )
