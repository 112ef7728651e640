"""F-strings as Python 3.12 allows them, such as f"{row["age"]}", for a grader that runs on 3.11."""

import ast
import re

_STRING = r"""(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
_FIELD = rf"""\{{(?:{_STRING}|[^{{}}"'\n]|\{{[^{{}}\n]*+\}})*+\}}"""
_QUOTES = "\"{3}|'{3}|\"|'"
_TOKEN = re.compile(
    rf"""\#[^\n]*
    | \b(?P<f>[rR]?[fF][rR]?) (?P<q>{_QUOTES}) (?: \{{\{{ | {_FIELD} | \\. | (?!(?P=q)). )*+ (?P=q)
    | (?P<plain>{_QUOTES}) (?: \\. | (?!(?P=plain)). )*+ (?P=plain)""",
    re.VERBOSE | re.DOTALL,
)


def for_older_python(python: str) -> str:
    """Each string inside a field is spelt with no quotes and no backslash."""
    return _TOKEN.sub(_f_string, python)


def _f_string(token: re.Match[str]) -> str:
    return re.sub(rf"\{{\{{|{_FIELD}", _field, token[0]) if token["f"] else token[0]


def _field(field: re.Match[str]) -> str:
    def spelt(string: re.Match[str]) -> str:
        return f"bytes({list(ast.literal_eval(string[0]).encode())}).decode()"

    return re.sub(rf"(?<!\w){_STRING}", spelt, field[0])
