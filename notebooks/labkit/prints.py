"""Keeping the first lines that code prints, so that a print in a loop does not flood the page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

MOST_LINES, MOST_CHARACTERS = 10, 1000


class FirstLines(io.TextIOBase):
    def __init__(self) -> None:
        self._start, self._lines = "", 0

    def write(self, text: str) -> int:
        self._start += text[: MOST_CHARACTERS + 1 - len(self._start)]
        self._lines += text.count("\n")
        return len(text)

    def text(self) -> str:
        lines = self._start[:MOST_CHARACTERS].splitlines()[:MOST_LINES]
        if self._lines > len(lines):
            lines.append(f"... and {self._lines - len(lines):,} more lines")
        elif len(self._start) > MOST_CHARACTERS:
            lines[-1] += " ..."
        return "\n".join(lines)


@contextmanager
def few_prints() -> Iterator[None]:
    """Show only the first lines that this block prints, and how many more there were."""
    printed = FirstLines()
    try:
        with redirect_stdout(printed):
            yield
    finally:
        if text := printed.text():
            print(text)
