"""Running a copy of the student's code on one case, and noting the value of each expression."""

import ast
import copy
import sys
import time
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.checking.compare import Trial
from labkit.checking.probing.program import FILENAME, Program, call_of

# Enough for a sweep of a setting. A training loop makes far more, and all alike.
_MOST_VISITS = 60


@dataclass(frozen=True)
class Step:
    """An expression that was worked out, with the values of its operands at that moment."""

    node: ast.expr
    value: Any
    operands: dict[ast.expr, Any]


class Watch:
    def __init__(self, program: Program, trial: Trial) -> None:
        self.program = program
        # The last value of each expression, and the first few steps of each, in order.
        self.values: dict[ast.AST, Any] = {}
        self.steps: list[Step] = []
        self.first_not_finite: Step | None = None
        # Where an exception arose, and the variables there or at the last `return`.
        self.stopped_at: ast.AST | None = None
        self.variables: dict[str, Any] = {}
        self._nodes = list(program.nodes())
        self._returned = {node.value for node in self._nodes if isinstance(node, ast.Return)}
        self._visits = [0] * len(self._nodes)
        self._unfinished: list[int] = []

        copies = copy.deepcopy(program.definitions)
        wrapper = _Wrapper([node for tree in copies for node in ast.walk(tree)])
        self._function = program.build(
            list(map(wrapper.visit, copies)), {"__begin__": self._begin, "__end__": self._end}
        )
        start = time.thread_time()
        self.trial = trial.again(self._call)
        self.seconds = time.thread_time() - start

    def _call(self, *arguments: Any) -> Any:
        try:
            return self._function(*arguments)
        except Exception as error:
            frames = traceback.walk_tb(error.__traceback__)
            if own := [(frame, n) for frame, n in frames if frame.f_code.co_filename == FILENAME]:
                frame, line = own[-1]
                self.variables = dict(frame.f_locals)
                self.stopped_at = self._place(frame.f_code.co_name, line)
            raise

    def _place(self, function: str, line: int) -> ast.AST | None:
        """The innermost expression that was begun and not finished, or else the statement."""
        statements = [
            node
            for tree in self.program.definitions
            if tree.name == function
            for node in ast.walk(tree)
            if isinstance(node, ast.stmt)
        ]
        for node in [*(self._nodes[n] for n in self._unfinished[-1:]), *statements[::-1]]:
            assert isinstance(node, ast.expr | ast.stmt)
            if node.lineno <= line <= (node.end_lineno or 0):
                return node
        return None

    def _begin(self, number: int) -> int:
        self._unfinished.append(number)
        return number

    def _end(self, number: int, value: Any) -> Any:
        while self._unfinished.pop() != number:
            pass
        node = self._nodes[number]
        assert isinstance(node, ast.expr)
        self.values[node] = value
        if node in self._returned:
            self.variables = dict(sys._getframe(1).f_locals)
        self._visits[number] += 1
        is_early = self._visits[number] <= _MOST_VISITS
        is_made = isinstance(node, ast.BinOp | ast.Call)
        is_spoilt = is_made and not self.first_not_finite and not _is_finite(value)
        if is_early or is_spoilt:
            given = {part: self.values[part] for part in operands(node) if part in self.values}
            step = Step(node, value, given)
            if is_early:
                self.steps.append(step)
            numbers = [v for v in given.values() if isinstance(v, int | float | np.ndarray)]
            if is_spoilt and numbers and all(map(_is_finite, numbers)):
                self.first_not_finite = step
        return value


def operands(node: ast.AST) -> list[ast.expr]:
    """The expressions whose values go into an expression or a statement."""
    match node:
        case ast.Call(function, arguments, keywords):
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            return [function, *owner, *arguments, *(keyword.value for keyword in keywords)]
        case ast.Subscript(value, index):
            return [value, *(index.elts if isinstance(index, ast.Tuple) else [index])]
        case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
            return [loops[0].iter]
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            return [*(operands(target) if isinstance(target, ast.Subscript) else [target]), value]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def _is_finite(value: Any) -> bool:
    is_decimal = isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind == "f")
    return not is_decimal or bool(np.isfinite(value).all())


class _Wrapper(ast.NodeTransformer):
    """Turns each expression `e` into `__end__(__begin__(number), e)`."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self._numbers = {node: number for number, node in enumerate(nodes)}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        has_slice = isinstance(node, ast.Tuple) and any(type(e) is ast.Slice for e in node.elts)
        if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
            return node
        if has_slice or not is_read:
            return node
        number = ast.copy_location(ast.Constant(self._numbers[node]), node)
        return call_of("__end__", call_of("__begin__", number, at=node), node, at=node)
