"""Anybody's Markdown, maths and pictures as HTML that runs no script and fetches nothing.

Maths becomes MathML, which browsers draw by themselves. What cannot be drawn is shown as it was
typed, so that a marker never misses a part of an answer.
"""

import html
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Longer text, or a longer formula, is shown as typed: parsing is worse than linear on some input.
MAX_MARKDOWN, MAX_FORMULA = 10_000, 1_000

_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_HARMLESS_TAG = re.compile(r"</?(b|i|u|em|strong|sub|sup|code|kbd|br|details|summary) ?/?>", re.I)
# A few macros can expand to any size.
_MACRO = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)")
_MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "movablelimits", "columnalign"),
}


def to_html(text: str, pictures: Mapping[str, str] | None = None) -> str:
    """`pictures` are data URLs by attachment name. Those that the text does not show come last."""
    known = {name: "".join(url.split()) for name, url in (pictures or {}).items()}

    def lift(found: re.Match[str]) -> str:
        known[name := f"pasted-{found.start()}"] = found[0]
        return f"attachment:{name}"

    text = _PICTURE.sub(lift, text.encode(errors="replace").decode())
    shown: set[str] = set()
    if len(text) > MAX_MARKDOWN:
        body = as_typed(text)
    else:
        body = _parser().render(text, {"pictures": known, "shown": shown})
    rest = [_picture(url, name) for name, url in known.items() if name not in shown]
    return _cleaner().clean(body + "".join(f"<p>{picture}</p>" for picture in rest))


def to_inline_html(text: str) -> str:
    """One line, such as a title or a rubric item, with no paragraph around it."""
    if len(text) > MAX_MARKDOWN:
        return html.escape(text)
    return _cleaner().clean(_parser().renderInline(text, {"pictures": {}, "shown": set()}))


def as_typed(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Each of these can swallow text.
    parser.disable(["html_block", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _render_formula)
    parser.add_render_rule("html_inline", _render_tag)
    parser.add_render_rule("image", _render_image)
    return parser


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS | _MATHML,
        attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
        | dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
        attribute_filter=_checked_address,
        url_schemes={"http", "https", "data"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def _checked_address(_tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href" and not value.startswith(("http://", "https://")):
        return None
    return None if attribute == "src" and not _PICTURE.fullmatch(value) else value


def _render_tag(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    tag = tokens[index].content
    return tag if _HARMLESS_TAG.fullmatch(tag) else html.escape(tag)


def _render_image(
    _renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: dict[str, Any]
) -> str:
    token = tokens[index]
    name = unquote(str(token.attrs["src"])).removeprefix("attachment:")
    if name not in env["pictures"]:
        return f"<em>[A picture that is not in the notebook: {html.escape(f'{token.content} {name}')}]</em>"
    # Drawn once, or a short text could repeat a large picture a thousand times.
    if name in env["shown"]:
        return "<em>[The same picture again]</em>"
    env["shown"].add(name)
    return _picture(env["pictures"][name], token.content or name)


def _picture(url: str, description: str) -> str:
    if not _PICTURE.fullmatch(url):
        return f"<em>[A picture of a kind that is not shown: {html.escape(description)}]</em>"
    return f'<img src="{url}" alt="{html.escape(description)}">'


def _render_formula(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    token = tokens[index]
    return _formula(token.content.strip(), "inline" if token.type == "math_inline" else "block")


@lru_cache(maxsize=1024)
def _formula(latex: str, display: str) -> str:
    typed = f"<code>{html.escape(latex)}</code>"
    # In LaTeX a bare % hides the rest of the line, but a student means per cent.
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):
        return typed
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # Its errors share no base class.
        return typed
    for element in formula.iter():
        # It holds symbols as character references, and its own writer would unescape markup too.
        element.text = html.unescape(element.text or "")
    return tostring(formula, encoding="unicode")
