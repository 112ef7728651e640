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
    """`alias` is not trusted. NumPy keeps a view within its buffer, and no pointer is in that."""
    match alias:
        case [key]:
            return arguments[key]
        case [key, shape, int(offset), strides] if offset >= 0:
            array = arguments[key]
            if array.size and array.flags.c_contiguous and not array.dtype.hasobject:
                return np.ndarray(shape, array.dtype, array, offset, strides)
    return result


def overwrite(argument: Any, value: Any) -> None:
    match argument:
        case np.ndarray():
            if argument.shape != value.shape:
                argument.resize(value.shape, refcheck=False)
            argument[...] = value
        case pd.DataFrame() | pd.Series():
            type(argument).__init__(argument, value)
        case dict() | set():
            argument.clear()
            argument.update(value)
        case list() | deque() | bytearray():
            argument.clear()
            argument.extend(value)
