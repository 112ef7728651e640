"""Telling the errors that the grader causes from those that the student's own machine would give."""

import errno
from typing import Literal, get_args

from IPython.core.error import UsageError

from logreg_grader.sandbox.stops import Disturbed
from logreg_grader.sandbox.threads import TooManyThreads

Obstacle = Literal["package", "magic", "forbidden", "file", "memory", "disk", "threads", "no_room"]
OBSTACLES = frozenset(get_args(Obstacle))

_BY_NUMBER: dict[int | None, Obstacle] = {
    # The system call filter: a socket, a process or a signal.
    errno.EPERM: "forbidden",
    errno.EACCES: "file",
    errno.ENOENT: "file",
    errno.EROFS: "file",
    errno.ENOMEM: "memory",
    errno.EFBIG: "disk",
    errno.EMFILE: "disk",
    errno.ENOSPC: "no_room",
    errno.EDQUOT: "no_room",
}


def obstacle_behind(error: BaseException | None) -> Obstacle | None:
    """Libraries wrap errors in their own, so the chain of causes is followed."""
    for _ in range(10):
        match error:
            case None:
                break
            case ImportError():
                return "package"
            case UsageError():
                return "magic"
            case MemoryError():
                return "memory"
            case TooManyThreads():
                return "threads"
            case OSError() if type(error).__module__ == "socket":
                return "forbidden"
            case OSError(errno=int(number)) if number in _BY_NUMBER:
                return _BY_NUMBER[number]
        error = error.__cause__ or error.__context__
    return None


def blame_machine(error: BaseException) -> None:
    """Raises if this error of the judge's own must not become a mark."""
    if obstacle_behind(error) == "no_room":
        raise Disturbed("no_room")
