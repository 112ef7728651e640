"""What an exception means, where its message and its line leave no doubt."""

import re

from labkit.checking.attempt import Failure
from labkit.checking.sentence import Sentence, say

# Each pattern is looked for in "Kind: message", followed by a new line, "line: " and the code.
_MEANINGS = {
    "unknown-name": r"^NameError",
    "unset-name": r"^UnboundLocalError",
    "syntax": r"^(Syntax|Indentation|Tab)Error",
    "recursion": r"^RecursionError",
    "scalar-only": r"arrays can be converted to Python scalars",
    "array-as-condition": r"truth value of an array.*\nline: "
    r".*(\b(if|elif|while|and|or|not)\b|(?<![.\w])(max|min|sorted|any|all)\()",
    "integers-in-place": r"Cannot cast ufunc .* to dtype\('int.*\nline: .*[-+*/]=",
    "multi-class-removed": r"unexpected keyword argument 'multi_class'",
    "unknown-setting": r"unexpected keyword argument",
    "too-many-arguments": r"too many positional arguments|takes .* positional arguments? but",
    "needs-a-table": r"Expected 2D array, got 1D",
    "bare-column": r"Expected a 2-dimensional container but got .*Series",
    "gap": r"Input X contains NaN",
    "text-for-numbers": r"strategy with non-numeric data|could not convert string to float",
    "pair-order": r"should implement fit and transform.*specifiers.*type <class '(list|str)'>",
    "coef-of-wrapper": r"'OneVsRestClassifier' object has no attribute 'coef_'",
    "not-fitted": r"^NotFittedError|'(Logistic|OneVsRest|StandardScaler)\w*' object has no "
    r"attribute '(estimators|classes|mean|scale)_'",
    "missing-brackets": r"instead of an instance|got estimator class|provide an instance",
    "list-method": r"'numpy.ndarray' object has no attribute "
    r"'(append|extend|reverse|index|count|insert|pop|remove)'",
    "array-method": r"'list' object has no attribute '(shape|T|size|ndim|mean|sum|max|min|"
    r"argmax|argmin|astype|reshape|dot|copy|flatten|ravel)'",
    "not-callable": r"object is not callable",
    "method-not-called": r"'(builtin_function_or_)?method'",
    "caret-for-power": r"(bitwise_xor|operand type\(s\) for \^).*\nline: .*\^",
    "negative-power": r"Integers to negative integer powers",
    "values-for-positions": r"arrays used as indices must be|only integers, slices",
    "unpacking": r"values to unpack|cannot unpack",
    "none-value": r"'NoneType'",
    "shape-mismatch": r"could not be broadcast together|not aligned|mismatch in its core dimension",
    "other-columns": r"X has \d+ features, but \w+ is expecting",
    "different-lengths": r"inconsistent numbers of samples",
    "bad-position": r"index -?\d+ is out of bounds|index out of range",
}


def is_about_a_setting(failure: Failure) -> bool:
    """Then the message names the cause, and the values of the other arguments would only distract."""
    return failure.kind == "InvalidParameterError" or "unexpected keyword" in failure.message


def meaning(failure: Failure) -> Sentence | None:
    text = f"{failure.kind}: {' '.join(failure.message.split())}\nline: {failure.line}"
    return next((say(key) for key, pattern in _MEANINGS.items() if re.search(pattern, text)), None)
