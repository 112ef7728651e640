"""Caps on one student's notebook."""

from dataclasses import dataclass

from logreg_grader.files import MB

MAX_THREADS = 64
MAX_FILES = 1000
MAX_REPLY_BYTES = 16 * MB


@dataclass(frozen=True)
class Limits:
    # Processor time and sleep, for one cell, or for one test with all its calls.
    seconds: float = 15
    memory_mb: int = 1024
    disk_mb: int = 64
    # For one cell. More is cut off.
    output_kb: int = 20

    @property
    def notebook_seconds(self) -> float:
        return 30 * self.seconds

    @property
    def resident_bytes(self) -> int:
        """With room for the libraries' code, which is read in as it is used."""
        return (self.memory_mb + 128) * MB
