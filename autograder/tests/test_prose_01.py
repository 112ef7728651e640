"""What notebook 1 says is what its cells compute."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from prose import Prose


@pytest.fixture(scope="module")
def prose():
    return Prose("01_gradient_descent")


@pytest.fixture(scope="module")
def n(prose):
    return prose.names


def test_every_number_in_the_text(prose, n):
    prose.says("If $p = {}$, there are {} passes for each fail", n.sigmoid(np.log(4)), 4)
    prose.says("are {}. Odds", 0.8 / 0.2)
    prose.says("probability is **at least {}**", n.sigmoid(0))

    p = n.sigmoid(n.x_train - 5)
    given_to_truth = np.where(n.y_train, p, 1 - p)
    prose.says("studied for {} hours a probability of {}", n.x_train[2], p[2])
    prose.says("label got {}.", given_to_truth[2])
    prose.says("labels get {}, {}, {}, {}, {} and {}.", *given_to_truth)
    prose.says("the product of these, {}.", given_to_truth.prod())
    prose.says("a likelihood of only {}.", 0.5 ** len(p))
    prose.says(r"\ln 2 \approx {}$", n.compute_cost(n.X_train, n.y_train, np.zeros(2), 0))
    prose.says("confidently wrong {} times", np.sum(n.predict(n.X_train, [1, 1], 1) != n.y_train))

    swapped = n.x_train[n.y_mixed != n.y_train]
    prose.says("with {} hours passed and the one with {} hours failed", *swapped)
    first_step = n.fit_1d(n.x_train, n.y_mixed, 1)[0]
    slope = n.compute_gradient(n.hours, n.y_mixed, np.zeros(1), 0)[0]
    prose.says(r"\alpha = {}$", -first_step[0] / slope[0])
    best = minimize(lambda v: n.stable_cost(n.hours, n.y_mixed, v[:1], v[1]), [0, 0]).x
    for w, b in (best, n.path[3000]):
        prose.says("comes to rest at $w = {}$ and $b = {}$", w, b)

    accuracy = n.accuracy(n.y_train, n.predict(n.X_train, n.w_2d, n.b_2d))
    prose.says('"{}!" says a friend', accuracy)
    prose.says("gets {} on the six and about {} on new", 1, 0.5)
    prose.says("keeps only about {} digits", -np.log10(np.finfo(float).eps))
    scores = n.X_train @ [10, 10]
    prose.says("$w = [{}, {}]$", 10, 10)
    prose.says("{} of our points have a score of {}.", np.sum(scores == 40), scores.max())
    prose.says("passes about {},", np.log(np.finfo(float).max))
    assert prose.unheld() == []


def test_squared_error_has_two_dips_and_flat_ends_and_log_loss_is_one_bowl(n):
    slopes = np.diff(n.squared_errors)
    assert np.sum((slopes[:-1] < 0) & (slopes[1:] > 0)) == 2
    assert np.abs(slopes[[0, -1]]).max() < 0.02 * np.abs(slopes).max()
    assert (np.diff(n.log_losses, 2) > 0).all()


def test_the_modest_rates_fall_and_the_large_one_leaps_far_above_its_start(n):
    small, good = n.modest.values()
    assert (np.diff(small) < 0).all() and (np.diff(good) < 0).all()
    assert good[-1] < small[-1] - 0.1
    large = np.array(n.learning_curve(1, 15))
    assert min(large[0], large[-1], np.median(large)) > 2 * np.log(2)
    assert np.sum(np.diff(large) > 1) >= 4


def test_on_the_first_group_only_the_weight_keeps_growing(n):
    runs = [n.fit_1d(n.x_train, n.y_train, steps) for steps in (1000, 3000, 10_000)]
    assert (np.diff([w[0] for w, _, _ in runs]) > 0.5).all()
    assert all(4 < -b / w[0] < 6 for w, b, _ in runs)
    assert 0 < runs[-1][2][-1] < 0.03


def test_the_solutions_give_figures_that_were_computed_without_them(n):
    X, y, ones = n.X_train, n.y_train, np.ones(2)
    assert_allclose(n.compute_cost(X, y, ones, 1), 1.4500904799, atol=1e-10)
    slopes = np.append(*n.compute_gradient(X, y, ones, 1))
    assert_allclose(slopes, [0.38531637, 0.46543565, 0.46748624], atol=1e-8)
    assert_allclose([*n.w_2d, n.b_2d], [4.3876931, 5.0309620, -13.2416620], atol=1e-7)
    costs = np.take(n.history_2d, [0, 1000, -1])
    assert_allclose(costs, [0.68135658, 0.12340171, 0.01429715], atol=1e-8)
    (w,), b, _ = n.fit_1d(n.x_train, y, 10_000)
    assert_allclose([w, b], [2.7163798, -13.3686527], atol=1e-6)
    assert_allclose(n.stable_cost(X, y, 10 * ones, 0), 55 / 6, atol=1e-6)
