"""Which of the notebook's names a function reads. Used to explain a failure, never to mark."""

import dis
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np


def outside_names(function: Any) -> dict[str, str]:
    """Map each such name to "function" or "data", following calls into the notebook's helpers."""
    if not isinstance(function, FunctionType):
        # The grader's stand-in for a function in another process brings its own list.
        return dict(getattr(function, "outside_names", {}))
    found: dict[str, str] = {}
    waiting = [function.__code__]
    while waiting:
        for name in _globals_read(waiting.pop()):
            value = function.__globals__.get(name)
            if name in found or value is function:
                continue
            if isinstance(value, FunctionType) and value.__module__ == function.__module__:
                found[name] = "function"
                waiting.append(value.__code__)
            elif isinstance(value, np.ndarray | list):
                found[name] = "data"
    return found


def _globals_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)
