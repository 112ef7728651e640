from .common import X
from .common import fitting_exercise
from .common import petals
from .common import y
exercise = fitting_exercise('fit_multinomial', petals, y, {'X': X[10::3], 'y': y[10::3]}, ['This is simpler than `fit_ovr`: there is nothing to wrap.', 'Given three classes, `LogisticRegression` is multinomial without being asked.'])
