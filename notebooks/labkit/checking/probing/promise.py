"""Why an answer that is right in this kernel might still lose its marks. A ✓ needs no such doubt."""

import ast
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from labkit.checking.compare import Trials
from labkit.checking.outside_names import cell_of, names_read, packages_used
from labkit.checking.probing import cell_history, libraries
from labkit.checking.probing.program import Program
from labkit.checking.probing.watch import Watch
from labkit.checking.sentence import Sentence, listed, say


def doubts(
    trials: Trials, exercises: Collection[str], handed_out: Collection[str] | None
) -> list[Sentence]:
    """`handed_out` names the files that the grader puts beside the notebook."""
    function = trials.function
    caught: list[warnings.WarningMessage] = []

    def heeding_warnings(*arguments: Any) -> Any:
        with warnings.catch_warnings(record=True, action="always") as warned:
            result = function(*arguments)
        caught.extend(warned)
        return result

    if not trials.trial(0).again(heeding_warnings).passed:
        return [unrepeatable(function)]
    if not isinstance(function, FunctionType):
        return []
    found = [*_lacking_packages(function), *_unsure_names(function)]
    if handed_out is not None:
        found += _own_files(cell_of(function), handed_out)
    if libraries.is_other_version():
        program = Program.of(function, exercises)
        found += libraries.newer_syntax(cell_of(function))
        refused = list(
            libraries.refused_calls(Watch(program, trials.trial(0)).steps if program else [])
        )
        found += refused or libraries.announced_removals(caught, function.__code__.co_filename)
    return list(dict.fromkeys(found))


def unrepeatable(function: Any) -> Sentence:
    kept = [name for name, value in names_read(function).items() if isinstance(value, list | dict)]
    return say("keeps-state", listed(kept)) if kept else say("unrepeatable")


def _lacking_packages(function: FunctionType) -> Iterator[Sentence]:
    for package in sorted(packages_used(function) - set(libraries.grader()["packages"])):
        if not package.startswith("_"):
            yield say("package-lacking", package)


def _unsure_names(function: FunctionType) -> Iterator[Sentence]:
    history = function.__globals__.get(cell_history.KEY)
    if history is None:
        return
    for name, value in {function.__name__: function, **names_read(function)}.items():
        is_plain_value = not callable(value) and type(value).__name__ != "module"
        if history.is_gone(name):
            yield say("name-gone", name)
        elif is_plain_value and history.is_contested(name, function.__name__):
            yield say("name-contested", name)


def _own_files(cell: str, handed_out: Collection[str]) -> Iterator[Sentence]:
    for node in ast.walk(ast.parse(cell)):
        for given in node.args if isinstance(node, ast.Call) else ():
            text = given.value if isinstance(given, ast.Constant) else None
            is_short = isinstance(text, str) and len(text) < 200 and text.isprintable()
            if (
                is_short
                and Path(str(text)).is_file()
                and Path(str(text)).as_posix() not in handed_out
            ):
                yield say("own-file", str(text))
