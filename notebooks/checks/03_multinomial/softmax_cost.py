from labkit import Exercise
from .softmax_cases import CASES
exercise = Exercise('softmax_cost', CASES, ['Work in steps, and print each shape: scores (m, k), probabilities (m, k), losses (m,). The penalty is one number, added at the end.', 'Each score pairs a row of `X` with a row of `W`, but `@` pairs rows with columns.', 'From row i you need only column `y[i]`. A loop will do, or look up how NumPy indexes a table with two arrays of integers.'], tolerance=2e-05)
