"""A platform's grade sheet: the roster of the class, and the cells that marks go into."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from logreg_grader.errors import Refusal
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Person
from logreg_grader.platforms.table import Row, Table

NUMBER = re.compile(r"\d+([.,]\d+)?")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    # Stays the same when the assignment is renamed, or the sheet is downloaded again.
    id: str
    maximum: float
    decimal_comma: bool
    # The platform rounds a grade to this many places when it writes the sheet.
    decimals: int

    def shows(self, cell: str, grade: float) -> bool:
        """Whether the platform could have written this cell for this grade."""
        if not NUMBER.fullmatch(cell):
            return False
        return abs(float(cell.replace(",", ".")) - grade) <= 0.5 * 0.1**self.decimals + 1e-9


@dataclass(frozen=True)
class GradeColumn:
    """A column that marks could go into, as the sheet describes it."""

    index: int
    name: str
    id: str
    maximum: str


class Sheet(ABC):
    platform: ClassVar[str]
    # What stands in the cell of a student who must get no grade.
    exempt: ClassVar[tuple[str, ...]] = ()
    takes_feedback: ClassVar[bool] = False

    def __init__(self, table: Table, header: Row, people: list[Person]) -> None:
        self.table, self.header, self.people = table, header, people
        # What the sheet leaves unknown.
        self.notes: list[Message] = []
        names: dict[str, str] = {}
        for person in people:
            student = person.student
            if any(person.row.cells[len(header.cells) :]):
                raise self._misaligned(person)
            if names.setdefault(student.platform_id, student.name) != student.name:
                raise Refusal(
                    f"In {table.path}, {names[student.platform_id]} and {student.name} have the "
                    f"same id, {student.platform_id}. Download the sheet again."
                )

    @classmethod
    @abstractmethod
    def recognise(cls, table: Table) -> Self | None: ...

    @abstractmethod
    def grade_columns(self) -> list[GradeColumn]: ...

    def people_of(self, student: Student) -> list[Person]:
        """Whose work this is: nobody's here, one person's, or that of a group's members."""
        if student.platform:
            same = student.platform == self.platform
            return self._by_id.get(student.platform_id, []) if same else []
        found = self._by_folder.get(student.name.casefold(), [])
        if len({person.student.platform_id for person in found}) > 1:
            first, *_, last = (person.student.name for person in found)
            raise Refusal(f"The folder {student.name} fits both {first} and {last}.")
        return found

    def is_group(self, student: Student) -> bool:
        return False

    def column(self, wanted: str | None, out_of: float | None) -> Column:
        found = choices = self.grade_columns()
        if wanted is not None:
            exact = self.header.columns(wanted)
            found = [c for c in choices if c.index in exact] or [
                c for c in choices if c.name.casefold() == wanted.casefold()
            ]
            found = found or [self._other_column(index) for index in exact]
        if len(found) != 1:
            titles = "; ".join([self.header[c.index] for c in choices] or self.header.cells)
            raise Refusal(f"Say with --column which column of {self.table.path} to fill: {titles}.")
        (chosen,) = found
        for person in self.people:
            if chosen.index >= len(person.row.cells):
                raise self._misaligned(person)
        title = self.header[chosen.index]
        comma = "," in chosen.maximum or (self.table.delimiter == ";" and "." not in chosen.maximum)
        maximum = out_of or self._maximum(chosen.maximum, title)
        return Column(chosen.index, title, chosen.id, maximum, comma, self._decimals(chosen))

    def grade(self, person: Person, column: Column) -> str:
        """What the cell held when the sheet was read. Empty if that is no grade."""
        return person.row[column.index]

    def set_grade(self, person: Person, column: Column, grade: float) -> None:
        number = f"{grade:.2f}".replace(".", "," if column.decimal_comma else ".")
        self.table.set(person.row, column.index, number)

    def feedback_path(self, person: Person, uploads: Mapping[int, str]) -> str | None:
        """Where their feedback goes in a bulk upload. `uploads` are their files' names, by number."""
        return None

    def _decimals(self, column: GradeColumn) -> int:
        return 2

    def _other_column(self, index: int) -> GradeColumn:
        return GradeColumn(index, self.header[index], self.header[index], "")

    @cached_property
    def _by_id(self) -> dict[str, list[Person]]:
        return index_by((person.student.platform_id, person) for person in self.people)

    @cached_property
    def _by_folder(self) -> dict[str, list[Person]]:
        return index_by(
            (name, person)
            for person in self.people
            for name in set(
                map(str.casefold, (person.student.id, person.student.platform_id, *person.aliases))
            )
        )

    def _misaligned(self, person: Person) -> Refusal:
        return Refusal(
            f"In {self.table.path}, the row of {person.student.name} does not line up with the header."
        )

    def _maximum(self, text: str, title: str) -> float:
        # 1,000 and 1.000 could each be one or a thousand.
        if (
            not NUMBER.fullmatch(text)
            or re.fullmatch(r"[1-9]\d?[.,]\d{3}", text)
            or not text.strip("0.,")
        ):
            found = f"gives {text!r} as the" if text else "gives no"
            raise Refusal(f"{self.table.path} {found} maximum for {title}. State it with --out-of.")
        return float(text.replace(",", "."))


def index_by(pairs: Iterable[tuple[str, Person]]) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for key, person in pairs:
        found[key].append(person)
    return dict(found)
