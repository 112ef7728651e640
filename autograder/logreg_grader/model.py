"""The few plain types that the stations pass to each other."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "failed", "unanswered", "error", "timeout", "manual"]


@dataclass(frozen=True)
class Message:
    """Something to tell a person. It is stored and counted like this, and worded when it is shown.

    The id is `TABLE.KEY`, for an entry of `wording/TABLE.toml`.
    """

    id: str
    arguments: tuple[str | int | float, ...] = ()


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    platform: str = ""
    platform_id: str = ""


@dataclass(frozen=True)
class Mark:
    """The result of one test cell."""

    status: Status
    points: float = 0
    # What went wrong, for the student. The diagnosis, if there is one, comes last in it.
    hint: tuple[Message, ...] = ()
    # The slip that was recognised, by which the class report counts.
    diagnosis: Message | None = None
