"""Small mechanical changes to one expression. None knows anything of an exercise.

Each comes as its kind, which is the key of a question in `wording.toml`, and the new code.
"""

import ast
from ast import unparse
from collections.abc import Iterator, Sequence
from itertools import combinations
from types import ModuleType
from typing import Any

import numpy as np

from labkit.checking.probing.surroundings import Surroundings

Variants = Iterator[tuple[str, str]]

# Each operator's sign, how tightly it binds, and those that learners write it for.
_OPERATORS: dict[type, tuple[str, int, str]] = {
    ast.Add: ("+", 1, "- *"),
    ast.Sub: ("-", 1, "+ /"),
    ast.Mult: ("*", 2, "@ / +"),
    ast.Div: ("/", 2, "* -"),
    ast.FloorDiv: ("//", 2, "/"),
    ast.MatMult: ("@", 2, "*"),
    ast.Pow: ("**", 3, "*"),
    ast.BitXor: ("^", 0, "**"),
    ast.BitAnd: ("&", 0, "|"),
    ast.BitOr: ("|", 0, "&"),
}
_COMPARISONS: dict[type, str] = {
    ast.Gt: ">= < <=",
    ast.GtE: "> <= <",
    ast.Lt: "<= > >=",
    ast.LtE: "< >= >",
    ast.Eq: "!= >=",
    ast.NotEq: "==",
    ast.Is: "==",
}
_LOOK_ALIKES = [
    "mean sum max",
    "mean median",
    "len sum",
    "std var",
    "min max argmin argmax",
    "minimum maximum",
    "sort argsort",
    "log log10 log2 log1p",
    "exp exp2",
    "zeros ones",
    "zeros_like ones_like",
    "int round floor ceil",
    "dot multiply",
    "linspace logspace",
    "append extend",
    "all any",
    "fit transform fit_transform",
    "predict predict_proba",
]
_ALONG_AN_AXIS = {"sum", "mean", "max", "min", "amax", "argmax", "argmin", "std", "var"}


def variants(node: ast.expr, around: Surroundings) -> Variants:
    match node:
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            yield from _of_arithmetic(node, _atom(left), _atom(right))
        case ast.Compare(left, [op], [right]):
            for other in _COMPARISONS.get(type(op), "").split():
                yield "comparison", f"{_atom(left)} {other} {_atom(right)}"
        case ast.UnaryOp(ast.USub(), operand):
            yield "sign", _atom(operand)
            if isinstance(operand, ast.Call) and len(operand.args) == 1:
                yield "sign", _call(operand, [f"-{_atom(operand.args[0])}"])
        case ast.IfExp(test, body, orelse):
            yield "order", f"{_atom(orelse)} if {_atom(test)} else {_atom(body)}"
        case ast.Call():
            yield from _of_call(node, around)
        case ast.Constant(value):
            yield from _of_constant(value, around)
        case ast.Name(name):
            yield from _of_name(node, name, around)
        case ast.Attribute(value, "T"):
            yield "shape", _atom(value)
        case ast.Subscript(value, index):
            yield "position", _atom(value)
            if isinstance(index, ast.Slice) and not index.step:
                lower, upper = (unparse(end) if end else "" for end in (index.lower, index.upper))
                yield "position", f"{_atom(value)}[{upper}:{lower}]"
            elif not isinstance(index, ast.Tuple):
                yield "position", f"{_atom(value)}[:, {unparse(index)}]"
        case ast.Tuple(items) | ast.List(items):
            brackets = "({})" if isinstance(node, ast.Tuple) else "[{}]"
            for swapped in _swaps(list(map(unparse, items))):
                yield "order", brackets.format(", ".join(swapped))
    if isinstance(node, ast.Name | ast.Attribute | ast.BinOp | ast.Call | ast.Subscript):
        yield from _with_a_step_more(node, around)


def _of_arithmetic(node: ast.BinOp, left: str, right: str) -> Variants:
    sign, _, others = _OPERATORS[type(node.op)]
    for other in others.split():
        yield "sign" if {sign, other} == {"+", "-"} else "operator", f"{left} {other} {right}"
    if sign not in "+*":
        yield "order", f"{right} {sign} {left}"
    yield from (("extra", side) for side in (left, right))
    if isinstance(call := node.left, ast.Call) and call.args:
        *first, last = map(_atom, call.args)
        yield "brackets", _call(call, [*first, f"{last} {sign} {right}"])
    if isinstance(call := node.right, ast.Call) and len(call.args) == 1:
        yield "brackets", _call(call, [f"{left} {sign} {_atom(call.args[0])}"])
    for place, side in enumerate((node.left, node.right)):
        if isinstance(side, ast.BinOp):
            sides = [unparse(side) if n == place else text for n, text in enumerate((left, right))]
            yield "brackets", f" {sign} ".join(sides)
    chain = _chain(node)
    for start, end in combinations(range(0, len(chain), 2), 2):
        before, inner, after = chain[:start], " ".join(chain[start : end + 1]), chain[end + 1 :]
        if before or after:
            yield "brackets", " ".join([*before, f"({inner})", *after])
        if inner.startswith("-"):
            yield "brackets", " ".join([*before, f"-({inner[1:]})", *after])


def _chain(node: ast.BinOp) -> list[str]:
    """The operands and signs that stand in a row without brackets."""
    sign, strength, _ = _OPERATORS[type(node.op)]

    def side(child: ast.expr, least: int) -> list[str]:
        if isinstance(child, ast.BinOp) and _OPERATORS.get(type(child.op), ("", -1))[1] >= least:
            return _chain(child)
        return [unparse(child) if isinstance(child, ast.UnaryOp) else _atom(child)]

    return [*side(node.left, strength), sign, *side(node.right, strength + 1)]


def _of_call(node: ast.Call, around: Surroundings) -> Variants:
    arguments, keywords = list(map(unparse, node.args)), list(map(unparse, node.keywords))
    owner, _, name = unparse(node.func).rpartition(".")
    for other in dict.fromkeys(
        word for group in map(str.split, _LOOK_ALIKES) if name in group for word in group
    ):
        if other != name:
            yield "function", _call(node, function=f"{owner or 'np'}.{other}")
    if owner in ("", "math") and hasattr(np, name):
        yield "function", _call(node, function=f"np.{name}")
    if len(arguments) == 2 and name in ("max", "min"):
        yield "function", _call(node, function=f"np.{name}imum")
    yield from (("order", _call(node, swapped)) for swapped in _swaps(arguments))
    if isinstance(node.func, ast.Attribute) and owner != "np":
        yield "needless", _atom(node.func.value)
    yield from (("needless", _atom(argument)) for argument in node.args[:1])
    for gone in keywords:
        kind = "axis" if gone.startswith(("axis", "keepdims")) else "setting"
        yield kind, _call(node, keywords=[k for k in keywords if k != gone])
    if name in _ALONG_AN_AXIS:
        rest = [k for k in keywords if not k.startswith(("axis", "keepdims"))]
        for added in ("axis=0", "axis=1", "axis=-1", "axis=1, keepdims=True"):
            yield "axis", _call(node, keywords=[*rest, added])
    if name == "int" and arguments:
        yield "rounding", f"int(np.ceil({arguments[0]}))"
    if name == "sorted":
        yield "direction", _call(node, keywords=[*keywords, "reverse=True"])
    if name.endswith("_like"):
        yield "integers", _call(node, keywords=[*keywords, "dtype=float"])
    if arguments and isinstance(last := node.args[-1], ast.Name):
        yield "by-name", _call(node, arguments[:-1], [*keywords, f"{last.id}={last.id}"])
    if len(arguments) == 1 and isinstance(inner := node.args[0], ast.BinOp | ast.List):
        if isinstance(inner, ast.List):
            yield "unlisted", _call(node, list(map(unparse, inner.elts)))
        elif known := _OPERATORS.get(type(inner.op)):
            yield (
                "brackets",
                f"{_call(node, [unparse(inner.left)])} {known[0]} {_atom(inner.right)}",
            )
    for unused in around.unused:
        yield "missing", _call(node, keywords=[*keywords, f"{unused}={unused}"])


def _of_constant(value: Any, around: Surroundings) -> Variants:
    if isinstance(value, bool):
        yield "setting", repr(not value)
    elif isinstance(value, int | float):
        near = (
            [value - 1, value + 1]
            if isinstance(value, int)
            else [value * 10, value / 10, 1 - value]
        )
        for other in dict.fromkeys([*near, 0, 0.5, -value]):
            if other != value:
                yield "number", f"({other!r})"
        for name in around.arguments:
            if isinstance(argument := around.variables.get(name), np.ndarray):
                yield from (("fixed", f"{name}.shape[{n}]") for n in range(argument.ndim))
                yield "array", f"np.full({name}.size // len({name}), {value})"
            else:
                yield "fixed", name


def _of_name(node: ast.Name, name: str, around: Surroundings) -> Variants:
    value = around.values.get(node)
    if isinstance(value, type):
        yield "call", f"{name}()"
    elif not callable(value) and not isinstance(value, ModuleType) and name != "np":
        for other, other_value in around.variables.items():
            is_alike = getattr(value, "shape", ()) == getattr(other_value, "shape", ())
            # A list that comes to hold itself would keep NumPy busy for ever, out of our reach.
            is_open = (
                isinstance(other_value, list | dict | None) and node.lineno <= around.filled_until
            )
            if other != name and not is_open:
                kind = "name" if is_alike else "other-name"
                yield (
                    "outside" if name not in around.variables and hasattr(value, "shape") else kind,
                    other,
                )


def _with_a_step_more(node: ast.expr, around: Surroundings) -> Variants:
    value, text = around.values.get(node), _atom(node)
    if isinstance(node, ast.Attribute) and callable(value):
        yield "call", f"{text}()"
    if not isinstance(value, np.ndarray | np.number | float | int | list):
        return
    axes = value.ndim if isinstance(value, np.ndarray) else int(isinstance(value, list))
    if isinstance(value, list):
        yield "list", f"np.array({text})"
    if axes == 1:
        yield "direction", f"{text}[::-1]"
        yield "shape", f"{text}[:, None]"
        yield from (("unsorted", f"np.sort({text}){way}") for way in ("", "[::-1]"))
    if axes == 2:
        yield from (("shape", text + step) for step in (".T", ".ravel()"))
    if axes:
        yield "position", f"{text}[0]"
        yield from (("missing", f"np.{step}({text})") for step in ("mean", "sum"))
    if isinstance(value, int):
        yield from (("one-off", f"{text} {sign} 1") for sign in "+-")
        return
    steps = [f"-{text}", f"1 - {text}", f"np.exp({text})", f"np.log({text})"]
    steps += [f"{function}({text})" for function in around.functions]
    if not isinstance(node, ast.Name):
        steps += [f"{text} {sign} {unused}" for unused in around.unused for sign in "+*"]
        steps += [f"{text} / len({argument})" for argument in around.arguments[:1]]
    yield from (("missing", step) for step in steps)


def _swaps(items: list[str]) -> Iterator[list[str]]:
    for a, b in combinations(range(len(items)), 2):
        swapped = items.copy()
        swapped[a], swapped[b] = items[b], items[a]
        yield swapped


def _call(
    node: ast.Call,
    arguments: Sequence[str] | None = None,
    keywords: Sequence[str] | None = None,
    function: str = "",
) -> str:
    """The call, with whichever of its pieces are given in place of its own."""
    arguments = list(map(unparse, node.args)) if arguments is None else arguments
    keywords = list(map(unparse, node.keywords)) if keywords is None else keywords
    return f"{function or _atom(node.func)}({', '.join([*arguments, *keywords])})"


def _atom(node: ast.expr) -> str:
    is_whole = isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.Constant)
    return unparse(node) if is_whole else f"({unparse(node)})"
