"""Sending a test's values to the student's process. Pickles go this way only.

A function or object that the test made cannot be pickled, and may hold secrets. It is lent: it stays
here, and the student's code can use it in a few ways that lead to nothing else in this process.
"""

import io
import os
import pickle
import sys
from collections.abc import Callable
from types import BuiltinMethodType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any
from unittest.mock import NonCallableMock

from logreg_grader.sandbox.special_methods import LENT


class Unsendable(Exception):
    """A test's value can be neither copied nor lent."""


def made_by_tests(value: Any) -> bool:
    kind = type(value)
    if issubclass(kind, NonCallableMock | GeneratorType):
        return True
    if kind in (MethodType, BuiltinMethodType):
        return made_by_tests(value.__self__)
    definition = value if kind is FunctionType or issubclass(kind, type) else kind
    if "<" in definition.__qualname__ or definition.__module__ == "__main__":
        return True
    module = sys.modules.get(definition.__module__)
    return module is None or is_local(module)


def is_local(module: Any) -> bool:
    """Whether it was imported from the assignment's folder, which is first on the path."""
    return str(getattr(module, "__file__", "")).startswith(sys.path[0] + os.sep)


class Lender:
    def __init__(self) -> None:
        self.lent: dict[int, Any] = {}

    def pickle(self, message: Any, number_of: Callable[[Any], int | None]) -> bytes:
        """`number_of` knows the objects that came from the student's process."""

        def identify(value: Any) -> tuple[str, Any] | None:
            if (number := number_of(value)) is not None:
                return "kept", number
            if type(value) is ModuleType:
                return "module", value.__name__
            if made_by_tests(value):
                self.lent[id(value)] = value
                return "lent", id(value)
            return None

        pickler = _Pickler(buffer := io.BytesIO())
        pickler.identify = identify
        try:
            pickler.dump(message)
        except Exception as error:
            raise Unsendable(error) from error
        return buffer.getvalue()

    def use(self, number: int, method: str, args: Any, kwargs: Any) -> Any:
        value = self.lent[number]
        if method in LENT and hasattr(type(value), method):
            return getattr(type(value), method)(value, *args, **kwargs)
        if method != "__getattribute__":
            raise TypeError(f"{type(value).__name__!r} object has no {method}")
        (name,) = args
        if type(name) is not str or not _is_offered(value, name):
            raise AttributeError(name)
        return getattr(value, name)


def _is_offered(value: Any, name: str) -> bool:
    """Only the public attributes that the test itself gave it."""
    if name.startswith("_"):
        return name == "__name__"
    if isinstance(value, NonCallableMock):
        return not hasattr(NonCallableMock, name)
    bases = (value if isinstance(value, type) else type(value)).__mro__
    holders = [value, *filter(made_by_tests, bases)]
    return any(name in getattr(holder, "__dict__", ()) for holder in holders)


def found_there(where: str, key: Any) -> Any:
    """Stands in a pickle for the worker's own look-up."""


class _Pickler(pickle.Pickler):
    identify: Callable[[Any], Any]

    def reducer_override(self, obj: Any) -> Any:
        # Unlike `persistent_id`, this is not called for every number and string.
        return (found_there, place) if (place := self.identify(obj)) else NotImplemented
