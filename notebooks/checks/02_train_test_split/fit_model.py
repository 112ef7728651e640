from labkit import Case
from labkit import Exercise
from .common import X
from .common import y
given = {'X_train': X[::16, 1:5], 'y_train': y[::16]}
exercise = Exercise('fit_model', [Case('36 tumours and four features', given, then=[X[1::64, 1:5], 1 - y[1::64]]), Case('other tumours and features', {'X_train': X[3::25, :2], 'y_train': y[3::25]}, graded=False)], ['A pipeline is a chain of steps that behaves as one model, with one `fit`.', 'Pass the steps as new objects, as in `Step()`, in the order that the data meets them.', 'Look up `make_pipeline`. Note that `fit` returns the model itself.'], parts=('predict_proba(X_train)',), tolerance=0.003, observe=lambda model, X_train, y_train: model.predict_proba(X_train))
