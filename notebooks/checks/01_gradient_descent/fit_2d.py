from labkit import Case
from .common import INTEGERS
from .common import UNEVEN
from .common import X_2d
from .common import training_exercise
from .common import y_six
exercise = training_exercise('fit_2d', [Case('20 steps on the six points', {'X': X_2d, 'y': y_six, 'num_iters': 20}), Case('12 steps on three features', {'X': UNEVEN['X'], 'y': UNEVEN['y'], 'num_iters': 12}, question='Here `X` has three columns, and `num_iters` is 12. Do you take both numbers from the arguments?'), Case('10 steps on integers', {'X': INTEGERS['X'], 'y': INTEGERS['y'], 'num_iters': 10})], ['This is `fit_1d` again, except that X is a table already.', 'How many weights are there? Read it from `X.shape`.'])
