"""What the exceptions that learners meet most often usually mean."""

import re

from labkit.checking.attempt import Failure
from labkit.checking.finding import Finding

_MEANINGS = [
    (
        r"^(NameError|UnboundLocalError)",
        "unknown-name",
        "Python does not know a name on that line. Is it misspelt, not imported, or set in a cell "
        "that has not run?",
    ),
    (
        r"^(Syntax|Indentation|Tab)Error",
        "syntax",
        "Python cannot read the cell. Is a bracket, a colon or an indent missing at that line or "
        "just before it?",
    ),
    (
        r"arrays can be converted to Python scalars",
        "scalar-only",
        "Something here takes one number at a time, as `math.exp` and `float` do. Is there a NumPy "
        "function that takes a whole array?",
    ),
    (
        r"truth value of an array",
        "scalar-only",
        "`if`, `and`, `max` and `min` want one value and were given an array. Can NumPy make the "
        "choice for each element?",
    ),
    (
        r"Cannot cast ufunc .* to dtype\('int",
        "integer-dtype",
        "`-=`, `+=` and `/=` write into the array that is there, and this one holds integers. Can "
        "you make a new array instead?",
    ),
    (
        r"'(int|float|numpy\.\w+)' object (is not (iterable|subscriptable)|has no attr)"
        r"|object of type '(int|float|numpy\.\w+)' has no len|iteration over a 0-d"
        r"|len\(\) of unsized",
        "array-only",
        "That line treats a single number as an array. Does your code allow for a scalar there?",
    ),
    (
        r"'list' object has no attribute|(operand type|multiply sequence).*'list'"
        r"|can't multiply sequence",
        "list-for-array",
        "That line treats a plain list as an array. Would a NumPy function, or `np.asarray`, help?",
    ),
    (
        r"unexpected keyword argument 'multi_class'",
        "multi-class-removed",
        "Older tutorials pass `multi_class`, which scikit-learn has removed. Which estimator does "
        "the text name instead?",
    ),
    (
        r"'OneVsRestClassifier' object has no attribute 'coef_'",
        "coef-of-wrapper",
        "The one-vs-rest wrapper has no weights of its own. Which of its `estimators_` has them?",
    ),
    (
        r"^NotFittedError|has no attribute '(coef_|estimators_|classes_)'",
        "not-fitted",
        "The model has not seen any data yet. Did you call `fit`?",
    ),
    (
        r"has no attribute 'predict_proba'",
        "not-a-model",
        "What came back cannot predict probabilities. Are you returning the fitted model itself?",
    ),
    (
        r"\.(fit|transform|fit_transform)\(\) missing 1 required|instead of an instance",
        "missing-brackets",
        "Is an argument missing, or do you use a class, such as `StandardScaler`, without the `()` "
        "that makes an object of it?",
    ),
    (
        r"Last step of Pipeline should|All intermediate steps should",
        "pipeline-steps",
        "Does `make_pipeline` get each step as an argument of its own, with the classifier last?",
    ),
    (
        r"The 'penalty' parameter",
        "unnamed-setting",
        "`LogisticRegression` takes its first argument for `penalty`. Do you pass `C` by name?",
    ),
    (
        r"^InvalidParameterError",
        "bad-setting",
        "scikit-learn refuses the value of a setting. What does its help page say that the setting "
        "takes: a fraction, a count, an array?",
    ),
    (
        r"bitwise_xor|operand type\(s\) for \^",
        "caret-for-power",
        "In Python `^` is not a power. Do you mean `**`, or `np.exp`?",
    ),
    (
        r"Integers to negative integer powers",
        "integer-dtype",
        "NumPy will not raise an integer to a negative power. Can the base be a decimal?",
    ),
    (
        r"arrays used as indices must be|only integers, slices",
        "values-for-positions",
        "An array is indexed with decimals. Do you have the values, where you need their positions?",
    ),
    (
        r"takes .* positional arguments? but|missing \d+ required positional"
        r"|unexpected keyword argument",
        "argument-count",
        "A function was called with arguments that it does not take, or without some that it "
        "needs. Do your `def` line and your calls match the signatures that were given?",
    ),
    (
        r"values to unpack|cannot unpack",
        "unpacking",
        "The names on the left of `=` do not match the values on the right. How many values does "
        "the right side give?",
    ),
    (
        r"^ZeroDivisionError",
        "zero-division",
        "That line divides by zero, with `/`, `//` or `%`. For which inputs is the divisor 0?",
    ),
    (
        r"'NoneType'",
        "none-value",
        "A value on that line is None. Does a function that you call lack a `return`, or work in "
        "place as `append` and `sort` do?",
    ),
    (
        r"could not be broadcast|not aligned|mismatch in its core dimension|enough dimensions"
        r"|inconsistent numbers of samples|Expected 2D array|boolean index did not match"
        r"|setting an array element with a sequence|features, but .* is expecting",
        "shape-mismatch",
        "The shapes on that line, or those that it passes on, do not fit. If you print the `.shape` "
        "of each array there, which one is not what you meant?",
    ),
    (
        r"^(IndexError|AxisError)",
        "bad-index",
        "That line asks for a position or an axis that the array does not have. What is the "
        "array's shape, and which positions or `axis` do you ask for?",
    ),
]


def explain(failure: Failure) -> Finding | None:
    text = f"{failure.kind}: {failure.message}"
    for pattern, name, question in _MEANINGS:
        if re.search(pattern, text):
            return Finding(name, question)
    return None
