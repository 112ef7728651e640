"""Numbers and people's text, as the pages, the terminal and the CSV files show them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup, escape

# Text without any of these reads the same with or without a Markdown parser.
_MARKDOWN = re.compile(r"[$*_\\\[<|#~&]|```|^\s*(?:[-+>=]|\d+[.)]|    )", re.MULTILINE)
_CODE = re.compile(r"`([^`\n]+)`")


@lru_cache(maxsize=4096)
def number(value: float, places: int = 2) -> str:
    return f"{round(value, places) + 0:.{places}f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@lru_cache(maxsize=4096)
def with_code(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=1024)
def inline_markdown(text: str) -> Markup:
    if not _MARKDOWN.search(_CODE.sub("", text)):
        return with_code(text)
    from logreg_grader import markup

    return Markup(markup.to_inline_html(text))


@lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    """Most answers are plain sentences, and a class has thousands, so those skip the parser."""
    if _MARKDOWN.search(text):
        return with_pictures(text, {})
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return Markup("").join(Markup("<p>{}</p>").format(with_code(part)) for part in paragraphs)


def with_pictures(text: str, pictures: Mapping[str, str]) -> Markup:
    from logreg_grader import markup

    return Markup(markup.to_html(text, pictures))


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that nothing in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def literal(text: str) -> str:
    """A line of Markdown that shows as this text, with only its `code` marked up."""
    parts = _CODE.split(" ".join(text.split()))
    return "".join(
        f"`{part}`"
        if place % 2
        else re.sub(r"[\\`*_\[\]<>&$#|~]", lambda m: f"&#{ord(m[0])};", part)
        for place, part in enumerate(parts)
    )
