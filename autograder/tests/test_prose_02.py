"""What notebook 2 says is what its cells compute."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, roc_auc_score

from devtools.references import code_exercises, notebook_with
from labkit.checking.catalogue import find_catalogue
from prose import Prose


@pytest.fixture(scope="module")
def prose():
    return Prose("02_train_test_split")


def test_every_number_is_held(prose):
    for section in (splitting, weights, leaks, errors, thresholds, costs, ranking, penguins):
        section(prose, prose.names)
    assert prose.unheld() == []


def splitting(prose, n):
    prose.says("Each of {} properties comes {} times", n.X.shape[1] / 3, 3)
    prose.says("hold back {} of the rows", len(n.y_test) / len(n.y))
    assert 100 < n.X[:, n.feature_names.index("mean area")].mean() < 1000
    prose.says("smoothness is about {}.", n.X[:, n.feature_names.index("mean smoothness")].mean())
    prose.says("already gets {} right", np.mean(n.y_test == 1))
    right = np.sum(n.trained.predict(n.X_test) == n.y_test)
    prose.says("gets {} of {}, and", right, len(n.y_test))
    assert n.trained.score(n.X_train, n.y_train) > right / len(n.y_test)


def weights(prose, n):
    prose.says("so {} is odds of {} to {}.", 0.8, 0.8 / (1 - 0.8), 1)
    radius, compactness = map(n.feature_names.index, ["worst radius", "compactness error"])
    prose.says("runs from {} to {} in", n.X[:, radius].min(), n.X[:, radius].max())
    assert n.feature_names[n.trained[-1].coef_.argmin()] == "radius error"
    prose.says("adding {} multiplies the odds by {}.", 2, n.odds_ratio(n.trained, radius, 2))
    # Malignant tumours have the larger compactness error, yet its weight points to benign.
    assert n.X[n.y == 0, compactness].mean() > n.X[n.y == 1, compactness].mean()
    assert n.odds_ratio(n.trained, compactness, 0.01) < 1


def leaks(prose, n):
    prose.says("invent {} patients with {} features", *n.noise.shape)
    prose.says("keeps the {} that", n.best_20.shape[1])
    prose.says("B's {} is honest, and A's {} comes", n.analyst_b.mean(), n.analyst_a.mean())

    scaled_first, honest, leaky = n.StandardScaler().fit_transform(n.X), [], []
    for seed in range(30):
        X_train, X_test, y_train, y_test = n.split(scaled_first, n.y, seed)
        leaky.append(n.LogisticRegression().fit(X_train, y_train).score(X_test, y_test))
        honest.append(n.accuracy_with(seed))
    gains = np.rint(np.subtract(leaky, honest) * len(n.y_test))
    prose.says("split the rows again, {} times", len(honest))
    assert 0.03 < np.ptp(honest) < 0.1
    prose.says("standardises all {} tumours", len(n.y))
    prose.says("On {} of our {} splits", np.sum(gains == 0), len(gains))
    assert set(gains) == {-1, 0, 1}


def errors(prose, n):
    matrix = (caught, missed), (alarms, _) = n.confusion(n.y_test, n.trained.predict(n.X_test))
    prose.says("misjudged {} test tumours", missed + alarms)
    prose.says("{} of the {} errors are missed", missed, missed + alarms)
    prose.says("recall is {} of {}, or {}.", caught, caught + missed, n.recall(matrix))
    everyone = n.confusion(n.y_test, np.zeros_like(n.y_test))
    prose.says("reach {} with no model", n.recall(everyone))
    prose.says("precision of {}, and flagging", n.precision(matrix))
    prose.says("everyone has only {}.", n.precision(everyone))


def thresholds(prose, n):
    assert_array_equal(n.trained.predict(n.X) == 0, n.trained.predict_proba(n.X)[:, 0] > 0.5)
    prose.says("malignant passes {},", 0.5)
    p, cuts = np.array([0.9, 0.7, 0.4, 0.2]), [0.8, 0.7, 0.5, 0.41, 0.4, 0.3, 0.2]
    recalls = [np.mean(p >= cut) for cut in cuts]
    prose.says("probabilities {}, {}, {} and {}.", *p)
    prose.says("| Threshold | {} | {} | {} | {} | {} | {} | {} |", *cuts)
    prose.says("| Recall | {} | {} | ? | ? | ? | ? | {} |", *recalls[:2], recalls[-1])
    prose.says("needs a recall of {}.", 0.7)
    prose.says("find that it is {}.", n.threshold(np.zeros(4), p, 0.7))

    target, malignant = 0.98, n.p_test[n.y_test == 0]
    assert n.chosen == n.threshold(n.y_train, n.p_train, target)
    prose.says("asks for a recall of {}.", target)
    prose.says("But why {}?", target)
    assert np.mean(malignant >= n.chosen) < target


def costs(prose, n):
    cuts = np.array([0.5, 0.15, 0.002])
    missed = np.sum(n.p_train[n.y_train == 0, None] < cuts, axis=0)
    alarms = np.sum(n.p_train[n.y_train == 1, None] >= cuts, axis=0)
    prose.says("among {} malignant and {} benign", *np.bincount(n.y_train))
    prose.says("| Threshold | {} | {} | {} | |-", *cuts)
    prose.says("| Missed | {} | {} | {} |", *missed)
    prose.says("| False alarms | {} | {} | {} |", *alarms)

    avoided, added = -np.diff(missed), np.diff(alarms)
    prose.says("accept {} false alarms to", 30)
    prose.says("from {} to {} avoids {} misses for {} false", *cuts[:2], avoided[0], added[0])
    prose.says("the last {} takes {} more", avoided[1], added[1])
    best = np.argmin(30 * missed + alarms)
    prose.says(
        "choose {}, and accept {} false alarms and {}", cuts[best], alarms[best], missed[best]
    )
    low, high = added / avoided
    prose.says("({} if a miss is worth under {} false", cuts[0], low)
    prose.says("{} up to {}, then {})", cuts[1], high, cuts[2])


def ranking(prose, n):
    y, coin = n.y_train, np.full(len(n.y_train), 0.5)
    is_extreme = np.abs(n.p_train - 0.5) > 0.3
    assert is_extreme.mean() > 0.9
    for group in (n.p_train < 0.2, n.p_train > 0.8):
        assert abs(n.p_train[group].mean() - np.mean(y[group] == 0)) < 0.02
    prose.says("ranking has {}, and guessing has {}.", n.auc(y, 1 - y), n.auc(y, coin))
    for p in (n.p_weak, n.p_sure):
        prose.says("same AUC of {},", n.auc(y, p))
        assert_allclose(n.auc(y, p), roc_auc_score(y == 0, p))
    scores = [np.log(p / (1 - p)) for p in (n.p_weak, n.p_sure)]
    prose.says("score $z$ multiplied by {}.", np.median(scores[1] / scores[0]))
    near = np.abs(n.p_weak - 0.7) < 0.1
    prose.says("gives {}, about {} really", 0.7, np.mean(y[near] == 0).round(1))
    prose.says("Saying {} every time gives {}.", 0.5, log_loss(y, coin))
    prose.says("from {} to {} for the copy", log_loss(y == 0, n.p_weak), log_loss(y == 0, n.p_sure))


def penguins(prose, n):
    table = n.penguins
    prose.says("describes {} penguins of {} species", len(table), table["species"].nunique())
    prose.says("Fraser, {}]", 2014)
    prose.says("blanked {} values", table.isna().to_numpy().sum())
    toy_result = [[0, 1, 10, -1], [1, 0, 20, np.nan], [0, 1, 30, 1]]
    assert_array_equal(n.side_by_side.transform(n.toy), toy_result)

    assignment, _ = code_exercises()["fit_table"]
    catalogue = find_catalogue(assignment.folder, None, "fit_table")
    exercise, points = catalogue.exercises["fit_table"], catalogue.points["fit_table"]
    prose.says("splits the penguins {} times", len(exercise.cases))
    for number, level in enumerate(exercise.levels, 1):
        accuracy = next(a for a in np.arange(1001) / 1000 if reaches(level, a, 0))
        loss = next(x for x in np.arange(1000, 0, -1) / 1000 if reaches(level, 1, x))
        row, limits = ("at most {} |", [accuracy, loss]) if loss < 1 else ("|", [accuracy])
        prose.says(f"| {number} | at least {{}} | {row} {{}} |", *limits, level.share * points)
        assert all(f"{limit:.2f}" in level.about for limit in limits)
    assert n.plots.against_baselines.call_args.kwargs["full_marks"] == (accuracy, loss)
    # The picture measures what the check measures.
    measured = np.mean([case.expect for case in exercise.cases], axis=(0, 2))
    assert_allclose(n.figures["yours"], measured, atol=1e-3)


def reaches(level, accuracy, loss):
    return level.holds([[np.array([accuracy]), np.array([loss])]])


def test_the_borrowed_descent_finds_the_weights_of_notebook_1s(prose):
    n = prose.names
    w, b, _ = notebook_with("gradient_descent")["gradient_descent"](
        n.two_features, n.y, np.zeros(2), 0.0, 5, 300
    )
    assert_allclose(np.append(*n.ours), [*w, b], atol=1e-4)
    assert_allclose(np.append(*n.theirs), [*w, b], atol=1e-4)


def test_the_penguins_caption_and_credit_are_true(prose):
    table, is_male = prose.names.penguins, prose.names.is_male
    means = table.groupby([is_male, "species"])[["body_mass_g", "bill_depth_mm"]].mean()
    assert (means.loc[1] > means.loc[0]).all(axis=None)
    gentoo, mass = table["species"] == "Gentoo", table["body_mass_g"]
    assert mass[gentoo & (is_male == 0)].quantile(0.1) > mass[~gentoo & (is_male == 1)].median()
    assert_array_equal(table.iloc[:, 2:6].isna(), np.random.default_rng(1).random((333, 4)) < 0.1)
