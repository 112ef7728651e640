"""Turning the end of a test into a mark."""

import math
import numbers
from decimal import Decimal
from typing import Any

import numpy as np

from labkit.checking.attempt import Failure
from labkit.checking.verdict import CheckFailed, Verdict, raised
from logreg_grader.files import MB
from logreg_grader.model import Mark, Message, Status
from logreg_grader.sandbox.limits import MAX_FILES, MAX_REPLY_BYTES, MAX_THREADS, Limits
from logreg_grader.sandbox.stops import Cause

UNANSWERED = Mark("unanswered", hint=(Message("judge.unanswered"),))


def score_of(value: Any) -> float | None:
    """As in nbgrader, a test that ends in a number gives that many points."""
    if type(value) is np.ndarray and value.ndim == 0:
        value = value[()]
    if type(value) is bool or not issubclass(type(value), numbers.Real | Decimal):
        return None
    try:
        return float(value)
    except (OverflowError, ValueError):
        return math.nan


def scored_mark(score: float | None, points: float) -> Mark:
    if score is None or score >= points or math.isclose(score, points):
        return Mark("passed", points)
    if score > 0:
        return Mark("failed", score, (Message("judge.partly_passed"),))
    return Mark("failed", 0, (Message("judge.not_passed"),))


def verdict_mark(verdict: Verdict, points: float = 0) -> Mark:
    """Its arguments are the instructor's words, or were chosen from the `Vocabulary`."""
    status: Status = "failed" if verdict.status in ("waiting", "doubtful") else verdict.status
    hint = tuple(Message(f"check.{said.key}", said.arguments) for said in verdict.messages)
    return Mark(status, verdict.share * points, hint, hint[-1] if verdict.diagnosis else None)


def failed_mark(name: str, error: BaseException, cell_failure: Failure | None) -> Mark:
    """`cell_failure` is what the answer's cell raised, which explains a name that is missing."""
    verdict = error.verdict if isinstance(error, CheckFailed) else None
    undefined = verdict.status == "unanswered" if verdict else isinstance(error, NameError)
    if undefined and cell_failure:
        verdict = raised(name, cell_failure)
    elif isinstance(failure := vars(error).get("failure"), Failure):
        verdict = raised(name, failure)
    # The message of an instructor's own assertion may quote hidden values.
    return verdict_mark(verdict) if verdict else Mark("failed", 0, (Message("judge.not_passed"),))


def stopped_mark(cause: Cause, limits: Limits) -> Mark:
    if cause == "time":
        question = Message("judge.endless_loop")
        return Mark("timeout", 0, (stop_message(cause, limits), question), question)
    return Mark("error", 0, (stop_message(cause, limits),))


def stop_message(cause: Cause, limits: Limits) -> Message:
    caps: dict[Cause, tuple[float, ...]] = {
        "time": (limits.seconds,),
        "memory": (limits.memory_mb,),
        "disk": (limits.disk_mb, MAX_FILES),
        "threads": (MAX_THREADS,),
        "unreadable": (MAX_REPLY_BYTES // MB,),
    }
    return Message(f"judge.stopped_{cause}", caps.get(cause, ()))
