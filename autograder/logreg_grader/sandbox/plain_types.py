"""The types that count as data: how each is taken apart, and built again as the same type.

A builder is given parts that a student's process chose, so it must be safe on any.
"""

import datetime as dt
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

_LONGEST_RANGE = 10**7
_TYPES = (bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, object)
CONSTANTS = {
    **{kind.__name__: kind for kind in _TYPES},
    "...": Ellipsis,
    "NotImplemented": NotImplemented,
    "NA": pd.NA,
    "NaT": pd.NaT,
}


class Recipe(NamedTuple):
    kind: Any
    parts: Callable[[Any], Iterable[Any]]
    build: Callable[..., Any]

    @property
    def name(self) -> str:
        return f"{self.kind.__name__}()"


def _collection(kind: Any) -> Recipe:
    return Recipe(kind, iter, lambda *items: kind(items))


def _mapping(kind: Any) -> Recipe:
    return Recipe(kind, _flat, lambda *flat: kind(_paired(flat)))


def _flat(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def _paired(flat: tuple[Any, ...]) -> dict[Any, Any]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def _by_fields(kind: Any, *fields: str) -> Recipe:
    return Recipe(kind, lambda value: [getattr(value, field) for field in fields], kind)


def _by_text(kind: Any, parse: Callable[[str], Any]) -> Recipe:
    return Recipe(kind, lambda value: [str(value)], lambda text: parse(str(text)))


def _range(start: int, stop: int, step: int) -> range:
    if len(numbers := range(start, stop, step)) > _LONGEST_RANGE:
        raise ValueError("too long")
    return numbers


def _sparse(kind: Any) -> Recipe:
    def parts(matrix: Any) -> list[Any]:
        entries = matrix.tocoo()
        return [entries.data, tuple(entries.coords), entries.shape]

    return Recipe(kind, parts, lambda data, at, shape: kind(sparse.coo_array((data, at), shape)))


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _series(values: Any, index: Any = None, name: Any = None) -> Any:
    return pd.Series(values, index, values.dtype, name)


def _frame(index: Any, labels: Any, *columns: Any) -> Any:
    frame = pd.DataFrame(dict(enumerate(map(_series, columns))), pd.RangeIndex(len(index)))
    frame.index, frame.columns = index, labels
    return frame


_NAMED_TUPLE = Recipe(
    NamedTuple,
    lambda value: [type(value).__name__, value._fields, *value],
    lambda name, fields, *items: namedtuple(name, fields, rename=True, module="__main__")(*items),
)
# A class without a recipe of its own goes by that of its nearest base.
_RECIPES = [
    _NAMED_TUPLE,
    Recipe(int, lambda value: [int.__int__(value)], int),
    Recipe(float, lambda value: [float.__float__(value)], float),
    Recipe(str, lambda value: [str.__str__(value)], str),
    Recipe(bytearray, lambda value: [bytes(value)], bytearray),
    *map(_collection, [list, tuple, set, frozenset]),
    *map(_mapping, [dict, OrderedDict, Counter]),
    Recipe(deque, lambda value: [list(value), value.maxlen], deque),
    Recipe(
        defaultdict,
        lambda value: [value.default_factory, *_flat(value)],
        lambda factory, *flat: defaultdict(factory, _paired(flat)),
    ),
    Recipe(range, lambda value: [value.start, value.stop, value.step], _range),
    _by_fields(slice, "start", "stop", "step"),
    _by_fields(complex, "real", "imag"),
    _by_fields(Fraction, "numerator", "denominator"),
    _by_fields(dt.timedelta, "days", "seconds", "microseconds"),
    _by_text(Decimal, Decimal),
    *(_by_text(kind, kind.fromisoformat) for kind in (dt.date, dt.time, dt.datetime)),
    _by_text(Path, Path),
    _by_text(np.dtype, np.dtype),
    # Arrays of numbers, text and dates go as bytes, and never come this far.
    Recipe(
        np.ndarray,
        lambda array: [array.shape, *np.asarray(array).ravel().tolist()],
        lambda shape, *items: np.fromiter(items, object, len(items)).reshape(shape),
    ),
    Recipe(np.matrix, lambda matrix: [np.asarray(matrix)], lambda array: array.view(np.matrix)),
    Recipe(
        np.ma.MaskedArray,
        lambda array: [np.asarray(array), np.ma.getmaskarray(array)],
        np.ma.MaskedArray,
    ),
    *map(_sparse, [sparse.csr_matrix, sparse.csc_matrix, sparse.coo_matrix]),
    *map(_sparse, [sparse.csr_array, sparse.csc_array, sparse.coo_array]),
    _by_text(pd.Timestamp, pd.Timestamp),
    _by_text(pd.Timedelta, pd.Timedelta),
    _by_fields(pd.Interval, "left", "right", "closed"),
    Recipe(pd.Period, lambda period: [str(period), period.freqstr], pd.Period),
    Recipe(
        pd.api.extensions.ExtensionArray,
        lambda array: [np.asarray(array, object).tolist(), str(array.dtype)],
        pd.array,
    ),
    Recipe(
        pd.Categorical,
        lambda values: [values.codes, values.categories, values.ordered],
        pd.Categorical.from_codes,
    ),
    Recipe(
        pd.Index,
        lambda index: [_values(index), index.name],
        lambda values, name: pd.Index(values, values.dtype, name=name, tupleize_cols=False),
    ),
    Recipe(
        pd.RangeIndex,
        lambda index: [range(index.start, index.stop, index.step), index.name],
        pd.RangeIndex.from_range,
    ),
    Recipe(
        pd.MultiIndex,
        lambda index: [list(index.levels), list(index.codes), list(index.names)],
        lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    ),
    Recipe(pd.Series, lambda series: [_values(series), series.index, series.name], _series),
    Recipe(
        pd.DataFrame,
        lambda frame: [frame.index, frame.columns, *(_values(c) for _, c in frame.items())],
        _frame,
    ),
]
BY_NAME = {recipe.name: recipe for recipe in _RECIPES}
_BY_KIND = {recipe.kind: recipe for recipe in _RECIPES}


def recipe_for(kind: type) -> Recipe | None:
    if kind in _BY_KIND:
        return _BY_KIND[kind]
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return _NAMED_TUPLE
    return next((_BY_KIND[base] for base in kind.__mro__ if base in _BY_KIND), None)
