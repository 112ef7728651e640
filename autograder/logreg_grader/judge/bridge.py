"""Running a test cell here against the student's code over there, as if they shared a process."""

import sys
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from logreg_grader.judge.cells import OwnErrors, bounded, captured, evaluate
from logreg_grader.judge.job import Job, Step
from logreg_grader.judge.libraries import LibraryChanges
from logreg_grader.judge.namespace import Namespace
from logreg_grader.sandbox.in_place import aliased, overwrite
from logreg_grader.sandbox.launch import Launcher
from logreg_grader.sandbox.lending import made_by_tests
from logreg_grader.sandbox.plain_types import recipe_for
from logreg_grader.sandbox.remote import is_remote
from logreg_grader.sandbox.session import Session, Setting
from logreg_grader.sandbox.vocabulary import Vocabulary


class WroteToStderr(Exception):
    """nbgrader gives nothing for a test cell that does."""


class Bridge:
    def __init__(self, job: Job, launcher: Launcher, scratch_root: Path) -> None:
        self._limits = job.limits
        # Answers first, in case there is more than the lists hold.
        own = [s.source for role in ("answer", "extra") for s in job.steps if s.role == role]
        self._vocabulary = Vocabulary(own)
        setting = Setting(scratch_root, job.files, job.visible, job.limits, job.own_classes)
        self.session = Session(launcher, setting, self._vocabulary, self)
        self.names = Namespace(self.session, job.test_names)
        self._libraries = LibraryChanges()
        # Where the latest test may have felt the gap between the processes, with each class.
        self.gaps: set[tuple[str, str]] = set()

    def close(self) -> None:
        self.session.close()

    def run_test(self, step: Step, own: bool) -> Any:
        """The cell's value. Raises what the cell raises."""
        self.gaps.clear()
        with self.session.timed(self._limits.seconds), closing(self.names):
            self.names.open(step.exchange, own)
            self._libraries = LibraryChanges(step.source, self.names.values())
            try:
                with captured() as errors, bounded(self._limits, lambda: self.session.stop("time")):
                    value = evaluate(step.source, self.names)
            finally:
                for change in self._libraries.undo():
                    self.session.request(*change)
        if errors.getvalue():
            raise WroteToStderr(errors.getvalue())
        return value

    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.names.give()
        for change in self._libraries.since_last_call():
            self.session.request(*change)
        reply = self.session.request("call", function, args, kwargs)
        self.names.take(reply.names)
        # The student's prints and warnings cost nothing, but a test that listens gets them.
        sys.stdout.write(reply.output)
        if not isinstance(sys.stderr, OwnErrors):
            sys.stderr.write(reply.complaints)
        for warning in reply.warnings:
            warnings.warn(warning, stacklevel=1)
        if reply.error is not None:
            raise reply.error
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        for argument in given.values():
            if _is_copied_whole(argument):
                self.gaps.add(("argument", type(argument).__name__))
        try:
            result, alias, changed = reply.value
            for key, value in changed.items():
                overwrite(given[key], value)
            return aliased(result, alias, given)
        except Exception:
            self.session.stop("unreadable")

    def may_keep_state(self, function: Any) -> bool:
        return self.session.request("may_keep_state", function).value is not False

    def outside_names(self, function: Any) -> dict[str, str]:
        return self._vocabulary.outside_names(self.session.request("outside_names", function).value)

    def refuse_operator(self, class_name: str) -> None:
        self.gaps.add(("operator", class_name))


def _is_copied_whole(argument: Any) -> bool:
    """Such as a model, whose changes do not come back."""
    if is_remote(argument) or callable(argument) or made_by_tests(argument):
        return False
    return not (argument is None or isinstance(argument, np.generic) or recipe_for(type(argument)))
