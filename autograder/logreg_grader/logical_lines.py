"""Cutting a cell into logical lines in one pass, even if it is not valid Python.

IPython reads the whole cell again after each `!` or `%` line, which takes minutes on a few hundred.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ESCAPE = re.compile(r"[ \t]*+[!%?,;/]")
_REST_OF_LINE = re.compile(r"(?:\\\n|.)*+\n?")
# A string that is never closed is a token too, so that no text is read twice.
_TOKEN = re.compile(
    r"""(?P<comment> \#[^\n]* )
    | (?P<string> (?P<three> "{3} | '{3} ) (?: \\. | (?!(?P=three)) . )*+ (?P=three)?
                | (?P<one> ["'] ) (?: \\. | (?!(?P=one)) [^\n] )*+ (?P=one)? )
    | (?P<open> [(\[{] ) | (?P<close> [)\]}] )
    | (?P<escape> =[ \t]*+ (?: ! | %\w ) | \?[ \t]*+ (?=\n|\Z) )
    | (?P<continuation> \\\n ) | (?P<end> \n )""",
    re.VERBOSE | re.DOTALL,
)


class Line(NamedTuple):
    text: str
    # A magic, a shell command or a request for help.
    is_ipython: bool
    # What is left of it without these two.
    code: str
    comments: list[str]
    strings: list[str]


def logical_lines(source: str) -> Iterator[Line]:
    """Their texts, joined, are the source again."""
    start = 0
    while start < len(source):
        line = _line_at(source, start)
        start += len(line.text)
        yield line


def _line_at(source: str, start: int) -> Line:
    if _ESCAPE.match(source, start):
        return _ipython_line(source, start, start)
    depth, end, code, code_from = 0, len(source), [], start
    found: dict[str, list[str]] = {"comment": [], "string": []}
    for token in _TOKEN.finditer(source, start):
        kind = token.lastgroup
        if kind in found:
            found[kind].append(token[0])
            code.append(source[code_from : token.start()])
            code_from = token.end()
        elif kind == "open":
            depth += 1
        elif kind == "close":
            depth = max(0, depth - 1)
        elif kind == "escape" and not depth:
            return _ipython_line(source, start, token.start())
        elif kind == "end" and not depth:
            end = token.end()
            break
    code.append(source[code_from:end])
    return Line(source[start:end], False, "".join(code), found["comment"], found["string"])


def _ipython_line(source: str, start: int, escape: int) -> Line:
    """After the escape, quotes and brackets mean nothing."""
    rest = _REST_OF_LINE.match(source, escape)
    assert rest
    text = source[start : rest.end()]
    return Line(text, True, text, [], [])
