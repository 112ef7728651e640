"""Doing once, in the fork server, what the libraries would otherwise do in every process."""

import importlib
import inspect
import io
import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

import numpy as np

from logreg_grader.sandbox import confine
from logreg_grader.sandbox.worker import Worker

_MODULES = ["labkit.plots", "matplotlib.pyplot", "sklearn.datasets", "sklearn.feature_selection"]


def warm_up(worker: Worker) -> None:
    _remember_signatures()
    for module in _MODULES:
        importlib.import_module(module)
    _remember_that_arrays_are_no_tables()
    _fit_small_models()
    worker.run("pass")
    confine.system_call_filter()


def _remember_signatures() -> None:
    """scikit-learn reads its own functions' signatures anew for each fit, clone and metric."""
    read = inspect.signature
    remembered = cache(read)

    @wraps(read)
    def signature(subject: Any, **options: Any) -> inspect.Signature:
        is_function = type(subject) is FunctionType
        if is_function and str(subject.__module__).startswith("sklearn.") and not options:
            return remembered(subject)
        return read(subject, **options)

    inspect.signature = signature  # type: ignore[assignment]


def _remember_that_arrays_are_no_tables() -> None:
    """scikit-learn 1.9 asks narwhals this of every array, which is a tenth of a small fit."""

    def remembering(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
        for_arrays = test(np.zeros(1))
        return wraps(test)(lambda value: for_arrays if type(value) is np.ndarray else test(value))

    if tests := sys.modules.get("narwhals.stable.v2.dependencies"):
        for name in ("is_into_dataframe", "is_into_series"):
            setattr(tests, name, remembering(getattr(tests, name)))


def _fit_small_models() -> None:
    import pandas as pd
    from sklearn import compose, dummy, impute, metrics, model_selection, preprocessing
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline

    X, y = [[float(row)] for row in range(12)], [0, 1, 2] * 4
    for model in (OneVsRestClassifier(LogisticRegression()), dummy.DummyClassifier()):
        steps = make_pipeline(preprocessing.StandardScaler(), model)
        model_selection.cross_val_score(steps, X, y, cv=2, scoring="neg_log_loss")
    model_selection.train_test_split(X, y, stratify=y)
    metrics.confusion_matrix(y, y)
    columns = compose.make_column_transformer(
        (impute.SimpleImputer(), ["size"]), (preprocessing.OneHotEncoder(), ["kind"])
    )
    columns.fit_transform(pd.read_csv(io.StringIO("size,kind\n1,a\n,b")))
