"""Running an instructor's code in the judge, as a kernel would."""

import ast
import importlib
import io
import os
import random
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import psutil
from IPython.core.displayhook import DisplayHook
from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager

from logreg_grader.files import MB
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.listener import CappedOutput

FILE_NAME = "<test>"
_HARMLESS_MAGICS = {"matplotlib", "config", "load_ext", "autoreload", "pip"}
_LIBRARY_PATH = list(sys.path)


class OwnErrors(io.StringIO):
    """Standard error, unless the test has redirected it."""


def evaluate(source: str, names: dict[str, Any]) -> Any:
    """The value that the cell would show."""
    body, last_line = _compiled(source)
    exec(body, names)
    return eval(last_line, names) if last_line else None


@lru_cache(maxsize=1024)
def _compiled(source: str) -> tuple[CodeType, CodeType | None]:
    python = TransformerManager().transform_cell(source)
    module = ast.parse(python)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or DisplayHook.semicolon_at_end_of_expression(python):
        return compile(module, FILE_NAME, "exec"), None
    module.body.pop()
    return compile(module, FILE_NAME, "exec"), compile(
        ast.Expression(last.value), FILE_NAME, "eval"
    )


class Magics:
    """What `get_ipython()` gives a test."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run_line_magic(self, name: str, line: str) -> Any:
        return None if name in _HARMLESS_MAGICS else self.run_cell_magic(name, "", line)

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name != "time":
            raise UsageError(f"A test cannot use the magic %{name} in grading.")
        return evaluate(cell, self._names)

    def __getattr__(self, name: str) -> Any:
        raise UsageError(f"A test cannot use shell commands, or IPython's `{name}`, in grading.")


@contextmanager
def as_notebook(folder: Path, names: dict[str, Any]) -> Iterator[None]:
    """Make this process look like a kernel in that folder, and leave nothing for the next notebook."""
    os.chdir(folder)
    sys.path[:] = [str(folder), *_LIBRARY_PATH]
    main = sys.modules["__main__"] = _MainModule()  # type: ignore[assignment]
    main.__dict__ = names
    # So that a regrade repeats, even of a test that draws random numbers.
    random.seed(0)
    np.random.seed(0)
    names["get_ipython"] = lambda: Magics(names)
    known = set(sys.modules)
    try:
        with np.printoptions():
            yield
    finally:
        local = {path.stem for path in folder.iterdir()}
        for name in sys.modules.keys() - known:
            if name.partition(".")[0] in local:
                del sys.modules[name]
        importlib.invalidate_caches()


class _MainModule:
    """Stands for `__main__`, whose names a test may patch."""


@contextmanager
def captured() -> Iterator[OwnErrors]:
    with (
        redirect_stdout(CappedOutput(0)),
        redirect_stderr(OwnErrors()) as errors,
        warnings.catch_warnings(action="ignore"),
    ):
        yield errors


@contextmanager
def bounded(limits: Limits, on_overrun: Callable[[], None]) -> Iterator[None]:
    """A student's result can send a test into a loop without end, or a vast allocation."""
    if not psutil.LINUX:
        yield
        return
    import resource

    seconds = 2 * limits.seconds + 5
    memory = psutil.Process().memory_info().vms + 4 * limits.memory_mb * MB
    # The signal waits for Python's next instruction. If none comes, the kernel ends the judge.
    last_resort = int(sum(os.times()[:2]) + 2 * seconds)
    signal.signal(signal.SIGPROF, lambda *_: on_overrun())
    with ExitStack() as restore:
        for which, most in [(resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, last_resort)]:
            soft, hard = resource.getrlimit(which)
            if soft == resource.RLIM_INFINITY:
                resource.setrlimit(which, (most, hard))
                restore.callback(resource.setrlimit, which, (soft, hard))
        signal.setitimer(signal.ITIMER_PROF, seconds, 1)
        restore.callback(signal.setitimer, signal.ITIMER_PROF, 0)
        yield
