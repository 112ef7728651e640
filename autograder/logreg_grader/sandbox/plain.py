"""Values as plain JSON data: the only form in which anything leaves a student's process."""

import base64
import json
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from logreg_grader.sandbox.plain_types import BY_NAME, CONSTANTS, recipe_for

_ARRAY_KINDS = "biufcUSMm"
_SCALARS = {type(None), bool, float, str}
_CONSTANT_NAMES = {id(value): name for name, value in CONSTANTS.items()}


def to_plain(value: Any, refer: Callable[[Any], Any], kept: Collection[str] = ()) -> Any:
    """Whatever is not data stays where it is, and goes by what `refer` gives for it.

    So do instances of the classes named in `kept`, even if they are a kind of list or number.
    """
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        # JSON's digits have a limit.
        return value if value.bit_length() < 4096 else ["int", hex(value)]
    if kind is bytes:
        return ["bytes", value]
    if id(value) in _CONSTANT_NAMES:
        return ["constant", _CONSTANT_NAMES[id(value)]]
    if kind.__name__ in kept:
        return ["kept", refer(value)]
    if (kind is np.ndarray or issubclass(kind, np.generic)) and value.dtype.kind in _ARRAY_KINDS:
        array = np.asarray(value)
        shape = list(array.shape) if kind is np.ndarray else None
        return ["array", array.dtype.str, shape, array.tobytes()]
    if recipe := recipe_for(kind):
        parts = recipe.parts(value)
        return [recipe.name] + [
            p if type(p) in _SCALARS else to_plain(p, refer, kept) for p in parts
        ]
    return ["kept", refer(value)]


def encode(message: Any) -> bytes:
    return json.dumps(message, default=lambda raw: base64.b64encode(raw).decode()).encode()


def from_plain(data: Any, resolve: Callable[[Any], Any]) -> Any:
    """`data` is not trusted: anything malformed raises."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["bytes", str(content)]:
            return base64.b64decode(content)
        case ["constant", str(name)]:
            return CONSTANTS[name]
        case ["kept", reference]:
            return resolve(reference)
        case ["array", str(dtype), list() | None as shape, str(content)] if (
            np.dtype(dtype).kind in _ARRAY_KINDS
        ):
            array = np.frombuffer(base64.b64decode(content), dtype)
            return array[0] if shape is None else array.reshape(shape).copy()
        case [str(name), *parts] if name in BY_NAME:
            return BY_NAME[name].build(*(from_plain(part, resolve) for part in parts))
    raise ValueError("not plain data")


def snapshot(value: Any) -> Any:
    """Equal to a later snapshot if the value has not changed in between."""
    try:
        return to_plain(value, id)
    except RecursionError:
        return id(value)
