from .common import X
from .common import fitting_exercise
exercise = fitting_exercise('fit_multinomial', X[::10], ['This is simpler than `fit_ovr`: there is nothing to wrap.', 'Given three classes, `LogisticRegression` is multinomial without being asked.'])
