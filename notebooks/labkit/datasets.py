"""The course's two real data sets, read from CSV files."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_PACKAGE = Path(__file__).resolve().parent
# Inside the package once installed or fetched with nbgrader; beside notebooks/ otherwise.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"


class Dataset(NamedTuple):
    X: Array
    y: Array
    feature_names: list[str]


def breast_cancer() -> Dataset:
    """569 tumours with 30 measurements each. Label 0 is malignant, label 1 is benign."""
    return _read("breast_cancer.csv")


def iris() -> Dataset:
    """150 flowers with 4 measurements each. Labels: 0 setosa, 1 versicolor, 2 virginica."""
    return _read("iris.csv")


def _read(name: str) -> Dataset:
    header, *rows = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",")
    return Dataset(table[:, :-1].copy(), table[:, -1].astype(int), header.split(",")[:-1])
