"""What a source cell tells its marker: the model answer, and the marking scheme as rubric items.

The scheme is nbgrader's MARK SCHEME region, or what follows a line such as "Marking scheme", or
else it starts at a line such as "- 2 points: ...". An item is a line of it that begins or ends with
its points. Only what the release hides is read, and of a code cell only the scheme's comments.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile


@dataclass(frozen=True)
class Item:
    """An item is known by its text. Negative points are a deduction."""

    text: str
    points: float


@dataclass(frozen=True)
class Rubric:
    # Both are Markdown. The guidance is whatever the scheme says beside its items.
    model_answer: str = ""
    guidance: str = ""
    items: tuple[Item, ...] = ()
    # The mark when nothing is ticked. A scheme of nothing but deductions starts at the maximum.
    start: float = 0


_DELIMITER = re.compile(r"\b(BEGIN|END) (SOLUTION|MARK SCHEME)\b")
_HEADING = re.compile(
    r"[#*_\s]*((mark(ing)?|grading|scoring) (scheme|guide|criteria|rubric)|rubric|채점 ?기준|barème)"
    r"[*_:.\s]*(\(.*\)[*_:.\s]*)?",
    re.I,
)
_LABEL = re.compile(r"\A[#*_\s]*(model|sample) answer(?=[*_]*[.:\n])[*_.:]*\s*", re.I)
_BULLET = re.compile(r"\s*([-*+•]|\d+[.)])\s+")
_NUMBER = r"(?P<points>[-+\N{MINUS SIGN}]?\d+(?:[.,]\d+)?)"
_UNIT = r"\s*(?:(?:points?|pts?|marks?)\b|점)"
_DASHES = r"\-\N{EN DASH}\N{EM DASH}"
_UNMISTAKABLE = re.compile(rf"{_BULLET.pattern}[*_]*{_NUMBER}{_UNIT}[*_]*:", re.I)
_ITEM_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"[*_(\[]*{_NUMBER}{_UNIT}[*_)\]:.,]*\s*(?:[{_DASHES}:]\s)?(?P<text>.+)",
        rf"[*_]*[(\[]{_NUMBER}[)\]][*_:]*\s+(?P<text>.+)",
        rf"[*_]*{_NUMBER}[*_]*:[*_]*\s+(?P<text>.+)",
        rf"(?P<text>.+?)\s*[*_]*[(\[]{_NUMBER}(?:{_UNIT})?[)\]][*_.]*",
        rf"(?P<text>.+?)(?::|,|\s[{_DASHES}])\s*[*_]*{_NUMBER}{_UNIT}[*_.]*",
        rf"\|\s*{_NUMBER}(?:{_UNIT})?\s*\|(?P<text>[^|]+)\|",
        rf"\|(?P<text>[^|]+)\|\s*{_NUMBER}(?:{_UNIT})?\s*\|",
    )
]


def read_rubric(source: str, released: str, is_code: bool, max_points: float = 0) -> Rubric:
    answer, scheme = _split(source.splitlines(), released.splitlines())
    if is_code:
        # The scheme is one block of comments, and the solution may go on after it.
        comments = takewhile(lambda line: line.startswith("#"), map(str.strip, scheme))
        answer, scheme = [], [re.sub(r"^#+ ?", "", line) for line in comments]
    items, guidance = _items(scheme)
    points = [item.points for item in items]
    start = max_points if points and min(points) < 0 and max(points) <= 0 else 0
    return Rubric(_LABEL.sub("", "\n".join(answer)).strip(), guidance, items, start)


def score(start: float, ticked: Iterable[Item], max_points: float) -> float:
    return round(min(max(start + sum(item.points for item in ticked), 0), max_points), 6)


def _split(source: list[str], released: list[str]) -> tuple[list[str], list[str]]:
    answer: list[str] = []
    scheme: list[str] = []
    public, into = set(filter(str.strip, released)), answer
    for line in source:
        if delimiter := _DELIMITER.search(line):
            into = scheme if delimiter[0] == "BEGIN MARK SCHEME" else answer
        elif line in public:
            continue
        elif _HEADING.fullmatch(line):
            into = scheme
        else:
            into.append(line)
    if scheme:
        return answer, scheme
    first = next((n for n, line in enumerate(answer) if _UNMISTAKABLE.match(line)), len(answer))
    return answer[:first], answer[first:]


def _items(scheme: list[str]) -> tuple[tuple[Item, ...], str]:
    entries: list[str] = []
    for line in scheme:
        wrapped = line.strip() and not _BULLET.match(line)
        if wrapped and entries and _BULLET.match(entries[-1]):
            entries[-1] += f" {line.strip()}"
        else:
            entries.append(line)
    items: dict[str, Item] = {}
    guidance = []
    for entry in entries:
        item = _item(entry)
        if item is None:
            guidance.append(entry)
            continue
        text, repeat = item.text, 1
        while text in items:
            text = f"{item.text} ({(repeat := repeat + 1)})"
        items[text] = Item(text, item.points)
    if items:
        # A table's header says nothing once its rows have become items.
        guidance = [line for line in guidance if not line.startswith("|")]
    return tuple(items.values()), "\n".join(guidance).strip()


def _item(entry: str) -> Item | None:
    bullet = _BULLET.match(entry)
    line = entry[bullet.end() if bullet else 0 :].strip()
    for form in _ITEM_FORMS:
        if found := form.fullmatch(line):
            text = found["text"].strip()
            if re.fullmatch(r"\W*(in )?(total|max(imum)?)\W*", text, re.I):
                return None
            points = found["points"].replace(",", ".").replace("\N{MINUS SIGN}", "-")
            return Item(text, float(points))
    return None
