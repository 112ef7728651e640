"""Why a test did not pass, for the instructor who is validating it."""

import traceback
from contextlib import suppress

from IPython.core.error import UsageError

from labkit.checking.verdict import CheckFailed
from logreg_grader.judge.bridge import Bridge, WroteToStderr
from logreg_grader.judge.cells import FILE_NAME
from logreg_grader.judge.job import Step
from logreg_grader.model import Message
from logreg_grader.sandbox.lending import Unsendable
from logreg_grader.sandbox.stops import Stopped

_LONGEST = 500


def causes_of(
    error: BaseException, step: Step, bridge: Bridge, seconds: float
) -> tuple[Message, ...]:
    """The exception itself, and each way in which the test met the gap between the processes."""
    if isinstance(error, WroteToStderr):
        return (Message("judge.cause_stderr", (str(error)[:_LONGEST],)),)
    frames = traceback.walk_tb(error.__traceback__)
    line = next((number for frame, number in frames if frame.f_code.co_filename == FILE_NAME), 1)
    causes: list[Message] = []
    # The error may hold a student's object, whose words are a request.
    with suppress(Stopped, Exception), bridge.session.timed(seconds):
        causes.append(Message("judge.cause_raised", (line, _described(error))))
        if not isinstance(error, CheckFailed):
            causes += [Message(f"judge.cause_{gap}", (name,)) for gap, name in sorted(bridge.gaps)]
            diverged = bridge.names.diverged(step.exchange.given)
            causes += [Message("judge.cause_copy", (name,)) for name in diverged]
    if isinstance(error, FileNotFoundError) or "file" in bridge.session.obstacles:
        causes.append(Message("judge.cause_file"))
    if isinstance(error, Unsendable):
        causes.append(Message("judge.cause_unsent"))
    if len(causes) == 1 and not isinstance(error, CheckFailed | UsageError):
        causes.append(Message("judge.cause_apart"))
    return tuple(causes)


def _described(error: BaseException) -> str:
    # A verdict leaves out the words of what the answer raised.
    if isinstance(error, CheckFailed) and (failure := error.verdict.failure):
        return f"{failure.kind}: {failure.message}"[:_LONGEST]
    return f"{type(error).__name__}: {error}"[:_LONGEST].removesuffix(": ")
