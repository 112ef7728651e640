import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from labkit import Case, Exercise, Rule, datasets

from .common import OTHER_SIZES

X, y, _ = datasets.breast_cancer()
given = {"X_train": X[::9, :6], "y_train": y[::9], "Cs": np.array([100, 0.01, 3, 0.2])}
fewer = {"X_train": X[2::15, 8:11], "y_train": y[2::15], "Cs": np.array([0.003, 2])}
exercise = Exercise(
    "choose_c",
    [
        Case("64 tumours and four values of C", given, graded=False),
        Case("38 tumours and two values of C", fewer, question=OTHER_SIZES, graded=False),
    ],
    [
        "Each C needs one number: its log loss, averaged over the five folds.",
        "Hand the unfitted pipeline to `cross_val_score`, which does all the fitting.",
        "scikit-learn's scores grow as models get better, hence the `neg_`. Look up `np.argmin`.",
    ],
    parts=("best_C", "losses"),
    # Any solver that has converged is right.
    part_tolerances={"losses": 2e-3},
    unrounded=True,
    rules=[
        Rule(
            "not-the-lowest",
            lambda given, best, losses: best != given["Cs"][losses.argmin()],
            "`best_C` is not the value of C at which your own `losses` is lowest.",
        )
    ],
)


@exercise.slip(
    "`best_C` is the value with the highest loss. Is a lower loss better, or a higher one?"
)
def highest_loss(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmax(losses)], np.array(losses)


@exercise.slip("Your losses are negative. What does the `neg_` in the scoring name do?")
def negative_losses(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(scores.mean())
    return Cs[np.argmax(losses)], np.array(losses)


@exercise.slip(
    "Your losses are negative, so the lowest is the worst. What does the `neg_` in the scoring "
    "name do?"
)
def negative_and_worst(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("`best_C` is a position. Which value of C stands there?")
def position(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return np.argmin(losses), np.array(losses)


@exercise.slip("`best_C` is the lowest loss. Which value of C gave it?")
def best_loss(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return np.min(losses), np.array(losses)


@exercise.slip("`best_C` is the last value in `Cs`. Which one has the lowest loss?")
def last_c(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return C, np.array(losses)


@exercise.slip("These are accuracies. Do you set `scoring`?")
def accuracy(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="accuracy")
        losses.append(scores.mean())
    return Cs[np.argmax(losses)], np.array(losses)


@exercise.slip("These are accuracies, negated. Do you set `scoring`?")
def negated_accuracy(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="accuracy")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip(
    "The scaler sees every fold, which is a small leak. Is it inside the pipeline that you "
    "cross-validate?"
)
def scaled_outside(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(
            model, StandardScaler().fit_transform(X_train), y_train, cv=5, scoring="neg_log_loss"
        )
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("These models are fitted on raw features. Is the scaler a step of your pipeline?")
def no_scaler(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("These are losses on the rows that the model was fitted on. Do you cross-validate?")
def training_loss(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(
            model, X_train, y_train, cv=[(np.arange(len(y_train)),) * 2], scoring="neg_log_loss"
        )
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip(
    "These are the losses for folds that are not stratified. What does the text give for `cv`?"
)
def plain_folds(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=KFold(5), scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("This is what three folds give. How many does the text ask for?")
def three_folds(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=3, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("This is what ten folds give. How many does the text ask for?")
def ten_folds(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=10, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("The losses are five times too large. Do you add up the folds, or average them?")
def folds_summed(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.sum())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip(
    "These are the losses for 1 / C. scikit-learn's `C` is the inverse strength already: can you "
    "pass it as it is?"
)
def inverse_c(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=1 / C, max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)


@exercise.slip("Every loss is that of C = 1. Does each model get its own C?")
def default_c(X_train, y_train, Cs):
    losses = []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=10_000))
        scores = cross_val_score(model, X_train, y_train, cv=5, scoring="neg_log_loss")
        losses.append(-scores.mean())
    return Cs[np.argmin(losses)], np.array(losses)
