"""What an edit of the student's code may draw on."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from labkit.checking.outside_names import packages_used
from labkit.checking.probing.observations import unused_arguments
from labkit.checking.probing.watch import Watch

# Code that uses anything else might draw, write or wait hundreds of times, and is not edited.
HARMLESS = {"builtins", "collections", "copy", "itertools", "math", "statistics", "warnings"}
HARMLESS |= {"numpy", "pandas", "scipy", "sklearn"}


@dataclass(frozen=True)
class Surroundings:
    arguments: Sequence[str]
    unused: Sequence[str]
    # The function's own variables, and the last value of each expression where that is known.
    variables: Mapping[str, Any]
    values: Mapping[ast.AST, Any]
    # The notebook's functions that take one argument.
    functions: Sequence[str]
    # The last line at which a list or a dict may still be filled.
    filled_until: int


def surroundings(watch: Watch, exercises: Sequence[str]) -> Surroundings:
    program = watch.program
    arguments = [argument.arg for argument in program.definitions[0].args.args]
    names = [node for node in program.nodes() if isinstance(node, ast.Name)]
    variables = dict.fromkeys(arguments + [n.id for n in names if isinstance(n.ctx, ast.Store)])
    variables |= dict(zip(arguments, watch.trial.case.arguments.values(), strict=False))
    variables |= {name: value for name, value in watch.variables.items() if name in variables}
    variables |= {n.id: watch.values[n] for n in names if n.id in variables and n in watch.values}
    known = (program.function.__globals__.get(name) for name in exercises)
    functions = [
        function.__name__
        for function in known
        if isinstance(function, FunctionType) and function.__code__.co_argcount == 1
        if function is not program.function and not packages_used(function) - HARMLESS
    ]
    filling = [
        statement.end_lineno or 0
        for definition in program.definitions
        for statement in definition.body
        if any(map(_may_fill, ast.walk(statement)))
    ]
    unused = unused_arguments(program)
    return Surroundings(
        arguments, unused, variables, watch.values, functions, max(filling, default=0)
    )


def _may_fill(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr="append" | "extend" | "insert" | "update" | "setdefault"):
            return True
        case ast.Subscript(ctx=ast.Store()) | ast.AugAssign():
            return True
    return False
