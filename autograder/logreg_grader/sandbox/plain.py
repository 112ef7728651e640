"""Values as plain JSON data: the only form in which anything leaves a student's process."""

import base64
import numbers
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

_ARRAY_KINDS = "biufcU"
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set}


def to_plain(value: Any, keep: Callable[[Any], int]) -> Any:
    """Whatever is not data stays where it is, and goes by the number that `keep` gives it."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in _ARRAY_KINDS:
        array = np.asarray(value)
        shape = list(array.shape) if isinstance(value, np.ndarray) else None
        return ["array", array.dtype.str, shape, base64.b64encode(array.tobytes()).decode()]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, np.ndarray):
        return to_plain(value.tolist(), keep)
    if isinstance(value, range | deque):
        return to_plain(list(value), keep)
    if isinstance(value, dict):
        return ["dict", to_plain(list(value.items()), keep)]
    for tag, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            items: Any = value
            return [tag, *(to_plain(item, keep) for item in items)]
    return ["object", keep(value), type(value).__module__, type(value).__name__]


def from_plain(data: Any, refer: Callable[[int, str, str], Any]) -> Any:
    """`data` is not trusted: anything malformed raises."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["array", str(dtype), list() | None as shape, str(content)] if (
            dtype[1] in _ARRAY_KINDS
        ):
            array = np.frombuffer(base64.b64decode(content), dtype)
            return array[0] if shape is None else array.reshape(shape).copy()
        case ["dict", items]:
            return dict(from_plain(items, refer))
        case ["object", int(number), str(module), str(name)]:
            return refer(number, module, name)
        case [str(tag), *items] if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](from_plain(item, refer) for item in items)
    raise ValueError("not plain data")
