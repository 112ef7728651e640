"""Making the judge's own copy of what provided cells make.

Where that cannot be done the name is dropped, and a test gets the notebook's.
"""

import random
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np

from logreg_grader.judge.cells import captured, evaluate
from logreg_grader.judge.syntax import changed_in
from logreg_grader.sandbox.obstacles import blame_machine

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def run_provided(statements: Iterable[str], names: dict[str, Any], answered: bool) -> None:
    """Once an answer has run, random draws depend on it, and cannot be repeated here."""
    run = _runs_without_drawing if answered else _runs
    for statement in statements:
        if not run(statement, names):
            for name in changed_in(statement):
                if type(names.get(name)) is not ModuleType:
                    names.pop(name, None)


def _runs_without_drawing(statement: str, names: dict[str, Any]) -> bool:
    hidden = {n: names.pop(n) for n in list(names) if issubclass(type(names[n]), _GENERATORS)}
    before = _random_state()
    has_run = _runs(statement, names)
    names.update(hidden | names)
    return has_run and _random_state() == before


def _runs(statement: str, names: dict[str, Any]) -> bool:
    try:
        with captured():
            evaluate(statement, names)
    except (Exception, SystemExit) as error:
        blame_machine(error)
        return False
    return True


def _random_state() -> object:
    _, key, *position = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), position
