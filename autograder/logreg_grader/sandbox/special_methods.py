"""The special methods that reach across from one process to the other."""


def _special(words: str) -> frozenset[str]:
    return frozenset(f"__{word}__" for word in words.split())


_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"

# Those that take a second value, which in a test may be the expected one.
OPERATORS = _special(
    " ".join(f"{name} r{name} i{name}" for name in _ARITHMETIC.split())
    + " eq ne lt le gt ge contains"
)
# What a student's code can do with an object that a test lent it.
LENT = _special("call iter next len getitem enter exit")
# What a test can do with a student's object, if its class has the method.
MIRRORED = (
    OPERATORS
    | LENT
    | _special(
        "setitem delitem reversed bool hash int float complex index round abs neg pos invert "
        "format array"
    )
)
