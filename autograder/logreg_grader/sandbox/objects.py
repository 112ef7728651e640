"""The worker's side of whatever is not data: its own objects, and those that a test lent it."""

import importlib
import io
import pickle
from collections.abc import Callable, Collection
from typing import Any

from logreg_grader.sandbox.lending import found_there
from logreg_grader.sandbox.plain import to_plain
from logreg_grader.sandbox.special_methods import LENT, MIRRORED


class Borrowed:
    """A test's function or object. Each use is a request to the judge."""

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        self._ask, self._number = ask, number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return self._ask(self._number, "__getattribute__", (name,), {})

    def __bool__(self) -> bool:
        return True

    def __deepcopy__(self, memo: Any) -> "Borrowed":
        return self


def _asking(method: str) -> Callable[..., Any]:
    return lambda self, /, *args, **kwargs: self._ask(self._number, method, args, kwargs)


for _method in LENT:
    setattr(Borrowed, _method, _asking(_method))


class Objects:
    def __init__(self, ask: Callable[..., Any], own_classes: Collection[str]) -> None:
        self._ask, self._own_classes = ask, own_classes
        self._kept: dict[int, Any] = {}
        self._described: dict[int, list[Any]] = {}
        self._borrowed: dict[int, Borrowed] = {}

    def to_plain(self, value: Any) -> Any:
        return to_plain(value, self._refer, self._own_classes)

    def unpickle(self, message: bytes) -> Any:
        unpickler = _Unpickler(io.BytesIO(message))
        unpickler.find = self._find
        return unpickler.load()

    def _find(self, where: str, key: Any) -> Any:
        if where == "module":
            return importlib.import_module(key)
        if where == "lent":
            return self._borrowed.setdefault(key, Borrowed(self._ask, key))
        return self._kept[key]

    def _refer(self, value: Any) -> list[Any]:
        if type(value) is Borrowed:
            return ["lent", value._number]
        if isinstance(value, type):
            return self._describe(value)
        if isinstance(value, BaseException):
            details = {k: v for k, v in vars(value).items() if not k.startswith("_")}
            parts = self.to_plain([str(value), value.args, details])
            return ["error", self._describe(type(value)), parts]
        self._kept[id(value)] = value
        return ["object", id(value), self._describe(type(value))]

    def _describe(self, kind: type) -> list[Any]:
        # A later cell may add a method to one of the notebook's classes.
        if id(kind) not in self._described or kind.__module__ == "__main__":
            self._kept[id(kind)] = kind
            methods = {name: m for base in kind.__mro__[-2::-1] for name, m in vars(base).items()}
            self._described[id(kind)] = [
                "class",
                id(kind),
                kind.__module__,
                kind.__qualname__,
                kind.__doc__ if kind.__module__ == "__main__" else None,
                [self._describe(base) for base in kind.__bases__ if base is not object],
                sorted(name for name in MIRRORED if methods.get(name) is not None),
            ]
        return self._described[id(kind)]


class _Unpickler(pickle.Unpickler):
    find: Callable[[str, Any], Any]

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.find if found is found_there else found
