"""A student's object as a test sees it: every use is a request to the other process.

Each class over there has a mirror here, with its name, bases and special methods. So `type`,
`isinstance`, `except` and the operators work as they would in one process.
"""

import builtins
import copy
import operator
import sys
from collections.abc import Callable, Collection
from functools import cache
from types import GeneratorType
from typing import Any, Protocol, cast

from labkit.checking.attempt import Failure
from logreg_grader.sandbox.plain import from_plain
from logreg_grader.sandbox.special_methods import MIRRORED, OPERATORS

# Libraries make new instances of `x.__class__`, so it may name only classes that do no harm.
_HARMLESS = ("sklearn.", "matplotlib.figure.", "matplotlib.axes.", "matplotlib.lines.")
_HARMLESS_BUILTINS = {
    k.__name__: k for k in (GeneratorType, list, tuple, set, dict, str, int, float)
}


class Caller(Protocol):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any: ...
    def outside_names(self, function: Any) -> dict[str, str]: ...

    def may_keep_state(self, function: Any) -> bool: ...
    def refuse_operator(self, class_name: str) -> None: ...


class Mirrors:
    """The objects of one process. They are of no use once it has ended."""

    def __init__(self, caller: Caller, own_classes: Collection[str], lent: dict[int, Any]) -> None:
        self.caller, self.own_classes, self._lent = caller, own_classes, lent
        self._by_number: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}

    def number_of(self, value: Any) -> int | None:
        number = self._numbers.get(id(value))
        if number is None and is_remote(value):
            raise ReferenceError("the process that held this object has ended")
        return number

    def resolve(self, reference: Any) -> Any:
        """`reference` is not trusted: anything malformed raises."""
        match reference:
            case ["lent", int(number)]:
                return self._lent[number]
            case ["class", _, str(module), str(name), *_] if _builtin_error(module, name):
                return vars(builtins)[name]
            case ["class", int(number), str(module), str(name), doc, list(bases), list(methods)]:
                kind = self._once(number, lambda: self._mirror(module, name, doc, bases))
                if type(kind) is RemoteClass:
                    for method in MIRRORED.intersection(methods).difference(vars(kind)):
                        type.__setattr__(kind, method, _forwarding(method))
                return kind
            case ["object", int(number), kind] if type(mirror := self.resolve(kind)) is RemoteClass:
                return self._once(number, lambda: Remote.__new__(cast(type[Remote], mirror)))
            case ["error", kind, parts]:
                return _error(self.resolve(kind), *from_plain(parts, self.resolve))
        raise ValueError("not a reference")

    def _once(self, number: int, make: Callable[[], Any]) -> Any:
        if number not in self._by_number:
            made = self._by_number[number] = make()
            self._numbers[id(made)] = number
        return self._by_number[number]

    def _mirror(self, module: str, name: str, doc: Any, described: list[Any]) -> type:
        bases = list(map(self.resolve, described))
        body = {"__module__": module, "__qualname__": name, "__doc__": doc}
        short_name, real = name.rpartition(".")[2], _loaded_class(module, name)
        if errors := tuple(base for base in bases if issubclass(base, BaseException)):
            # A student's code must not pass for the checker's verdict.
            if real and issubclass(real, Exception) and not module.startswith("labkit"):
                errors = (real,)
            return type(short_name, errors, {**body, "__str__": lambda error: error._text})
        if module == "builtins":
            real = _HARMLESS_BUILTINS.get(name)
        elif not f"{module}.".startswith(_HARMLESS):
            real = None
        body |= {"_mirrors": self, "_real": real}
        return RemoteClass(short_name, tuple(bases) or (Remote,), body)


class RemoteClass(type):
    _mirrors: Mirrors
    _real: type | None

    def __init__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> None:
        if "_mirrors" not in body:
            raise TypeError("In grading, a test cannot extend one of the notebook's classes.")

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._mirrors.caller.call(cls, *args, **kwargs)

    def __getattr__(cls, name: str) -> Any:
        if _is_probe(name):
            raise AttributeError(name)
        return cls._mirrors.caller.call(getattr, cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        cls._mirrors.caller.call(setattr, cls, name, value)

    def __delattr__(cls, name: str) -> None:
        cls._mirrors.caller.call(delattr, cls, name)

    def __eq__(cls, other: object) -> bool:
        return other is cls or (other is not None and other is cls._real)

    __hash__ = type.__hash__


class Remote:
    def __getattribute__(self, name: str) -> Any:
        kind: Any = type(self)
        if name == "__class__":
            return next(filter(None, (vars(base).get("_real") for base in kind.__mro__)), kind)
        if name == "outside_names":
            return caller_of(self).outside_names(self)
        if name == "may_keep_state":
            return caller_of(self).may_keep_state(self)
        if name in MIRRORED or name == "__deepcopy__" or _is_probe(name):
            return object.__getattribute__(self, name)
        return caller_of(self).call(getattr, self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        caller_of(self).call(setattr, self, name, value)

    def __delattr__(self, name: str) -> None:
        caller_of(self).call(delattr, self, name)

    def __dir__(self) -> Any:
        return caller_of(self).call(dir, self)

    def __repr__(self) -> Any:
        return caller_of(self).call(repr, self)

    def __str__(self) -> Any:
        return caller_of(self).call(str, self)

    def __copy__(self) -> Any:
        return caller_of(self).call(copy.copy, self)

    def __deepcopy__(self, memo: Any) -> Any:
        return caller_of(self).call(copy.deepcopy, self)


def _is_probe(name: str) -> bool:
    """Libraries look for such attributes as the address of an array's memory, and trust them."""
    return name.startswith("__") and "array" in name


def is_remote(value: Any) -> bool:
    return issubclass(type(value), Remote | RemoteClass)


def caller_of(remote: Any) -> Caller:
    kind = remote if type(remote) is RemoteClass else type(remote)
    caller: Caller = kind._mirrors.caller
    return caller


@cache
def _forwarding(method: str) -> Callable[..., Any]:
    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        kind = type(self)
        if method == "__call__":
            return caller_of(self).call(self, *args, **kwargs)
        # Or an object could pass any test by saying that it equals what was expected.
        if (
            method in OPERATORS
            and not is_remote(args[0])
            and kind.__name__ not in kind._mirrors.own_classes
        ):
            caller_of(self).refuse_operator(kind.__name__)
            return args[0] in iter(self) if method == "__contains__" else NotImplemented
        return caller_of(self).call(operator.methodcaller(method, *args, **kwargs), self)

    return forward


def _loaded_class(module: str, name: str) -> type | None:
    """The library's own class, if that module is where it was defined."""
    if module == "__main__" or module not in sys.modules:
        return None
    known = vars(sys.modules[module]).get(name)
    return known if isinstance(known, type) and known.__module__ == module else None


def _builtin_error(module: str, name: str) -> bool:
    known = vars(builtins).get(name)
    return module == "builtins" and isinstance(known, type) and issubclass(known, BaseException)


def _error(kind: Any, text: str, args: tuple[Any, ...], details: dict[str, Any]) -> BaseException:
    if not issubclass(kind, BaseException):
        raise ValueError("not an exception")
    error: BaseException
    try:
        # Only a built-in exception's own constructor is run.
        error = kind(*args) if kind in vars(builtins).values() else kind.__new__(kind, *args)
    except TypeError:
        error = Exception(text)
    vars(error).update({k: v for k, v in details.items() if not k.startswith("_")}, _text=text)
    # However it comes to be raised, its name is not what the student is told.
    vars(error)["failure"] = Failure("Exception", "")
    return error
