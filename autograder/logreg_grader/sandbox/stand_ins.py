"""Which value later exercises get for each name: the student's that passed, or the reference's."""

from collections.abc import Callable, Collection
from typing import Any


def found(names: dict[str, Any], name: str) -> list[Any]:
    """The name's value in a list, which is empty if it has none."""
    return [names[name]] if name in names else []


def put(names: dict[str, Any], name: str, value: list[Any]) -> None:
    if value:
        names[name] = value[0]
    else:
        names.pop(name, None)


class StandIns:
    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        # The function that counts for each settled name, and the student's own that it displaced.
        self._settled: dict[str, Any] = {}
        self.displaced: dict[str, Any] = {}
        # What the student had before each stand-in, and the stand-ins that a test must not see.
        self._before: dict[str, list[Any]] = {}
        self._withdrawn: dict[str, list[Any]] = {}

    def settle(self, names: Collection[str]) -> None:
        self._settled |= {n: self._names[n] for n in names if callable(self._names.get(n))}
        self.use_settled()

    def stand_in(
        self, names: Collection[str], run: Callable[[dict[str, Any]], None], keep_own: bool
    ) -> None:
        """`run` runs the reference in the namespace that it is given."""
        ours = {**self._names, **self._settled, "__name__": "stand_in"}
        run(ours)
        for name in ours.keys() & names:
            if self._names.get(name, self) is not ours[name]:
                self._before[name] = found(self._names, name)
            if callable(ours[name]):
                self._settled[name] = ours[name]
            if not (keep_own and callable(ours[name])):
                self._names[name] = ours[name]
        self.use_settled()

    def reopen(self, names: Collection[str]) -> None:
        """An exercise is about to define these again. A stand-in must not be tested in its place."""
        self.use_settled()
        for name in names:
            # A variable stays, since the answer may be made from it.
            if name in self._before and name in self._settled:
                put(self._names, name, self._before[name])
            for kept in (self._before, self._settled, self.displaced):
                kept.pop(name, None)

    def withdraw(self, names: Collection[str]) -> None:
        for name in self._before.keys() & names:
            self._withdrawn[name] = found(self._names, name)
            put(self._names, name, self._before[name])

    def restore(self) -> None:
        while self._withdrawn:
            put(self._names, *self._withdrawn.popitem())

    def use_settled(self) -> None:
        for name, function in self._settled.items():
            if self._names.get(name, function) is not function:
                self.displaced[name] = self._names[name]
            self._names[name] = function

    def use_own(self) -> None:
        self._names.update(self.displaced)
