"""`make mutants`: change each solution mechanically, one spot at a time, and see what the checks miss."""

import ast
import copy
import os
import re
import sys
from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from devtools.references import code_exercises, notebook_with, solution
from labkit.checking.attempt import quietly
from labkit.checking.verdict import CheckFailed

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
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

# Mutants that keep the exercise's contract: a pattern for "exercise: old -> new", with the reason.
_EQUIVALENT = {
    r"fit_1d: 1 -> 2": "reshape takes -2 as it takes -1",
    r"scale: scaler.transform -> scaler.fit_transform": "refits on the same training rows",
    r"threshold: y == 0 -> y <= 0": "labels are 0 or 1",
    r"fit_(ovr|multinomial): (1e-10|10000) -> (1e-09|9e-11|10001|9999)": "converges all the same",
    r"fit_multinomial: 100 -> (99|101)": "moves no probability by more than the tolerance",
    r"c_sweep: 0 -> -1": "coef_ has one row",
    r"choose_c: .*cv=5.* -> .*y_train, scoring.*": "five folds are the default",
    r"choose_c: (10000|.*max_iter=10000\)) -> .*": "converges within 100 steps on the checks' data",
}


def excuse(mutant: str) -> str | None:
    return next(
        (why for pattern, why in _EQUIVALENT.items() if re.fullmatch(pattern, mutant)), None
    )


def mutants(name: str) -> Iterator[tuple[str, str, str]]:
    """The text that was replaced, its replacement, and the whole mutated cell."""
    tree = ast.parse(solution(name))
    function = tree.body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = function.body[1:]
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
            yield from (changed(op=other()) for other in _OPERATORS[type(op)])
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in _OPERATORS[type(op)])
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
        case ast.Assign() | ast.Expr():
            yield ast.Pass()


def _look_alikes(word: str) -> list[str]:
    return sorted(other for group in _LOOK_ALIKES if word in group for other in group - {word})


def survivors(name: str) -> list[str]:
    """Those that pass the self-check. It must be as sharp as the hidden tests, so they are left out."""
    found = []
    for old, new, code in mutants(name):
        try:
            with quietly():
                exec(f"check({name!r})", notebook_with(name, code))
        except CheckFailed:
            continue
        found.append(f"{name}: {old} -> {new}")
    return found


def main() -> int:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    total = sum(1 for name in code_exercises() for _ in mutants(name))
    with threadpool_limits(1):
        alive = [mutant for name in code_exercises() for mutant in survivors(name)]
    for mutant in alive:
        print(f"{mutant} ({excuse(mutant) or 'A GAP'})")
    gaps = sum(excuse(mutant) is None for mutant in alive)
    print(
        f"{total} mutants: {total - len(alive)} caught, {len(alive) - gaps} equivalent, {gaps} missed."
    )
    return gaps


if __name__ == "__main__":
    sys.exit(bool(main()))
