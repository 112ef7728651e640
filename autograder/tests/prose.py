"""Holds the numbers in a source notebook's prose to what its cells compute."""

import contextlib
import io
import re
from types import SimpleNamespace
from unittest.mock import Mock

import nbformat

from logreg_grader.bundled_files import SOURCES

WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]  # fmt: skip
NUMERAL = r"\d+(?:[,_]\d{3})*(?:\.\d+)?%?"
NUMBER = rf"(10\^\{{-?\d+\}}|-?{NUMERAL}|(?i:{'|'.join(WORDS)}))"
# Headings, points, displayed formulas, blocks of code, links and file names state no result.
NO_RESULT = (
    r"(?m:^#.*$|^- \d+ points?:|^\*\*Time:.*$)|(?s:\$\$.*?\$\$|```.*?```)"
    r"|\(https?://\S+\)|\w+\.ipynb"
)


class Prose:
    """The text of a notebook, and in `names` what its cells define when solved. Nothing is drawn."""

    def __init__(self, name):
        cells = nbformat.read(SOURCES / name / f"{name}.ipynb", as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        self.text = " ".join(re.sub(NO_RESULT, "", text).split())
        self.held = set()
        names, quiet = {}, {"plots": Mock(), "progress": Mock(), "ready": lambda *_: True}
        with contextlib.chdir(SOURCES / name), contextlib.redirect_stdout(io.StringIO()):
            for cell in cells:
                if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("grade"):
                    exec(cell.source, names)
                    names.update(quiet)
        self.names = SimpleNamespace(**names)

    def says(self, phrase, *values):
        """The phrase occurs, and each `{}` in it is that value, to the digits that the text shows."""
        pattern = NUMBER.join(map(re.escape, phrase.split("{}")))
        matches = list(re.finditer(pattern, self.text))
        assert matches, f"the text does not say: {phrase}"
        for match in matches:
            for group, value in zip(range(1, match.re.groups + 1), values, strict=True):
                stated, rounding = _read(match[group])
                assert abs(stated - value) <= rounding, f"{match[0]}: computed {value}"
                self.held.update(range(*match.span(group)))

    def unheld(self):
        """The numerals, but for single digits, that no call of `says` has read."""
        return [
            self.text[max(0, match.start() - 30) : match.end() + 15]
            for match in re.finditer(NUMERAL, self.text)
            if len(match[0]) > 1 and match.start() not in self.held
        ]


def _read(number):
    """Its value, and how far rounding may have moved it."""
    if number.lower() in WORDS:
        return WORDS.index(number.lower()), 0
    if number.startswith("10^"):
        value = 10.0 ** int(number[4:-1])
        return value, value * 1e-9
    digits, unit = number.rstrip("%").replace(",", ""), 0.01 if number.endswith("%") else 1
    return float(digits) * unit, 0.5 * 10.0 ** -len(digits.partition(".")[2]) * unit
