"""The course's helper: data, pictures, self-checks and hints. It holds no solutions."""

from importlib import import_module
from typing import Any

# Each is imported on first use, so that a check does not wait for matplotlib.
_HOMES = {
    "Case": "checking.exercise",
    "Exercise": "checking.exercise",
    "Level": "checking.exercise",
    "Rule": "checking.exercise",
    "check": "checking.calls",
    "check_hidden": "checking.calls",
    "few_prints": "prints",
    "hint": "checking.calls",
    "load": "checking.calls",
    "progress": "checking.calls",
    "ready": "checking.calls",
}
__all__ = ["datasets", "plots", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"labkit has no {name!r}")
    return getattr(import_module(f"labkit.{_HOMES[name]}"), name)
