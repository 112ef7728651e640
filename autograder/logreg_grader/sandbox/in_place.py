"""Repeating here what a function did with its arguments, or a test for that would pass wrongly."""

from collections import deque
from typing import Any

import numpy as np
import pandas as pd

CHANGEABLE = (np.ndarray, list, dict, set, deque, bytearray, pd.DataFrame, pd.Series)


def alias_of(result: Any, arguments: dict[Any, Any]) -> list[Any]:
    """Which argument the result is, or is a view of and how. Empty if it is neither."""
    for key, argument in arguments.items():
        if result is argument:
            return [key]
        if _is_view(result, argument):
            offset = result.ctypes.data - argument.ctypes.data
            return [key, result.shape, offset, result.strides]
    return []


def _is_view(result: Any, argument: Any) -> bool:
    return (
        type(result) is type(argument) is np.ndarray
        and result.dtype == argument.dtype != object
        and argument.flags.c_contiguous
        and np.may_share_memory(result, argument)
    )


def aliased(result: Any, alias: list[Any], arguments: dict[Any, Any]) -> Any:
    """`alias` is not trusted, so a view must lie within its array, and that must hold no pointer."""
    match alias:
        case [key]:
            return arguments[key]
        case [key, shape, offset, strides]:
            array = arguments[key]
            spans = [(int(n) - 1) * int(step) for n, step in zip(shape, strides, strict=True)]
            first = offset + sum(span for span in spans if span < 0)
            last = offset + sum(span for span in spans if span > 0)
            is_inside = first >= 0 and last + array.itemsize <= array.nbytes
            if is_inside and array.flags.c_contiguous and not array.dtype.hasobject:
                return np.ndarray(shape, array.dtype, array, offset, strides)
    return result


def overwrite(argument: Any, value: Any) -> None:
    match argument:
        case np.ndarray():
            # This refuses another size, which would free memory that a view may still use.
            shape = argument.reshape(value.shape).shape
            if shape != argument.shape:
                argument.resize(shape, refcheck=False)
            argument[...] = value
        case pd.DataFrame() | pd.Series():
            type(argument).__init__(argument, value)
        case dict() | set():
            argument.clear()
            argument.update(value)
        case list() | deque() | bytearray():
            argument.clear()
            argument.extend(value)
