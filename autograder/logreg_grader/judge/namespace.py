"""The names that test cells see, kept in step with the student's notebook."""

import builtins
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from logreg_grader.judge.job import Exchange
from logreg_grader.sandbox.in_place import CHANGEABLE
from logreg_grader.sandbox.lending import Unsendable
from logreg_grader.sandbox.plain import encode, snapshot
from logreg_grader.sandbox.session import Session
from logreg_grader.sandbox.stand_ins import found, put
from logreg_grader.sandbox.stops import Stopped


class Namespace(dict[str, Any]):
    def __init__(self, session: Session, test_names: Collection[str]) -> None:
        super().__init__(__name__="__main__")
        self._session, self._test_names = session, test_names
        self._exchange, self._is_open = Exchange(), False
        # Each name that can be given, as it was when both sides last agreed on it.
        self._agreed: dict[str, Any] = {}
        self._given: dict[str, list[Any]] = {}

    def __missing__(self, name: str) -> Any:
        """For a name that the source does not spell out, such as one from `import *`."""
        known = name in self._test_names or name in self._exchange.taken or hasattr(builtins, name)
        if self._is_open and not known:
            for value in self._look_up(name):
                return value
        raise KeyError(name)

    def open(self, exchange: Exchange, own: bool) -> None:
        self._exchange, self._given, self._is_open = exchange, {}, True
        for name in exchange.taken:
            self.pop(name, None)
        self._agreed = {name: snapshot(found(self, name)) for name in exchange.given}
        self.take(self._session.request("watch", exchange.taken, exchange.withheld, own).names)

    def take(self, changed: dict[str, list[Any]]) -> None:
        for name in self._exchange.taken.intersection(changed):
            put(self, name, changed[name])
            self._agreed[name] = snapshot(changed[name])

    def give(self) -> None:
        for name, agreed in self._agreed.items():
            if (now := snapshot(value := found(self, name))) != agreed:
                self._agreed[name], self._given[name] = now, value
                self._session.request("assign", name, value)

    def close(self) -> None:
        """Later cells get what the test has left, even after a restart."""
        with suppress(Unsendable, Stopped):
            if self._exchange.withheld:
                self._session.request("restore")
            self.give()
        for name, value in self._given.items():
            self._session.remember("assign", name, value)
        for name in self._exchange.taken:
            self.pop(name, None)
        self._exchange, self._agreed, self._is_open = Exchange(), {}, False

    def diverged(self, names: Collection[str]) -> list[str]:
        """Those of the judge's own data that the notebook holds with another value."""
        return [
            name
            for name in sorted((self.keys() & names).difference(self._test_names))
            if isinstance(self[name], CHANGEABLE)
            and encode(snapshot(self._look_up(name))) != encode(snapshot(found(self, name)))
        ]

    def _look_up(self, name: str) -> list[Any]:
        value = self._session.request("look_up", name).value
        return value if type(value) is list else []
