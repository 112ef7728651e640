from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from .common import X, fitting_exercise

exercise = fitting_exercise(
    "fit_multinomial",
    X[::10],
    [
        "This is simpler than `fit_ovr`: there is nothing to wrap.",
        "Given three classes, `LogisticRegression` is multinomial without being asked.",
    ],
)


@exercise.slip("This is one-vs-rest again. Does a multinomial model need the wrapper?")
def one_vs_rest(X, y, C=100):
    return OneVsRestClassifier(LogisticRegression(C=C, tol=1e-10, max_iter=10_000)).fit(X, y)


@exercise.slip(
    "Close, but the solver stopped early, as it does with the default `tol`. Do you set `tol` and"
    " `max_iter` as the text says?"
)
def default_tolerance(X, y, C=100):
    return LogisticRegression(C=C, max_iter=10_000).fit(X, y)


@exercise.slip("This is the model for C = 100, though `C` is 1000 here. Do you pass `C` on?")
def fixed_c(X, y, C=100):
    return LogisticRegression(C=100, tol=1e-10, max_iter=10_000).fit(X, y)


@exercise.slip("This is the model at the default, C = 1. Do you pass `C` on?")
def default_c(X, y, C=100):
    return LogisticRegression(tol=1e-10, max_iter=10_000).fit(X, y)


@exercise.slip(
    "This is the model for 1 / C. scikit-learn's `C` is the inverse strength already: can you "
    "pass it as it is?"
)
def inverse_c(X, y, C=100):
    return LogisticRegression(C=1 / C, tol=1e-10, max_iter=10_000).fit(X, y)


@exercise.slip("This is the model for standardised features. The text asks for `X` as it is.")
def fitted_on_scaled(X, y, C=100):
    return LogisticRegression(C=C, tol=1e-10, max_iter=10_000).fit(
        StandardScaler().fit_transform(X), y
    )


@exercise.slip("This is the model for standardised features. The text asks for `X` as it is.")
def scaled_again(X, y, C=100):
    return make_pipeline(StandardScaler(), LogisticRegression(C=C, tol=1e-10, max_iter=10_000)).fit(
        X, y
    )


@exercise.slip("This is the model with reweighted classes. The text does not ask for that.")
def classes_reweighted(X, y, C=100):
    return LogisticRegression(C=C, class_weight="balanced", tol=1e-10, max_iter=10_000).fit(X, y)
