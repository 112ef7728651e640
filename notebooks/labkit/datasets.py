"""Two real data sets, read from the CSV files beside the notebook."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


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
    header, *rows = Path(name).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",")
    return Dataset(table[:, :-1].copy(), table[:, -1].astype(int), header.split(",")[:-1])
