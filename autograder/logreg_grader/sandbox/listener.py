"""Catching what a student's code prints and warns of, up to a cap."""

import io
import warnings
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Any, Self

_MOST_WARNINGS = 10


class CappedOutput(io.StringIO):
    def __init__(self, room: int) -> None:
        super().__init__()
        self.room = room

    def write(self, text: str) -> int:
        if self.room > 0:
            super().write(text[: self.room])
        self.room -= len(text)
        return len(text)

    def close(self) -> None:
        """What was printed is still to be read."""


class Listener(ExitStack):
    def __init__(self, room: int, apart: bool) -> None:
        """Unless they are kept `apart`, complaints go with the output, and warnings are dropped."""
        super().__init__()
        self._apart = apart
        self.output, self.complaints = CappedOutput(room), CappedOutput(room)
        self.warnings: list[Warning] = []

    def __enter__(self) -> Self:
        self.enter_context(redirect_stdout(self.output))
        self.enter_context(redirect_stderr(self.complaints if self._apart else self.output))
        self.enter_context(warnings.catch_warnings(action="default" if self._apart else "ignore"))
        warnings.showwarning = self._keep  # type: ignore[assignment]
        return self

    @property
    def was_cut(self) -> bool:
        return self.output.room < 0

    def _keep(self, warning: Warning, *_: Any, **__: Any) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(warning)
