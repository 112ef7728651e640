"""The short lists from which a student's process may choose what is said of it.

Code that has seen a hidden input can put it into anything that it makes: a result, an error message,
the name of an exception. So the words of a reply are swapped for ours as they arrive.
"""

import builtins
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from labkit.checking.attempt import Failure

ERROR_KINDS = frozenset(
    {"AxisError", "InvalidParameterError", "LinAlgError", "NotFittedError", "UFuncTypeError"}
    | {
        name
        for name, value in vars(builtins).items()
        if isinstance(value, type) and issubclass(value, BaseException)
    }
)
MOST_LINES = 1023
MOST_NAMES = 511
_NAME_OR_PROSE = re.compile(r'#[^\n]*|""".*?"""|\b([^\W\d]\w{0,39})\b', re.DOTALL)


class Vocabulary:
    def __init__(self, own_cells: Iterable[str]) -> None:
        """`own_cells` are the student's. If they are too long, those that come first are listed."""
        cells = list(own_cells)
        numbered = (
            (line.strip(), number)
            for cell in cells
            for number, line in enumerate(cell.splitlines(), 1)
            if line.strip()
        )
        self._numbers: dict[str, list[int]] = {}
        for line, number in islice(numbered, MOST_LINES):
            self._numbers.setdefault(line, []).append(number)
        words = dict.fromkeys(filter(None, _NAME_OR_PROSE.findall("\n".join(cells))))
        self._names = set(islice(words, MOST_NAMES))

    def failure(self, kind: str, message: str, number: int, line: str) -> Failure:
        """The message is kept to recognise the error by. It must never be shown to the student."""
        kind = kind if kind in ERROR_KINDS else "Exception"
        if not (numbers := self._numbers.get(line)):
            return Failure(kind, message[:1000])
        return Failure(
            kind, message[:1000], min(numbers, key=lambda n: abs(n - number)), line[:200]
        )

    def name(self, claimed: str) -> str:
        return claimed if claimed in self._names else "?"

    def outside_names(self, claimed: Any) -> dict[str, str]:
        """The functions that are said to be called, and one variable that is said to be read."""
        if type(claimed) is not dict:
            return {}
        names = sorted(self._names.intersection(claimed))
        functions = [name for name in names if claimed[name] == "function"]
        variables = [name for name in names if name not in functions]
        return dict.fromkeys(functions, "function") | dict.fromkeys(variables[:1], "data")
