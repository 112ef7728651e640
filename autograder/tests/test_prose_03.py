"""What notebook 3 says is what its cells compute."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

from prose import Prose


@pytest.fixture(scope="module")
def prose():
    return Prose("03_multinomial")


@pytest.fixture(scope="module")
def n(prose):
    return prose.names


@pytest.fixture(scope="module")
def sweep(n):
    return n.c_sweep(n.X_train, n.y_train, n.X_test, n.y_test)


def hold_first_half(prose, n):
    prose.says("measures {} flowers", len(n.iris.y))
    prose.says("hold back {} of the rows", len(n.y_test) / len(n.iris.y))
    settings = n.ovr.estimator.get_params()
    assert settings.items() >= {"tol": n.library.tol, "max_iter": n.library.max_iter}.items()
    prose.says("`tol=1e-{}`", -np.log10(settings["tol"]))
    prose.says("`max_iter={}`", settings["max_iter"])
    (mistake,) = np.flatnonzero(n.ovr.predict(n.X_test) != n.y_test)
    prose.says("look at flower {} in", mistake + 1)
    prose.says(
        "Flower {} turns out to be the only mistake among the {}.", mistake + 1, len(n.y_test)
    )
    (p,) = n.softmax(np.array([[1, 2, 3]]))
    prose.says("1, 2 and 3 become about {}, {} and {}.", *p)
    prose.says("probabilities are {}, {} and {} and its label is 1", *p)
    prose.says(r"\ln {} \approx {}$", p[1], -np.log(p[1]))
    with np.errstate(over="ignore"):
        assert list(np.exp([1000, -1000])) == [np.inf, 0]
    prose.says("$e^{{}}$ overflows to infinity, and $e^{{}}$ becomes 0", 1000, -1000)
    prose.says("near $+{}$ and near ${}$", 1000, -1000)
    prose.says("parameters {} times", len(n.path))
    assert np.abs(n.path[-1] - n.library.coef_).max() < 0.5e-6
    prose.says("agree to {} decimal places", 6)
    assert n.library.n_iter_[0] < len(n.path) / 20


def hold_sweep(prose, n, Cs, weights, accuracies):
    prose.says(r"**{}** values $C = {}, {}, \dots, {}$", len(Cs), Cs[0], Cs[1], Cs[-1])
    prose.says("| `({},", len(Cs))
    counts = [60, 30, 10]
    prose.says("on {} setosa, {} versicolor and {} virginica", *counts)
    rows = np.concatenate(
        [np.flatnonzero(n.iris.y == k).repeat(2)[:c] for k, c in enumerate(counts)]
    )
    timid = n.fit_multinomial(n.standardised[rows], n.iris.y[rows], Cs[0])
    for phrase in ("About {}, {} and {},", "about {}, {} and {}, because"):
        prose.says(phrase, *timid.predict_proba([[2, 2]])[0])
    prose.says("From $C = {}$ to $C = {}$", Cs[8], Cs[10])
    for row in weights[8:]:
        prose.says("stay at {} and {}.", *row)
    setosa = [n.fit_ovr(n.X_train, n.y_train, C).estimators_[0].coef_ for C in Cs[8:]]
    assert (np.diff(np.linalg.norm(setosa, axis=(1, 2))) > 1).all()
    assert_allclose(
        n.fit_ovr(n.X_train, n.y_train, Cs[0]).predict_proba(n.X_test), 1 / 3, atol=0.01
    )
    prose.says("stays as high as {}.", accuracies[0])
    right = np.round(accuracies * len(n.y_test))
    (best,) = np.flatnonzero(accuracies == 1)
    prose.says("only $C = {}$ gets all {} test", Cs[best], right[best])
    for neighbour in (best - 1, best + 1):
        prose.says("neighbours get {}.", right[neighbour])
    prose.says("and report {}.", accuracies[best])
    prose.says("Why is {} likely", accuracies[best])


def hold_curves(prose, n):
    for phrase in ("These {} points", "from the {} alone", "From the {} points", "all {} points"):
        prose.says(phrase, len(n.y_moons))
    for phrase in ("{} new points", "{} spare points"):
        prose.says(phrase, len(n.y_valid))
    prose.says("columns into {}.", np.count_nonzero(n.products.std(axis=0)))
    prose.says("$x_1^8$ is {}.", 2**8)
    prose.says("with {} values of $C$", len(n.candidates))

    def figures(C):
        model = n.curved[C]
        return C, model.score(n.X_moons, n.y_moons), model.score(n.X_valid, n.y_valid)

    prose.says(
        "At $C = {}$ the model is too stiff to follow the moons. It gets {} of the training points "
        "right, and about {}",
        *figures(0.001),
    )
    prose.says("At $C = {}$ it follows them, and gets {} and {}.", *figures(10))
    prose.says("At $C = {}$ it bends round single points to get {}, and falls to {}", *figures(1e6))
    assert (np.diff([figures(C)[1] for C in n.candidates]) >= 0).all()
    by_validation, second = n.candidates[np.argsort(n.others["2,000 new points"])[:2]]
    for C in (second, max(n.candidates, key=lambda C: figures(C)[2])):
        prose.says("with $C = {}$, the best for accuracy", C)
    for C in (n.best_C, by_validation, LogisticRegression().C):
        prose.says("picks $C = {}$", C)

    prose.says("where {} features", n.features.shape[1])
    marked = np.argmin(np.abs(n.strengths - 0.1))
    kept = [np.count_nonzero(n.paths[penalty][marked]) for penalty in ("L1", "L2")]
    prose.says("at $C = {}$, only {} of the {} are left", n.strengths[marked], *kept)


def test_every_number_in_the_text(prose, n, sweep):
    hold_first_half(prose, n)
    hold_sweep(prose, n, *sweep)
    hold_curves(prose, n)
    # A version, and no result: the next test holds what the text says of ours.
    prose.says("works in scikit-learn {},", 1.6)
    assert prose.unheld() == []


def test_the_graders_scikit_learn_refuses_multi_class():
    with pytest.raises(TypeError, match="multi_class"):
        LogisticRegression(multi_class="ovr")


def test_the_gradient_agrees_with_nudging(n):
    W, b = np.array([[0.5, -1], [1, 0.2], [-0.3, 0.8]]), np.array([0.1, 0.4, -0.2])
    assert_allclose(n.softmax_gradient(n.X_train, n.y_train, W, b, 1)[0], n.measured, atol=1e-8)


def test_the_solutions_give_figures_that_were_computed_or_published_without_them(n, sweep):
    assert [*np.bincount(n.y_train), *np.bincount(n.y_test)] == [35] * 3 + [15] * 3
    assert_array_equal(n.labels(n.P, n.ovr.classes_), [2, 0, 0, 1, 1])
    # Raschka, Liu and Mirjalili, Machine Learning with PyTorch and Scikit-Learn, chapter 3.
    book = [
        [3.81527885e-09, 1.44792866e-01, 8.55207131e-01],
        [8.34020679e-01, 1.65979321e-01, 3.25737138e-13],
        [8.48831425e-01, 1.51168575e-01, 2.62277619e-14],
    ]
    assert_allclose(n.P[:3], book, atol=1e-6, rtol=0)
    weights = [[0.0706, 0.0340], [1.1569, -0.8196], [2.4100, -2.0735], [2.4424, -2.1063]]
    assert_allclose(sweep[1][[3, 5, 7, 9]], weights, atol=1e-4)
    assert_allclose(
        n.path[-1], [[-2.3331, -2.0583], [0.0650, -0.2666], [2.2681, 2.3248]], atol=1e-4
    )
