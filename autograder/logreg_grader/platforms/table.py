"""A CSV file in which single cells can be changed, while every other byte stays as it was."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from logreg_grader.errors import Refusal
from logreg_grader.files import MB

MAX_SHEET_MB = 20


@dataclass(eq=False)
class Row:
    text: str
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """Empty for a column that the row, or the sheet, does not have."""
        cell = "" if column is None or column >= len(self.cells) else self.cells[column]
        return " ".join(unicodedata.normalize("NFC", cell).split())

    def columns(self, *titles: str) -> list[int]:
        wanted = {title.casefold() for title in titles}
        return [i for i in range(len(self.cells)) if self[i].casefold() in wanted]

    def column(self, *titles: str) -> int | None:
        return next(iter(self.columns(*titles)), None)


class Table:
    def __init__(self, path: Path, text: str, encoding: str, delimiter: str) -> None:
        self.path, self.delimiter, self._encoding = path, delimiter, encoding
        self._all_rows = _rows(text, delimiter)
        self.rows = [row for row in self._all_rows if any(map(str.strip, row.cells))]

    def split(self, *titles: str) -> tuple[Row, list[Row]] | None:
        """The first row that has one of these titles, and the rows below it."""
        for place, row in enumerate(self.rows):
            if row.columns(*titles):
                return row, self.rows[place + 1 :]
        return None

    def set(self, row: Row, column: int, number: str) -> None:
        cell = rf'(?:"(?:[^"]|"")*")?[^{self.delimiter}\r\n]*'
        place = re.match(rf"(?:{cell}{self.delimiter}){{{column}}}({cell})", row.text)
        assert place
        if self.delimiter in number or place[1].startswith('"'):
            number = f'"{number}"'
        row.text = row.text[: place.start(1)] + number + row.text[place.end(1) :]

    def to_bytes(self) -> bytes:
        return "".join(row.text for row in self._all_rows).encode(self._encoding)


def readings(path: Path) -> Iterator[Table]:
    """The file as split on each delimiter that a spreadsheet may have used."""
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    if path.stat().st_size > MAX_SHEET_MB * MB:
        raise Refusal(f"{path} is larger than {MAX_SHEET_MB} MB, which no grade sheet is.")
    content = path.read_bytes()
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        raise Refusal(
            f'{path} is not UTF-8 text. In Excel, save it as "CSV UTF-8". In Blackboard, '
            'download it with the delimiter "Comma".'
        ) from None
    return (Table(path, text, encoding, delimiter) for delimiter in ",;\t")


def _rows(text: str, delimiter: str) -> list[Row]:
    """Each row with the very text that it came from."""
    lines = io.StringIO(text, newline="").readlines()
    reader, rows, start = csv.reader(lines, delimiter=delimiter), [], 0
    try:
        for cells in reader:
            rows.append(Row("".join(lines[start : reader.line_num]), cells))
            start = reader.line_num
    except csv.Error:
        return []
    return rows
