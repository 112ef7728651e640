"""What a check says: a key of `wording.toml` and its arguments, until it is shown."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Sentence:
    key: str
    arguments: tuple[str | int, ...] = ()

    @property
    def name(self) -> str:
        """The instructor's slips and rules share a key, and bring their own names."""
        return str(self.arguments[0]) if self.key in ("slip", "rule") else self.key

    def __str__(self) -> str:
        return _wording()[self.key].format(*self.arguments).rstrip()


def say(key: str, *arguments: str | int) -> Sentence:
    return Sentence(key, arguments)


def listed(items: Iterable[object], form: str = "`{}`") -> str:
    """As in "`a`, `b` and `c`"."""
    *first, last = map(form.format, items)
    return f"{', '.join(first)} and {last}" if first else last


@cache
def _wording() -> dict[str, str]:
    return tomllib.loads((files("labkit") / "wording.toml").read_text(encoding="utf-8"))
