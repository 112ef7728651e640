"""Reading a submitted notebook. Only cell types, sources and ids are taken from it."""

import json
from dataclasses import dataclass
from typing import Any

from logreg_grader.errors import Unreadable
from logreg_grader.release import STAMP, stamp

MAX_CELLS = 2000
MAX_SOURCE_CHARACTERS = 5_000_000
MAX_CODE_CHARACTERS = 500_000
# Parsed, each costs far more memory than its one byte in the file.
_MAX_JSON_ITEMS = 3_000_000


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    cell_id: str = ""
    grade_id: str = ""
    # Still as some release of the course wrote it.
    as_released: bool = False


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
    cells = [_cell(cell) for cell in found if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"its cells hold more than {MAX_SOURCE_CHARACTERS:,} characters")
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    source = cell.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    # JSON can hold half a surrogate pair, which no file or database will take.
    text = text.encode(errors="replace").decode().replace("\r\n", "\n")
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            pass
        case _:
            grade_id = ""
    metadata = cell.get("metadata")
    as_released = isinstance(metadata, dict) and metadata.get(STAMP) == stamp(text)
    return Cell(
        cell.get("cell_type") == "code", text, str(cell.get("id", "")), grade_id, as_released
    )
