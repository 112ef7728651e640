"""The solutions reproduce figures that were computed, or published, independently of them."""

import re

from numpy.testing import assert_array_equal
from sklearn.preprocessing import StandardScaler

from classroom import SECOND
from devtools.references import notebook_with
from labkit import datasets


def test_train_test_split():
    n = notebook_with("threshold")
    X_train, X_test, y_train, y_test = n["split"](n["X"], n["y"])
    assert (X_train.shape, X_test.shape) == ((398, 30), (171, 30))
    assert n["test_accuracy"](X_train, y_train, X_test, y_test) == 164 / 171
    predicted = n["fit_model"](X_train, y_train).predict(X_test)
    assert_array_equal(n["confusion"](y_test, predicted), [[59, 5], [2, 105]])


def test_the_weights_that_notebook_2_quotes_come_from_gradient_descent():
    source = next(slot.source for slot in SECOND.slots if slot.cell_id == "nb2-same-plot")
    quoted = re.findall(r"-?\d\.\d{4}", re.search(r"^ours = .*", source, re.MULTILINE)[0])
    X, y, _ = datasets.breast_cancer()
    w, b, _ = notebook_with("fit_2d")["fit_2d"](StandardScaler().fit_transform(X[:, :2]), y, 10_000)
    assert quoted == [f"{value:.4f}" for value in (*w, b)]
