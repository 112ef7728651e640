"""Putting messages into words. Each table is a file here, but for `check`, which is labkit's."""

import tomllib
from functools import cache
from importlib.resources import files

from logreg_grader.model import Message


def words(*messages: Message) -> str:
    """Plain text, with code between backticks."""
    return " ".join(_template(message.id).format(*message.arguments) for message in messages)


def _template(message_id: str) -> str:
    table, _, key = message_id.partition(".")
    return _table(table)[key]


@cache
def _table(name: str) -> dict[str, str]:
    path = files("labkit") / "wording.toml" if name == "check" else files(__name__) / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
