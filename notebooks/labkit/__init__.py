"""The course's helper: data, pictures, self-checks and hints. It holds no solutions."""

from labkit import datasets, plots
from labkit.checking.calls import check, check_hidden, hint, progress, ready
from labkit.checking.exercise import Case

__all__ = ["Case", "check", "check_hidden", "datasets", "hint", "plots", "progress", "ready"]
