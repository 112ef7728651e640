"""A student's function or model as a test sees it: every use is a request to the other process."""

import builtins
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from labkit.checking.attempt import Failure


class Remote:
    def __init__(self, request: Callable[..., Any], number: int, module: str, name: str) -> None:
        self._request, self._number, self._type = request, number, (module, name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Lets a test ask `isinstance(model, LogisticRegression)`."""
        module, name = self._type
        known = vars(sys.modules[module]).get(name) if module in sys.modules else None
        return known if module.startswith("sklearn.") and isinstance(known, type) else Remote

    @property
    def outside_names(self) -> Any:
        return self._request("outside_names", self).value or {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._apply(self, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for special attributes, such as the address of an array's memory.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._apply(getattr, self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._apply(operator.getitem, self, key)

    def __len__(self) -> int:
        return int(self._apply(len, self))

    def __iter__(self) -> Iterator[Any]:
        yield from self._apply(list, self)

    def __bool__(self) -> bool:
        return bool(self._apply(bool, self))

    def _apply(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        reply = self._request("call", function, args, kwargs)
        if reply.failure:
            raise as_exception(reply.failure)
        result, changed = reply.value
        for key, value in changed.items():
            _overwrite(kwargs[key] if isinstance(key, str) else args[key], value)
        return result


def number_of(value: Any) -> int | None:
    return value._number if type(value) is Remote else None


def as_exception(failure: Failure) -> Exception:
    """An exception of the same built-in kind, so that a test can expect it."""
    kind = getattr(builtins, failure.kind, None)
    base = kind if isinstance(kind, type) and issubclass(kind, Exception) else Exception
    if issubclass(base, UnicodeError | ExceptionGroup):
        base = ValueError
    error = base(failure.message)
    error.failure = failure  # type: ignore[attr-defined]
    return error


def _overwrite(argument: Any, value: Any) -> None:
    """Repeat here what the function did to its argument, or a check for that would pass wrongly."""
    if isinstance(argument, np.ndarray):
        if argument.shape != value.shape:
            argument.resize(value.shape, refcheck=False)
        argument[...] = value
    elif isinstance(argument, list):
        argument[:] = value
    else:
        argument.clear()
        argument.update(value)
