"""What a function takes from the notebook around it."""

import dis
import linecache
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


def outside_names(function: Any) -> dict[str, str]:
    """The notebook's "function"s that it calls, and the "data" that it reads from other cells."""
    if not isinstance(function, FunctionType):
        # The grader's stand-in for a function in another process brings its own list.
        return dict(getattr(function, "outside_names", {}))
    found = {}
    for name, value in names_read(function).items():
        if _is_from_notebook(value, function):
            found[name] = "function"
        elif _is_data(value) and name not in names_set(cell_of(function)):
            found[name] = "data"
    return found


def may_keep_state(function: Any) -> bool:
    """Whether one call could leave something for the next, in a variable or a default argument."""
    if not isinstance(function, FunctionType):
        return bool(getattr(function, "may_keep_state", True))
    held = [*names_read(function).values(), *(function.__defaults__ or ())]
    return (
        any(
            isinstance(value, dict | set) or (_is_data(value) and not isinstance(value, type))
            for value in held
        )
        or any(_operands(function, "STORE_GLOBAL"))
        or bool(function.__closure__ or vars(function))
    )


def names_read(function: Any) -> dict[str, Any]:
    """The notebook's names and their values, following calls into its functions and classes."""
    return {
        name: function.__globals__[name]
        for name in _operands(function, "LOAD_GLOBAL")
        if function.__globals__.get(name, function) is not function
    }


def packages_used(function: Any) -> set[str]:
    modules = set(_operands(function, "IMPORT_NAME"))
    for value in names_read(function).values():
        if isinstance(value, ModuleType):
            modules.add(value.__name__)
        elif not _is_from_notebook(value, function):
            modules.add(getattr(value, "__module__", None) or type(value).__module__)
    return {module.partition(".")[0] for module in modules} - {function.__module__}


def names_set(source: str) -> set[str]:
    """Those that a cell sets at its top level."""
    try:
        code = compile(source, "<cell>", "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError):
        return set()
    return {i.argval for i in dis.get_instructions(code) if i.opname in _STORES}


def cell_of(function: FunctionType) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename))


_STORES = ("STORE_NAME", "STORE_GLOBAL")


def _operands(function: Any, operation: str) -> Iterator[str]:
    waiting, visited = list(_codes(function)) if isinstance(function, FunctionType) else [], set()
    while waiting:
        code = waiting.pop()
        if code in visited:
            continue
        visited.add(code)
        waiting += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for instruction in dis.get_instructions(code):
            if instruction.opname == operation:
                yield instruction.argval
            if instruction.opname == "LOAD_GLOBAL":
                value = function.__globals__.get(instruction.argval)
                waiting += _codes(value) if _is_from_notebook(value, function) else ()


def _codes(value: Any) -> Iterator[CodeType]:
    for item in vars(value).values() if isinstance(value, type) else [value]:
        if isinstance(item, FunctionType):
            yield item.__code__


def _is_from_notebook(value: Any, function: FunctionType) -> bool:
    return isinstance(value, FunctionType | type) and value.__module__ == function.__module__


def _is_data(value: Any) -> bool:
    """An array, a list, a table or a model."""
    kind = type(value)
    is_array = hasattr(kind, "shape") and hasattr(kind, "__len__")
    return is_array or kind is list or hasattr(kind, "fit")
