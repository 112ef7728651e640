"""The two ways in which a student's process ends early: by its own doing, or by the machine's.

Neither is an Exception, so that no test catches one by accident.
"""

from typing import Literal

Cause = Literal["time", "memory", "disk", "threads", "exit", "unreadable"]


class Stopped(BaseException):
    """The student's code is why. It costs the exercise that was running."""

    def __init__(self, cause: Cause) -> None:
        self.cause: Cause = cause


class Disturbed(BaseException):
    """The machine is why. No mark may come of this try."""

    def __init__(self, cause: Literal["killed", "suspended", "no_room", "no_start"]) -> None:
        self.cause = cause
