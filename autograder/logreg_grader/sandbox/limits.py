"""Caps on one student's notebook."""

from dataclasses import dataclass

from logreg_grader.files import MB

MAX_THREADS = 64
MAX_FILES = 1000
MAX_REPLY_BYTES = 16 * MB


@dataclass(frozen=True)
class Limits:
    # For one cell, or for one test with all its calls.
    seconds: float = 15
    memory_mb: int = 1024
    disk_mb: int = 64
    # For one cell. More is cut off.
    output_kb: int = 20

    @property
    def notebook_seconds(self) -> float:
        return 30 * self.seconds
