"""The solutions reproduce figures that were computed, or published, independently of them."""

import re

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import StandardScaler

from classroom import SECOND
from devtools.references import notebook_with
from labkit import datasets


def test_gradient_descent():
    n = notebook_with("stable_cost")
    X, y, ones = n["X_train"], n["y_train"], np.ones(2)
    assert_allclose(n["compute_cost"](X, y, ones, 1), 1.4500904799, atol=1e-10)
    assert_allclose(
        np.append(*n["compute_gradient"](X, y, ones, 1)),
        [0.38531637, 0.46543565, 0.46748624],
        atol=1e-8,
    )
    w, b, history = n["fit_2d"](X, y, 10_000)
    assert_allclose([*w, b], [4.3876931, 5.0309620, -13.2416620], atol=1e-7)
    assert_allclose(
        np.take(history, [0, 1000, -1]), [0.68135658, 0.12340171, 0.01429715], atol=1e-8
    )
    assert n["accuracy"](y, n["predict"](X, w, b)) == 1
    (w,), b, _ = n["fit_1d"](n["x_train"], y, 10_000)
    assert_allclose([w, b, -b / w], [2.7163798, -13.3686527, 4.921496], atol=1e-6)
    assert_allclose(n["stable_cost"](X, y, 10 * ones, 0), 55 / 6, atol=1e-6)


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


def test_multinomial():
    n = notebook_with("choose_c")
    split = X_train, y_train, X_test, y_test = [
        n[k] for k in ("X_train", "y_train", "X_test", "y_test")
    ]
    assert (X_train.shape, X_test.shape) == ((105, 2), (45, 2))
    assert [*np.bincount(y_train), *np.bincount(y_test)] == [35] * 3 + [15] * 3
    model = n["fit_ovr"](X_train, y_train)
    assert model.score(X_test, y_test) == 44 / 45
    P = n["probabilities"](model, X_test)
    assert_array_equal(
        [n["labels"](P, model.classes_), y_test[:5]], [[2, 0, 0, 1, 1], [2, 0, 0, 2, 1]]
    )
    # Raschka, Liu and Mirjalili, Machine Learning with PyTorch and Scikit-Learn, chapter 3.
    book = [
        [3.81527885e-09, 1.44792866e-01, 8.55207131e-01],
        [8.34020679e-01, 1.65979321e-01, 3.25737138e-13],
        [8.48831425e-01, 1.51168575e-01, 2.62277619e-14],
    ]
    assert_allclose(P[:3], book, atol=1e-6, rtol=0)
    weights = [[0.0706, 0.0340], [1.1569, -0.8196], [2.4100, -2.0735], [2.4424, -2.1063]]
    assert_allclose(n["c_sweep"](*split)[1][[3, 5, 7, 9]], weights, atol=1e-4)
    assert_allclose(n["fit_multinomial"](X_train, y_train).coef_[1], [-2.03, -0.03], atol=0.01)

    X_train, _, y_train, _ = notebook_with("split")["split"](*datasets.breast_cancer()[:2])
    best_C, losses = n["choose_c"](X_train, y_train, np.logspace(-5, 5, 11))
    assert best_C == 1
    assert_allclose(losses[[0, 5]], [0.654, 0.074], atol=5e-4)
    assert losses[-1] > 1
