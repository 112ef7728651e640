"""Reading a submitted notebook into plain cells, within fixed limits."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from logreg_grader.errors import Unreadable
from logreg_grader.release import LOADER, STAMP, stamp
from logreg_grader.repair.pictures import DATA_URL

MAX_CELLS = 2000
MAX_SOURCE_CHARACTERS = 5_000_000
MAX_CODE_CHARACTERS = 500_000
# Parsed, each costs far more memory than its one byte in the file.
_MAX_JSON_ITEMS = 3_000_000

_LOADER_START = re.compile(r"^(?:# ?@title.*\n)?# labkit:", re.MULTILINE)
_LOADER_END = re.compile(r"labkit\.load\(.*")
# Each of the loader's statements names labkit on its first line.
_LOADER_STATEMENT = re.compile(r"^(?:# ?@title|(?=\S).*labkit).*\n?(?:[ \t)].*\n?|\n)*+", re.M)


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    cell_id: str = ""
    grade_id: str = ""
    # Still as some release of the course wrote it.
    as_released: bool = False
    # Pasted into its text, and drawn by its code: in base64 by name, and not yet looked at.
    attachments: Mapping[str, str] = field(default_factory=dict)
    drawings: Mapping[str, str] = field(default_factory=dict)
    # When the student's kernel last ran it, and the words on the lines of output that bear a ✓.
    execution_count: int | None = None
    ticked: frozenset[str] = frozenset()
    # Cut out of a larger cell.
    is_part: bool = False


def read_cells(content: bytes) -> list[Cell]:
    if not content.strip():
        raise Unreadable("the file is empty")
    if content.count(b",") + content.count(b"[") + content.count(b"{") > _MAX_JSON_ITEMS:
        raise Unreadable("it holds too much stored output; clear the outputs and save it again")
    try:
        notebook = json.loads(content)
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8 text, as a notebook must be") from None
    except (ValueError, RecursionError):
        if content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            raise Unreadable("it is cut short or damaged") from None
        raise Unreadable("it is not a notebook") from None
    found = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(found, list):
        raise Unreadable("it is not a notebook in Jupyter's format 4")
    if len(found) > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells")
    cells = [_without_loader(_cell(cell)) for cell in found if isinstance(cell, dict)]
    if sum(len(DATA_URL.sub("", cell.source)) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"its cells hold more than {MAX_SOURCE_CHARACTERS:,} characters")
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    text = _text(cell.get("source")).replace("\r\n", "\n")
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            pass
        case _:
            grade_id = ""
    metadata, count = _mapping(cell.get("metadata")), cell.get("execution_count")
    outputs = list(_outputs(cell))
    printed = "\n".join(_text(output.get("text/plain"))[:10_000] for output in outputs[:100])
    ticks = " ".join(line for line in printed.splitlines() if "✓" in line)
    as_released = metadata.get(STAMP) == stamp(text)
    return Cell(
        cell.get("cell_type") == "code",
        text,
        _text(cell.get("id")),
        grade_id,
        as_released,
        _pictures(_mapping(cell.get("attachments"))),
        {} if as_released else _pictures({f"output-{n}": o for n, o in enumerate(outputs, 1)}),
        count if isinstance(count, int) else None,
        frozenset(re.findall(r"\w+", ticks[:2000])),
    )


def _without_loader(cell: Cell) -> Cell:
    """The generated cell that loads the checks is dropped. What a student added to it is kept."""
    start = _LOADER_START.search(cell.source)
    if not (start or cell.grade_id == LOADER or cell.cell_id == "labkit-load"):
        return cell
    first = start.start() if start else 0
    last = max((end.end() for end in _LOADER_END.finditer(cell.source, first)), default=None)
    loader, below = cell.source[first:last], cell.source[last:] if last else ""
    own = cell.source[:first] + _LOADER_STATEMENT.sub("", loader) + below
    return replace(cell, source=own.strip("\n"), cell_id="", grade_id="", is_part=True)


def _outputs(cell: dict[str, Any]) -> Iterator[dict[str, Any]]:
    outputs = cell.get("outputs")
    for output in map(_mapping, outputs if isinstance(outputs, list) else []):
        yield _mapping(output.get("data")) or {"text/plain": output.get("text")}


def _pictures(bundles: dict[str, Any]) -> dict[str, str]:
    return {
        _text(name): _text(content)
        for name, bundle in bundles.items()
        for kind, content in _mapping(bundle).items()
        if kind.startswith("image/")
    }


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    # JSON can hold half a surrogate pair, which no file or database will take.
    return text.encode(errors="replace").decode()
