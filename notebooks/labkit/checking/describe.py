"""Values in words, and as short text."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.checking.sentence import say

_MOST_LABELS = 18


def describe(value: Any, with_range: bool = False) -> str:
    """What kind of thing it is, to follow "is"."""
    name = type(value).__name__
    if isinstance(value, np.ndarray) and value.ndim:
        if with_range and value.size and value.dtype.kind in "iuf":
            return str(say("array-between", _number(value.min()), _number(value.max())))
        return str(say("array", str(value.shape)))
    if value is None or isinstance(value, bool | np.bool_ | str):
        return f"`{reprlib.repr(value if not isinstance(value, np.generic) else value.item())}`"
    if isinstance(value, float | np.floating):
        return str(say("decimal", _number(value)))
    if isinstance(value, int | np.integer):
        return str(say("integer", str(value)))
    if isinstance(value, list | tuple | dict):
        return str(say("collection", name, len(value)))
    if isinstance(value, type):
        return str(say("class", value.__name__))
    if callable(value):
        return str(say("function"))
    if hasattr(value, "to_dict"):
        return str(say("table", name, str(value.shape)))
    return str(say("object", name))


def kind_of(value: Any) -> str:
    """Coarser than `describe`: inputs of one kind get the same words."""
    if not isinstance(value, np.ndarray):
        return str(
            say("one-number")
            if isinstance(value, int | float)
            else say("object", type(value).__name__)
        )
    axes = str(say("flat-array") if value.ndim == 1 else say("array-with-axes", value.ndim))
    return str(say("of-integers", axes)) if value.dtype.kind == "i" else axes


def as_text(value: Any) -> str:
    if hasattr(value, "columns"):
        return f"columns {', '.join(map(str, value.columns))}   shape {value.shape}"
    if not isinstance(value, np.ndarray):
        return " ".join(repr(value).split())[:200]
    text = np.array2string(
        value,
        separator=", ",
        threshold=18,
        edgeitems=2 if value.ndim > 1 else 4,
        max_line_width=200,
        formatter={"float_kind": lambda number: f"{number:.6g}"},
    )
    text = " ".join(text.split())
    return f"{text}   shape {value.shape}" if value.ndim else text


def with_labels(rows: Sequence[tuple[str, Any]]) -> str:
    """As in "a: 2, b: 'yes'"."""
    shown = [
        f"{label}: {value!r}" if isinstance(value, str) else f"{label}: {value:.6g}"
        for label, value in rows[:_MOST_LABELS]
    ]
    if len(rows) > _MOST_LABELS:
        shown.append(f"... ({len(rows)} in all)")
    return ", ".join(shown) or "{}"


def _number(value: Any) -> str:
    return f"{value:.4g}"
