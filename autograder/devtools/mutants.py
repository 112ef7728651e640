"""`make mutants`: change each solution mechanically, one spot at a time, and see what the checks miss."""

import ast
import copy
import os
import re
import sys
from collections.abc import Iterator

from devtools.bank import equivalents
from devtools.references import code_exercises, notebook_with, solution
from labkit.checking.attempt import quietly
from labkit.checking.calls import Checker

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Pow: [ast.Mult],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
}
_LOOK_ALIKES = [
    {"mean", "sum", "max"},
    {"argmax", "argmin"},
    {"log", "log2", "log1p"},
    {"exp", "exp2", "expm1"},
    {"zeros", "ones"},
    {"transform", "fit_transform"},
    {"predict", "predict_proba"},
    {"X_train", "X_test"},
    {"y_train", "y_test"},
    {"y_true", "y_pred"},
    {"dj_dw", "dj_db"},
    {"w", "b"},
]


def excuse(name: str, mutant: str) -> str | None:
    """Why "old -> new" keeps the exercise's contract, if its bank file says that it does."""
    return next(
        (why for pattern, why in equivalents(name).items() if re.fullmatch(pattern, mutant)), None
    )


def mutants(name: str) -> Iterator[tuple[str, str, str]]:
    """The text that was replaced, its replacement, and the whole mutated cell."""
    tree = ast.parse(solution(name))
    function = next(n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == name)
    for parent in list(ast.walk(function)):
        for field, value in ast.iter_fields(parent):
            for index, node in enumerate(value if isinstance(value, list) else [value]):
                for variant in _variants(node):
                    several = isinstance(value, list)
                    setattr(
                        parent,
                        field,
                        [*value[:index], variant, *value[index + 1 :]] if several else variant,
                    )
                    yield ast.unparse(node), ast.unparse(variant), ast.unparse(tree)
                    setattr(parent, field, value)


def _variants(node: object) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        variant = copy.copy(node)
        assert isinstance(variant, ast.AST)
        vars(variant).update(fields)
        return variant

    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right, changed(left=right, right=left))[
                : 2 + (type(op) not in (ast.Add, ast.Mult))
            ]
            yield from (changed(op=other()) for other in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in _OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield from map(ast.Constant, {number + 1, number - 1, number // 100} - {number})
        case ast.Constant(float(number)):
            yield from map(ast.Constant, {number + 0.01, number * 0.9, number * 10} - {number})
        case ast.Attribute(attr=word):
            yield from (changed(attr=other) for other in _look_alikes(word))
        case ast.Name(id=word, ctx=ast.Load()):
            yield from (changed(id=other) for other in _look_alikes(word))
        case ast.Call(keywords=keywords):
            yield from (
                changed(keywords=[k for k in keywords if k is not gone]) for gone in keywords
            )
        case ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()):
            yield ast.Pass()


def _look_alikes(word: str) -> list[str]:
    return sorted(other for group in _LOOK_ALIKES if word in group for other in group - {word})


def survivors(name: str) -> Iterator[tuple[str, str]]:
    """Each "old -> new" that passes the self-check's cases, with its cell."""
    for old, new, code in mutants(name):
        with quietly():
            verdict = Checker.of(notebook_with(name, code)).verdict(name)
        if verdict.status == "passed":
            yield f"{old} -> {new}", code


def main() -> int:
    # On such small tables, more threads only wait for each other.
    os.environ["OMP_NUM_THREADS"] = "1"
    names = sys.argv[1:] or list(code_exercises())
    total = sum(1 for name in names for _ in mutants(name))
    alive = [(name, mutant) for name in names for mutant, _ in survivors(name)]
    for name, mutant in alive:
        print(f"{name}: {mutant} ({excuse(name, mutant) or 'A GAP'})")
    gaps = sum(excuse(name, mutant) is None for name, mutant in alive)
    print(
        f"{total} mutants: {total - len(alive)} caught, {len(alive) - gaps} equivalent, {gaps} missed."
    )
    return gaps


if __name__ == "__main__":
    sys.exit(bool(main()))
