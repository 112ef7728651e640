"""The templates, and the filters that they use."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from logreg_grader.model import Message
from logreg_grader.report import text
from logreg_grader.wording import words


def render(template: str, **names: Any) -> str:
    return _environment().get_template(template).render(**names)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("logreg_grader.report"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        counted=text.counted,
        fenced=text.fenced,
        inline_markdown=text.inline_markdown,
        literal=text.literal,
        markdown=text.markdown,
        number=text.number,
        with_code=text.with_code,
        with_pictures=text.with_pictures,
        words=words,
    )
    environment.globals.update(Message=Message, words=words)
    return environment
