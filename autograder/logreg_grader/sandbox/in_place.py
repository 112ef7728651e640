"""Repeating here what a function did to its argument, or a test for that would pass wrongly."""

from collections import deque
from typing import Any

import numpy as np
import pandas as pd

CHANGEABLE = (np.ndarray, list, dict, set, deque, bytearray, pd.DataFrame, pd.Series)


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
