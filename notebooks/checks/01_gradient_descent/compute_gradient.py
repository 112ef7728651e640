from labkit import Exercise
from .common import confident_mistakes
from .common import model_cases
exercise = Exercise('compute_gradient', [*model_cases(), confident_mistakes(2, 'Here some probabilities are very close to 0 or 1. Do you clip them?')], ['Both formulas share one array of m errors. Work that out first.', '`dj_dw` needs one sum for each column of X. Which shapes multiply to give (n,)?', 'Look up `.T`, the transpose, and the `@` operator.'], parts=('dj_dw', 'dj_db'))
