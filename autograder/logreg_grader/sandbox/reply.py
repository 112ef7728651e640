"""What a student's process says, read without trusting any of it."""

from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Any

from labkit.checking.attempt import Failure
from logreg_grader.model import Message
from logreg_grader.sandbox.obstacles import OBSTACLES
from logreg_grader.sandbox.plain import from_plain
from logreg_grader.sandbox.shell import NOTES
from logreg_grader.sandbox.vocabulary import Vocabulary

_NOTES = {**NOTES, "output": Message("judge.output_cut")}


@dataclass(frozen=True)
class Reply:
    value: Any
    # The exception as a test may catch it, and as the student may be told of it.
    error: BaseException | None
    failure: Failure | None
    output: str
    complaints: str
    warnings: list[Warning]
    # The watched names that have changed, each with a list of its value or an empty one.
    names: dict[str, list[Any]]
    notes: set[Message]
    # What the grader refused or lacked. A package comes with its name.
    obstacles: dict[str, str]


def read_reply(
    message: dict[str, Any], resolve: Callable[[Any], Any], vocabulary: Vocabulary
) -> Reply:
    """Anything malformed raises."""
    value, error, warned, names = (
        from_plain(message.get(key), resolve) for key in ("value", "error", "warnings", "names")
    )
    if type(names) not in (dict, NoneType) or type(warned) not in (list, NoneType):
        raise TypeError("not plain data")
    failure = None
    if "failure" in message:
        kind, text, number, line = message["failure"]
        failure = vocabulary.failure(str(kind), str(text), int(number), str(line))
        if not issubclass(type(error), BaseException):
            error = Exception(failure.message)
        error.failure = failure
    obstacles = {
        obstacle: vocabulary.name(str(name).partition(".")[0]) if obstacle == "package" else ""
        for obstacle, name in message["obstacles"].items()
        if obstacle in OBSTACLES
    }
    if "input" in message["notes"]:
        obstacles["input"] = ""
    return Reply(
        value,
        error if failure else None,
        failure,
        str(message["output"]),
        str(message["complaints"]),
        [warning for warning in warned or [] if issubclass(type(warning), Warning)],
        {name: found[:1] for name, found in (names or {}).items() if type(found) is list},
        {_NOTES[note] for note in message["notes"] if note in _NOTES},
        obstacles,
    )
