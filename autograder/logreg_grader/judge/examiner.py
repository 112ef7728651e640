"""Walking through one notebook: student cells run over there, test cells run here."""

import ast
import builtins
import os
import pickle
import socket
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from types import CodeType
from typing import Any

from labkit.checking.attempt import Failure, quietly
from labkit.checking.calls import Checker
from labkit.checking.verdict import CheckFailed, raised
from logreg_grader.judge.job import Job, NoOutcome, Outcome, Question, Step
from logreg_grader.judge.wording import Wording, stopped_mark
from logreg_grader.model import Mark, Message
from logreg_grader.sandbox.channel import Channel
from logreg_grader.sandbox.session import Session, Stopped
from logreg_grader.sandbox.shell import Shell

# Once this many of the student's extra cells have hung, the rest get a second each.
_PATIENCE = 2
_FATAL = {"SystemExit": "made Python exit", "MemoryError": "asked for too much memory"}


def serve_judge(channel: Channel, fork_server: socket.socket | None) -> None:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    while True:
        job = pickle.loads(channel.receive())
        os.chdir(job.folder)
        result: Outcome | NoOutcome
        try:
            with closing(Session(fork_server, job.visible, job.limits, job.files)) as session:
                result = Examiner(job, session).examine()
        except Exception as error:
            result = NoOutcome(Message("stored.sentence", (f"{type(error).__name__}: {error}",)))
        channel.send(pickle.dumps(result))


class TestNames(dict[str, Any]):
    """The tests' own imports and data. Any other name is fetched from the student's notebook."""

    def __init__(self, session: Session) -> None:
        super().__init__(__name__="tests", get_ipython=Shell.instance)
        self._session = session
        self.under_test: Collection[str] = ()

    def __missing__(self, name: str) -> Any:
        if name in self.under_test or not hasattr(builtins, name):
            for value in self._session.request("look_up", name).value or ():
                return value
        raise KeyError(name)


class Examiner:
    def __init__(self, job: Job, session: Session) -> None:
        self._job, self._session, self._seconds = job, session, job.limits.seconds
        self._names = TestNames(session)
        own_cells = [step.source for step in job.steps if step.role in ("answer", "extra")]
        self._wording = Wording("\n".join(own_cells))
        self._outcome = Outcome()
        self._hung_cells = 0
        # What happened in the current exercise: its answer cell's trouble, and its marks.
        self._lost: Mark | None = None
        self._failure: Failure | None = None
        self._marks: list[Mark] = []

    def examine(self) -> Outcome:
        with quietly():
            self._evaluate(self._job.preamble)
        for step in self._job.steps:
            if step.question is None:
                self._run_cell(step)
                continue
            if step.role == "answer":
                self._run_answer(step, step.question)
            else:
                self._marks.append(self._lost or self._mark(step, step.question))
                self._outcome.marks[step.place] = self._marks[-1]
            if step.place == step.question.settled_at:
                self._settle(step.question)
        self._outcome.notes = [
            Message("stored.sentence", (n,)) for n in sorted(self._session.notes)
        ]
        return self._outcome

    def _run(self, step: Step, seconds: float) -> Failure | None:
        try:
            reply = self._session.advance(seconds, "run", step.source)
        except Stopped:
            # Later answers may rely on an import or a helper that shared this cell.
            with suppress(Stopped):
                self._session.advance(seconds, "run_definitions", step.source)
            raise
        error = f"{reply.failure.kind}: {reply.failure.message}" if reply.failure else ""
        self._outcome.outputs[step.place] = reply.output + error
        return reply.failure

    def _run_cell(self, step: Step) -> None:
        impatient = step.role != "provided" and self._hung_cells >= _PATIENCE
        try:
            self._run(step, min(1, self._seconds) if impatient else self._seconds)
        except Stopped as stopped:
            self._hung_cells += stopped.timed_out
            self._session.notes.add(
                f"A cell outside the exercises {stopped}. Only its definitions were kept."
            )

    def _run_answer(self, step: Step, question: Question) -> None:
        self._lost, self._failure, self._marks = None, None, []
        if question.blank:
            self._lost = Mark("unanswered", hint=(Message("stored.sentence", ("Not answered.",)),))
            return
        try:
            self._session.advance(self._seconds, "use_settled", question.defines)
            self._failure = self._run(step, self._seconds)
            if self._failure and self._failure.kind in _FATAL:
                raise Stopped(_FATAL[self._failure.kind])
        except Stopped as stopped:
            self._lost = stopped_mark(stopped, self._seconds)

    def _mark(self, step: Step, question: Question) -> Mark:
        try:
            with self._session.timed(self._seconds):
                self._session.request("use_settled", ())
                mark = self._test(step, question)
        except Stopped as stopped:
            return stopped_mark(stopped, self._seconds)
        if mark.status in ("failed", "error"):
            # An answer may rely on a quirk of the student's own earlier, wrong function.
            with suppress(Stopped), self._session.timed(self._seconds):
                if self._session.request("use_own").value:
                    mark = max(mark, self._test(step, question), key=lambda m: m.points)
        return mark

    def _test(self, step: Step, question: Question) -> Mark:
        self._names.under_test = question.defines
        for name in question.defines:
            self._names.pop(name, None)
        checker = Checker.of(self._names)
        checker.shortfall = None
        try:
            with quietly():
                result = self._evaluate(step.source)
        except Exception as error:
            return self._failed(question.name, error)
        if checker.shortfall:
            mark = self._wording.mark(checker.shortfall)
            return replace(mark, points=checker.shortfall.share * step.points)
        # As in nbgrader, a test that ends in a plain number gives that many points.
        if type(result) in (int, float) and 0 <= result < step.points:
            return Mark(
                "failed",
                float(result),
                (Message("stored.sentence", ("Part of this test passed.",)),),
            )
        return Mark("passed", step.points)

    def _evaluate(self, source: str) -> Any:
        body, last_line = _compiled(source)
        exec(body, self._names)
        return eval(last_line, self._names) if last_line else None

    def _failed(self, name: str, error: Exception) -> Mark:
        verdict = error.verdict if isinstance(error, CheckFailed) else None
        undefined = verdict.status == "unanswered" if verdict else isinstance(error, NameError)
        if undefined and self._failure:
            verdict = raised(name, self._failure)
        elif hasattr(error, "failure"):
            verdict = raised(name, Failure.of(error))
        # The message of an instructor's own assertion may quote hidden values.
        return (
            self._wording.mark(verdict)
            if verdict
            else Mark("failed", hint=(Message("stored.sentence", ("A test did not pass.",)),))
        )

    def _settle(self, question: Question) -> None:
        statuses = {mark.status for mark in self._marks + ([self._lost] if self._lost else [])}
        if statuses <= {"passed"} and (statuses or not self._failure):
            request: tuple[Any, ...] = (question.defines, None, False)
        else:
            usable = not statuses & {"unanswered", "timeout"}
            request = (question.reference_sets, question.reference, usable)
        with suppress(Stopped):
            self._session.advance(self._seconds, "settle", *request)


@lru_cache(maxsize=256)
def _compiled(source: str) -> tuple[CodeType, CodeType | None]:
    """A trusted cell, and apart from it the expression that it ends in, if it does."""
    module = ast.parse(Shell.instance().transform_cell(source))
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr):
        return compile(module, "<test>", "exec"), None
    module.body.pop()
    return compile(module, "<test>", "exec"), compile(ast.Expression(last.value), "<test>", "eval")
