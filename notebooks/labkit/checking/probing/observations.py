"""What a watched run shows: the values where it stopped, and where a result was first spoilt."""

import ast
import difflib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from labkit.checking.describe import describe
from labkit.checking.probing.program import Program
from labkit.checking.probing.watch import Watch, operands
from labkit.checking.sentence import Sentence, listed, say


def at_the_exception(watch: Watch) -> Iterator[Sentence]:
    node = watch.stopped_at
    if node is None:
        return
    values = {}
    for part in operands(node):
        if part in watch.values:
            values[part] = watch.values[part]
        elif isinstance(node, ast.AugAssign) and getattr(part, "id", "") in watch.variables:
            values[part] = watch.variables[ast.unparse(part)]
    if isinstance(node, ast.Call) and callable(values.get(node.func)):
        called = values.pop(node.func)
        yield from _taken_as_setting(watch, node, called)
    if facts := _facts(watch.program, values, with_range=False):
        yield say("values-there", facts)


def similar_name(watch: Watch) -> Sentence | None:
    """For a name or an attribute that does not exist."""
    match watch.stopped_at:
        case ast.Name(name) if name not in watch.program.function.__code__.co_varnames:
            known = [*watch.variables, *watch.program.function.__globals__]
            known += watch.program.function.__code__.co_varnames
        case ast.Attribute(holder, name) if holder in watch.values:
            known = dir(watch.values[holder])
        case _:
            return None
    by_lower_case = {other.lower(): other for other in known if not other.startswith("_")}
    close = difflib.get_close_matches(name.lower(), by_lower_case, 1, 0.8)
    return say("similar-name", by_lower_case[close[0]]) if close and name not in known else None


def spoilt(watch: Watch) -> Sentence | None:
    """Where `nan` or `inf` first appears."""
    step = watch.first_not_finite
    if step is None or watch.trial.is_finite:
        return None
    given = {n: v for n, v in step.operands.items() if not callable(v)}
    kind = "nan" if np.isnan(step.value).any() else "inf"
    place = watch.program.quote(step.node)
    facts = _facts(watch.program, given, with_range=True)
    return say("first-not-finite", kind, step.node.lineno, place, facts) if facts else None


def column_meets_row(watch: Watch) -> Sentence | None:
    for step in watch.steps:
        if isinstance(step.node, ast.BinOp | ast.Compare) and np.ndim(_array(step.value)) == 2:
            size = len(step.value)
            shapes = {np.shape(_array(value)) for value in step.operands.values()}
            if size > 1 and shapes == {(size, 1), (size,)}:
                return say("broadcasting", step.node.lineno, watch.program.quote(step.node), size)
    return None


def early_return(program: Program) -> Sentence | None:
    """A `return` that nothing keeps from ending a loop in its first pass."""
    for loop in program.nodes():
        if isinstance(loop, ast.For | ast.While):
            may_skip = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if _always_returns(loop.body) and not may_skip:
                return say("early-return", loop.lineno)
    return None


def unused(program: Program) -> Sentence | None:
    names = unused_arguments(program)
    return say("unused-argument", listed(names)) if names else None


def unused_arguments(program: Program) -> list[str]:
    definition = program.definitions[0]
    names = [node for node in ast.walk(definition) if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    read |= {ast.unparse(n.target) for n in ast.walk(definition) if isinstance(n, ast.AugAssign)}
    return [argument.arg for argument in definition.args.args if argument.arg not in read]


def _always_returns(block: list[ast.stmt]) -> bool:
    match block[-1:]:
        case [ast.If(body=body, orelse=orelse)]:
            return _always_returns(body) and _always_returns(orelse)
        case [ast.Return()]:
            return True
    return False


def _array(value: Any) -> Any:
    return value if isinstance(value, np.ndarray) else 0


def _facts(program: Program, values: Mapping[ast.expr, Any], with_range: bool) -> str:
    facts = [
        say("is", program.quote(node), describe(value, with_range))
        for node, value in values.items()
        if not isinstance(node, ast.Constant) and not isinstance(value, ModuleType)
    ]
    return listed(dict.fromkeys(facts[:4]), "{}") if facts else ""


def _taken_as_setting(watch: Watch, call: ast.Call, called: Any) -> Iterator[Sentence]:
    """An array that is passed by position, and lands on an option that is no array."""
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(called).parameters.values()
        for node, parameter in zip(call.args, parameters, strict=False):
            is_option = parameter.name in ("copy", "dtype", "axis", "out")
            if is_option and isinstance(watch.values.get(node), np.ndarray):
                quote = watch.program.quote
                yield say("taken-as-setting", quote(call.func), quote(node), parameter.name)
