"""Runs a source notebook's solutions and slips on its checks' cases, in a process of its own.

The current folder is the assignment's. The cells come on standard input.
"""

import json
import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import FunctionType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from labkit.checking.attempt import quietly
from labkit.checking.catalogue import FOLDER, import_exercises
from labkit.checking.compare import Trial, Trials, has_labels, unpacked
from labkit.checking.exercise import Exercise, Slip
from labkit.checking.probing.program import Program
from labkit.checking.probing.settings import needed_settings
from labkit.checking.slips import fingerprint
from logreg_grader.errors import Refusal


def record_notebook(cells: list[tuple[list[str], str]], settings: str) -> dict[str, Any]:
    try:
        exercises = import_exercises(Path.cwd(), Path.cwd() / FOLDER)
    except Exception as error:
        ours = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if Path(f.filename).parent.name == FOLDER
        ]
        place = f"checks/{Path(ours[-1].filename).name}, line {ours[-1].lineno}: " if ours else ""
        raise Refusal(f"{place}{type(error).__name__}: {error}") from error
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=settings)
    recorded: dict[str, Any] = {}
    for names, source in cells:
        with quietly():
            error_in_cell = shell.run_cell(source).error_in_exec
        for name in filter(exercises.__contains__, names):
            if not exercises[name].cases:
                recorded[name] = {"expected": [], "slips": []}
            elif callable(shell.user_ns.get(name)):
                recorded[name] = _record(exercises[name], shell.user_ns, list(exercises))
            else:
                raise Refusal(f"the answer cell defines no function {name}. {error_in_cell or ''}")
    return recorded


def _record(exercise: Exercise, notebook: dict[str, Any], others: list[str]) -> dict[str, Any]:
    _require_sound(exercise)
    solution = notebook[exercise.name]
    trials = _trials(exercise, solution, f"the solution of {exercise.name}")
    exercise = replace(exercise, cases=[replace(t.case, expect=_expected(t)) for t in trials])
    # A measured exercise leaves the settings to the student.
    program = None if exercise.is_measured else Program.of(solution, others)
    slips = [_record_slip(exercise, slip, notebook) for slip in exercise.slips]
    return {
        "expected": [case.expect for case in exercise.cases],
        "slips": slips,
        "settings": needed_settings(Trials(exercise, solution), program) if program else {},
    }


def _expected(trial: Trial) -> Any:
    """As JSON. A dict or a pandas object keeps its labels."""
    values = []
    for item, part in zip(unpacked(trial.exercise, trial.attempt.value), trial.got, strict=True):
        values.append(dict(part.tolist()) if has_labels(item) else part.tolist())
    return _rounded(values if len(values) > 1 else values[0], 12)


def _require_sound(exercise: Exercise) -> None:
    shares = [level.share for level in exercise.levels] or [1]
    levels = [case.level for case in exercise.cases]
    for broken, rule in [
        (
            any(case.expect is not None for case in exercise.cases),
            "leave out `expect`, which comes from your solution",
        ),
        (
            shares != sorted(set(shares)) or shares[0] <= 0 or shares[-1] != 1,
            "the levels' shares must be above 0, and rise to 1",
        ),
        (
            levels != sorted(levels) or not 1 <= levels[0] <= levels[-1] <= len(shares),
            "list the cases in the order of their levels, which count from 1",
        ),
        (isinstance(exercise.hints, str), "`hints` is a list"),
    ]:
        if broken:
            raise Refusal(f"in the checks of {exercise.name}, {rule}.")


def _trials(exercise: Exercise, function: Callable[..., Any], who: str) -> list[Trial]:
    trials = list(Trials(exercise, function))
    for trial in trials:
        if failure := trial.attempt.failure:
            raise Refusal(f"{who} fails on {trial.case.about}: {failure.kind}: {failure.message}")
        if not trial.got:
            raise Refusal(
                f"on {trial.case.about}, {who} does not return {', '.join(exercise.parts)} as "
                "numbers, text, arrays, a dict or a pandas object. Name several results with "
                "`parts`; turn any other kind of result into numbers with `observe`."
            )
    return trials


def _record_slip(exercise: Exercise, slip: Slip, notebook: dict[str, Any]) -> dict[str, Any]:
    code = slip.code
    assert isinstance(code, FunctionType)
    names = {**notebook, **code.__globals__}
    function = FunctionType(code.__code__, names, None, code.__defaults__, code.__closure__)
    trials = list(Trials(exercise, function))
    if not (sample := fingerprint(trials)):
        failure = next(filter(None, (trial.attempt.failure for trial in trials)), None)
        seen = f"raises {failure.kind}: {failure.message}" if failure else "gives no wrong value"
        raise Refusal(
            f"the slip {code.__name__} of {exercise.name} {seen}. A slip is known by the wrong "
            "values that it returns, so mend it, or add a case that it gets wrong."
        )
    return {"name": slip.name, "question": slip.question, "fingerprint": _rounded(sample, 6)}


def _rounded(data: Any, digits: int) -> Any:
    """So that a recording does not change with the last bits of a library's arithmetic."""
    return json.loads(json.dumps(data), parse_float=lambda text: float(f"{float(text):.{digits}g}"))


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(sys.argv[1]).write_text(json.dumps(record_notebook(json.load(sys.stdin), folder)))
    except Refusal as refusal:
        sys.exit(str(refusal))
