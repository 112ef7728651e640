"""Looking for a small edit of the student's own code that makes it right.

An edit that passes proves where the fault is, though no solution is at hand. The student is told
the place, mostly with the kind of thing to look at, and never the edit.
"""

import ast
import copy
import gc
import pickle
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from types import FunctionType
from typing import Any

import numpy as np

from labkit.checking.attempt import seeded
from labkit.checking.compare import Trial, Trials
from labkit.checking.outside_names import names_read, packages_used
from labkit.checking.probing.edits import CORRECTIONS, PLACE_ONLY, Edit, edits
from labkit.checking.probing.program import call_of
from labkit.checking.probing.surroundings import HARMLESS, surroundings
from labkit.checking.probing.watch import Watch
from labkit.checking.relations import is_factor, relation, relations_on
from labkit.checking.sentence import Sentence, say
from labkit.checking.slips import could_be_slip, count_telling

# Seconds of processor time, so that a busy computer finds what an idle one does.
SECONDS, SECONDS_WITH_FITS = 0.13, 1.15
_MOST_LEADS = 6
_HAS_EFFECTS = re.compile(
    r"open|input|display|exec|eval|save\w*|tofile|to_(?!numpy|list)\w+|plot|hist"
)


class _OutOfTime(BaseException):
    """Not an Exception, so that neither the student's code nor `attempt` catches it."""


def find_edit(watch: Watch, exercises: Sequence[str], corrections_only: bool) -> list[Sentence]:
    """`watch` is of the first case that failed. It leaves the program's trees changed."""
    program, packages = watch.program, packages_used(watch.program.function)
    called = (node.func for node in program.nodes() if isinstance(node, ast.Call))
    words = (getattr(node, "id", None) or getattr(node, "attr", "") for node in called)
    if watch.trial.exercise.is_measured or packages - HARMLESS:
        return []
    if any(map(_HAS_EFFECTS.fullmatch, words)):
        return []
    with seeded(), _without_collection():
        return _Search(watch, exercises, "sklearn" in packages).run(corrections_only)


@contextmanager
def _without_collection() -> Iterator[None]:
    """One full garbage collection in a large kernel would use up the whole budget."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Search:
    def __init__(self, watch: Watch, exercises: Sequence[str], has_fits: bool) -> None:
        self._program, self._first = watch.program, watch.trial
        # The function has been run twice more to get here, and that counts too.
        self._end = (
            time.thread_time() + (SECONDS_WITH_FITS if has_fits else SECONDS) - 2 * watch.seconds
        )
        self._run_seconds = 1 if has_fits else 0.02
        self._run_end = 0.0
        self._around = surroundings(watch, exercises)
        self._added = {"np": np, "__test__": self._test, "__each__": self._each}
        for name, value in names_read(self._program.function).items():
            if has_fits and isinstance(value, FunctionType):
                self._added[name] = _remembering(value)
        for node in list(self._program.nodes()):
            if isinstance(node, ast.While):
                node.test = call_of("__test__", node.test, at=node.test)
            elif isinstance(node, ast.For):
                node.iter = call_of("__each__", node.iter, at=node.iter)

    def run(self, corrections_only: bool) -> list[Sentence]:
        leads = []
        for edit, trials in self._tried(corrections_only):
            if self._passes(trials):
                return self._told("edit-place" if corrections_only else "one-edit", edit)
            if not corrections_only and (gain := self._gain(trials.trial(self._first.number))):
                leads.append((gain, edit, trials))
        leads = sorted(leads, key=lambda lead: -lead[0])[:_MOST_LEADS]
        partial = next(filter(None, (self._partly(edit, trials) for _, edit, trials in leads)), [])
        for only in (True, False):
            for _, edit, _ in leads:
                with edit.applied():
                    tried = self._tried(only)
                    second = next((other for other, trials in tried if self._passes(trials)), None)
                    told = self._told("second-edit", second) if second else []
                if (
                    second
                    and told[0].arguments[:2] == self._told("first-edit", edit)[0].arguments[:2]
                ):
                    questions = _questions(edit, second)
                    return [say("two-edits-together", *told[0].arguments[:2], questions)]
                if told:
                    return [say("two-edits"), *self._told("first-edit", edit), *told]
        return partial

    def _tried(self, corrections_only: bool) -> Iterator[tuple[Edit, Trials]]:
        """Each edited copy that comes to an end on the case that failed, until the time is up."""
        if time.thread_time() > self._end:
            return
        for edit in edits(self._program.definitions, self._around):
            if time.thread_time() > self._end or (
                corrections_only and edit.kind not in CORRECTIONS
            ):
                return
            try:
                with edit.applied():
                    function = self._program.build(self._program.definitions, self._added)
                trials = Trials(self._first.exercise, function)
                self._run_end = time.thread_time() + self._run_seconds
                trials.trial(self._first.number)
            except (Exception, _OutOfTime):
                continue
            yield edit, trials

    def _passes(self, trials: Trials) -> bool:
        self._run_end = time.thread_time() + 1
        with suppress(_OutOfTime):
            return trials.trial(self._first.number).passed and not trials.first_failure()
        return False

    def _gain(self, trial: Trial) -> int:
        """Above 0 if the edit may have mended one of two mistakes."""
        first = self._first
        if not trial.got or not trial.is_finite:
            return 0
        if trial.passed:
            return 5
        if first.got and len(trial.wrong_parts) < len(first.wrong_parts):
            return 4
        if first.got and all(map(np.array_equal, trial.got, first.got)):
            return 0
        if count_telling(trial) and next(relations_on(trial), None):
            return 3
        if could_be_slip(trial):
            return 2
        return int(not first.got or not first.is_finite or trial.misshapen < first.misshapen)

    def _partly(self, edit: Edit, trials: Trials) -> list[Sentence]:
        """What the edit is proved to mend, though the function is not right yet."""
        first, trial = self._first, trials.trial(self._first.number)
        self._run_end = time.thread_time() + self._run_seconds
        with suppress(_OutOfTime):
            shown = [trial, *islice(trials.after(trial), 2)]
            if not all(each.got for each in shown) or len(shown) < 2:
                return []
            right = [i for i in first.wrong_parts if all(i not in t.wrong_parts for t in shown)]
            if not set(trial.wrong_parts) <= set(first.wrong_parts):
                return []
            if right and count_telling(trial, right):
                return self._told("edit-mends-part", edit, first.subject(right))
            left = relation(trials, trial) if trial.wrong_parts else None
            explained = next((parts for _, parts, _ in relations_on(trial)), [])
            if (
                left
                and is_factor(left)
                and explained == trial.wrong_parts
                and edit.kind in CORRECTIONS
            ):
                return [*self._told("edit-leaves", edit), say("after-that", str(left))]
        return []

    def _told(self, key: str, edit: Edit, *more: str) -> list[Sentence]:
        place = self._program.quote(edit.place)
        return [say(key, edit.place.lineno, place, _questions(edit), *more)]

    def _test(self, value: Any) -> Any:
        if time.thread_time() > self._run_end:
            raise _OutOfTime
        return value

    def _each(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self._test, items)


def _questions(*made: Edit) -> str:
    asked = (str(say(f"look-at-{edit.kind}")) for edit in made if edit.kind not in PLACE_ONLY)
    return " ".join(dict.fromkeys(asked))


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    """Most edits leave a fit as it was, so it need not be made again."""
    results: dict[bytes, Any] = {}

    def remembered(*arguments: Any, **keywords: Any) -> Any:
        key = pickle.dumps((arguments, keywords))
        if key not in results:
            results[key] = function(*arguments, **keywords)
        return copy.deepcopy(results[key])

    return remembered
