"""What a marker's page sends, checked."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from logreg_grader.errors import Refusal

MAX_NAME, MAX_COMMENT = 60, 10_000


@dataclass(frozen=True)
class Request:
    is_instructor: bool
    tab: str = ""
    marker: str = ""
    question: str = ""
    # Pseudonyms: where the marker is, and everyone whose answer the card shows.
    student: str = ""
    students: list[str] = field(default_factory=list)
    move: str = "here"
    names: bool = False
    # Digests of the answer and the mark that were on the screen.
    seen: dict[str, str] = field(default_factory=dict)
    ticked: list[str] | None = None
    mark: str = ""
    comment: str = ""
    points: dict[str, str] = field(default_factory=dict)
    send: bool = False

    @classmethod
    def from_json(cls, body: Any, is_instructor: bool) -> "Request":
        request, blank = cls(is_instructor, **body), cls(is_instructor, ticked=[])
        for name, value in vars(request).items():
            expected = type(getattr(blank, name))
            if not isinstance(value, expected) and (name, value) != ("ticked", None):
                raise TypeError(name)
        texts = [*request.students, *(request.ticked or []), *request.points.values()]
        # Encoding fails on half a surrogate pair, which the gradebook could not store.
        "".join([*texts, request.marker, request.comment]).encode()
        if len(request.marker) > MAX_NAME or len(request.comment) > MAX_COMMENT:
            raise ValueError("too long")
        return request

    @property
    def signature(self) -> str:
        """The name that goes with a mark. An assistant cannot sign as the instructor."""
        if not (name := " ".join(self.marker.split())):
            raise Refusal("Give your name first, at the top right.")
        return name if self.is_instructor else f"{name} (assistant)"


def read_points(typed: str, low: float, high: float) -> float:
    text = unicodedata.normalize("NFKC", typed).strip()
    # Three digits after a comma could be thousands.
    if not re.fullmatch(r"[-+]?(\d+\.?|\d*\.\d+|\d*,\d\d?)", text):
        raise Refusal(f"“{typed[:20]}” is not a number. Write it as 6.5 or 6,5.")
    points = float(text.replace(",", "."))
    if not low <= points <= high:
        raise Refusal(f"{points:g} is not between {low:g} and {high:g}.")
    return points or 0.0
