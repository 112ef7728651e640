"""A Canvas grade sheet or a Moodle worksheet, in which grades can be set and nothing else changes."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from logreg_grader.errors import Refusal
from logreg_grader.files import MB

MAX_SHEET_MB = 20
_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID")
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")


@dataclass
class Record:
    text: str
    fields: list[str]

    def __getitem__(self, column: int) -> str:
        return self.fields[column].strip() if column < len(self.fields) else ""


@dataclass(frozen=True)
class Person:
    record: Record
    name: str
    platform_id: str
    # Other ids, which a folder of submissions may have been named by.
    aliases: tuple[str, ...]


class Sheet:
    platform: str
    people: list[Person]

    def __init__(self, path: Path, column: str | None, out_of: float | None) -> None:
        self._path = path
        text = self._read()
        for self._delimiter in ",;\t":
            self._records = _records(text, self._delimiter)
            rows = [record for record in self._records if any(map(str.strip, record.fields))]
            found = self._as_canvas(rows, column) or self._as_moodle(rows, column)
            if found:
                break
        else:
            raise Refusal(
                f"{path} is neither a Canvas grade sheet (columns Student, ID, ...) nor a Moodle "
                "grading worksheet (a first column of Participant 1, Participant 2, ...)."
            )
        header, self.column, maximum = found
        self.title = header[self.column]
        self._decimal_comma = "," in maximum or (self._delimiter == ";" and "." not in maximum)
        self.maximum = out_of or self._maximum(maximum)
        for person in self.people:
            if not self.column < len(person.record.fields) or any(
                person.record.fields[len(header.fields) :]
            ):
                raise Refusal(
                    f"In {path}, the row of {person.name} does not line up with the header."
                )

    def set_grade(self, person: Person, grade: float) -> None:
        number = f"{grade:.2f}".replace(".", "," if self._decimal_comma else ".")
        field = rf'(?:"(?:[^"]|"")*")?[^{self._delimiter}\r\n]*'
        place = re.match(
            rf"(?:{field}{self._delimiter}){{{self.column}}}({field})", person.record.text
        )
        assert place
        if self._delimiter in number or place[1].startswith('"'):
            number = f'"{number}"'
        person.record.text = place.string[: place.start(1)] + number + place.string[place.end(1) :]

    def to_bytes(self) -> bytes:
        return "".join(record.text for record in self._records).encode(self._encoding)

    def _read(self) -> str:
        if not self._path.is_file():
            raise Refusal(f"There is no file {self._path}.")
        if self._path.stat().st_size > MAX_SHEET_MB * MB:
            raise Refusal(
                f"{self._path} is larger than {MAX_SHEET_MB} MB, which no grade sheet is."
            )
        content = self._path.read_bytes()
        self._encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            return content.decode(self._encoding)
        except UnicodeDecodeError:
            raise Refusal(
                f'{self._path} is not UTF-8 text. In Excel, save it as "CSV UTF-8".'
            ) from None

    def _as_canvas(self, rows: list[Record], column: str | None) -> tuple[Record, int, str] | None:
        rows = list(dropwhile(lambda row: not _columns(row, "ID"), rows))
        if not rows or not _columns(rows[0], "Student", "LastName"):
            return None
        header, *body = rows
        names = _columns(header, "Student", "LastName", "FirstName")
        ids, main_id = _columns(header, *_CANVAS_IDS), _columns(header, "ID")[0]
        self.platform = "canvas"
        self.people = [
            Person(
                row,
                ", ".join(row[i] for i in names),
                row[main_id].removesuffix(".0"),
                tuple(row[i] for i in ids),
            )
            for row in body
            if any(row[i] for i in ids)
        ]
        assignments = [i for i in range(len(header.fields)) if re.search(r"\(\d+\)$", header[i])]
        chosen = self._choose(header, column, assignments)
        maxima = [row[chosen] for row in body if row[names[0]].casefold() == "points possible"]
        return header, chosen, next(iter(maxima), "")

    def _as_moodle(self, rows: list[Record], column: str | None) -> tuple[Record, int, str] | None:
        # A title above the table does not fill four columns.
        rows = list(dropwhile(lambda row: not all(row[i] for i in range(4)), rows))
        if not rows:
            return None
        header, *body = rows
        identifier, name = (
            [*_columns(header, "Identifier"), 0][0],
            [*_columns(header, "Full name"), 1][0],
        )
        matches = [(row, _PARTICIPANT.fullmatch(row[identifier])) for row in body]
        self.people = [Person(row, row[name], m[1], (m[1],)) for row, m in matches if m]
        if len(self.people) <= len(body) / 2:
            return None
        self.platform = "moodle"
        # Headers are translated. The maximum is the same number in every row, and follows the grade.
        constant = [
            i
            for i in range(2, len(header.fields))
            if len({p.record[i] for p in self.people}) == 1
            and _NUMBER.fullmatch(self.people[0].record[i])
        ]
        chosen = self._choose(
            header, column, _columns(header, "Grade") or [i - 1 for i in constant[-1:]]
        )
        maximum = next(iter(_columns(header, "Maximum Grade")), chosen + 1)
        return header, chosen, self.people[0].record[maximum]

    def _choose(self, header: Record, wanted: str | None, candidates: list[int]) -> int:
        found = candidates
        if wanted is not None:
            titled = [
                i
                for i in candidates
                if header[i].rpartition(" (")[0].casefold() == wanted.casefold()
            ]
            found = _columns(header, wanted) or titled
        if len(found) != 1:
            choices = "; ".join(header[i] for i in candidates or range(len(header.fields)))
            raise Refusal(f"Say with --column which column of {self._path} to fill: {choices}.")
        return found[0]

    def _maximum(self, text: str) -> float:
        # 1,000 and 1.000 could each be one or a thousand.
        if (
            not _NUMBER.fullmatch(text)
            or re.fullmatch(r"[1-9]\d?[.,]\d{3}", text)
            or not text.strip("0.,")
        ):
            found = f"gives {text!r} as the" if text else "gives no"
            raise Refusal(f"{self._path} {found} maximum for {self.title}. State it with --out-of.")
        return float(text.replace(",", "."))


def _columns(header: Record, *titles: str) -> list[int]:
    wanted = {title.casefold() for title in titles}
    return [i for i in range(len(header.fields)) if header[i].casefold() in wanted]


def _records(text: str, delimiter: str) -> list[Record]:
    """Each row with the very text that it came from."""
    lines = io.StringIO(text, newline="").readlines()
    reader, records, start = csv.reader(lines, delimiter=delimiter), [], 0
    try:
        for fields in reader:
            records.append(Record("".join(lines[start : reader.line_num]), fields))
            start = reader.line_num
    except csv.Error:
        return []
    return records
