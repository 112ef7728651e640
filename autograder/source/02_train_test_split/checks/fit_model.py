from sklearn.linear_model import LogisticRegression

from labkit import Case, Exercise

from .common import X, y

given = {"X_train": X[::16, 1:5], "y_train": y[::16]}
exercise = Exercise(
    "fit_model",
    [
        Case("36 tumours and four features", given, then=[X[1::64, 1:5], 1 - y[1::64]]),
        Case(
            "other tumours and features",
            {"X_train": X[3::25, :2], "y_train": y[3::25]},
            graded=False,
        ),
    ],
    [
        "A pipeline is a chain of steps that behaves as one model, with one `fit`.",
        "Pass the steps as new objects, as in `Step()`, in the order that the data meets them.",
        "Look up `make_pipeline`. Note that `fit` returns the model itself.",
    ],
    parts=("predict_proba(X_train)",),
    # Any solver that has converged is right.
    tolerance=3e-3,
    observe=lambda model, X_train, y_train: model.predict_proba(X_train),
)


@exercise.slip(
    "This is the model for features that are not scaled. Is the scaler a step of the pipeline "
    "that you fit?"
)
def no_scaler(X_train, y_train):
    model = make_pipeline(LogisticRegression(tol=1e-8, max_iter=9999))
    return model.fit(X_train, y_train)


@exercise.slip(
    "The model was trained on scaled rows, but does not scale the rows that it is given. Do you "
    "fit the pipeline on raw rows, and return all of it?"
)
def scaler_left_behind(X_train, y_train):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return model.fit(X_train, y_train)[-1]


@exercise.slip("This is the model for C = 100. The text asks for the default settings.")
def weak_penalty(X_train, y_train):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=100))
    return model.fit(X_train, y_train)


@exercise.slip("This is the model with reweighted classes. The text asks for the default settings.")
def classes_reweighted(X_train, y_train):
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    return model.fit(X_train, y_train)


@exercise.slip("This is the model without a bias. The text asks for the default settings.")
def no_intercept(X_train, y_train):
    model = make_pipeline(StandardScaler(), LogisticRegression(fit_intercept=False))
    return model.fit(X_train, y_train)


@exercise.slip(
    "This is the model of the `liblinear` solver, which penalises the bias too. The text asks for"
    " the default settings."
)
def other_solver(X_train, y_train):
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="liblinear"))
    return model.fit(X_train, y_train)
