from labkit import Exercise
from .softmax_cases import CASES
exercise = Exercise('softmax_gradient', CASES, ['Both slopes share one table of errors, of shape (m, k). For the one-hot labels, start from zeros of that shape and put one 1 in each row.', '`dj_dW` sums over the m examples. Which way round do an (m, k) table and an (m, n) table multiply to give (k, n)?', "Only one term of the penalty's sum holds a given weight. What is the slope of that term, with the factor in front of the sum?"], parts=('dj_dW', 'dj_db'))
