"""Who is who. One person is one student, known by ids and never by a name alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, insert, select

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms.registry import has_stable_id
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.store import database
from logreg_grader.store.nbgrader_internals import STUDENTS


@dataclass
class Member:
    student: Student
    # What each download, folder and sheet has called them.
    accounts: list[Student] = field(default_factory=list)
    # Ids from a sheet that outlast an assignment, such as a login.
    aliases: list[str] = field(default_factory=list)
    # Ids that a sheet gives to someone else too. They join nobody, and put a folder in doubt.
    ambiguous: list[str] = field(default_factory=list)
    # What a sheet says of their work, by their platform id in it: "late", "draft".
    flags: dict[str, list[str]] = field(default_factory=dict)
    # For a group: its students' ids by notebook, and under "" as the latest sheet has them.
    group: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Member":
        accounts = [Student(**account) for account in stored["accounts"]]
        return cls(**{**stored, "student": Student(**stored["student"]), "accounts": accounts})

    def is_other_than(self, accounts: Iterable[Student]) -> bool:
        """Two lasting ids on one platform are two people."""
        own = {a.platform: a.platform_id for a in self.accounts if has_stable_id(a)}
        stable = filter(has_stable_id, accounts)
        return any(own.get(a.platform, a.platform_id) != a.platform_id for a in stable)


def members(db: Connection) -> dict[str, Member]:
    """Everyone in nbgrader's list of students, by id."""
    known = {name: body for name, _, body in database.every(db, "student")}
    return {
        name: Member.from_json(known[name])
        if name in known
        else Member(Student(name, name), [Student(name, name)])
        for name in db.scalars(select(STUDENTS.c.id).order_by(STUDENTS.c.id))
    }


def student_name(db: Connection, student_id: str) -> str:
    stored = database.get(db, "student", student_id)
    return Member.from_json(stored).student.name if stored else student_id


class Roster:
    """Changes are made in memory, so that doubt can stop a run before anything is stored."""

    def __init__(self, known: dict[str, Member]) -> None:
        self.members = known
        # The id that takes over, by the id of a student who was stored apart.
        self.joined: dict[str, str] = {}
        self._changed: set[str] = set()
        self._index: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for member in known.values():
            self._add_to_index(member)

    def id_of(self, student_id: str) -> str:
        return self.id_of(self.joined[student_id]) if student_id in self.joined else student_id

    def find(self, name: str) -> str | None:
        """The student whom a folder of this name means."""
        if name in self.members:
            return name
        found = self._lookup([("folder", name)]) or self._lookup([("known as", name.casefold())])
        if len(found) > 1:
            raise Refusal(f"{name} fits both {found[0]} and {found[1]}. Use one of those ids.")
        return found[0] if found else None

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        raise Refusal(f"The course has no student {name}. Their ids are in grades.csv.")

    def admit(self, account: Student, aliases: Sequence[str] = ()) -> str:
        """The id of this account's student, who is added if they are new."""
        if account.platform:
            keys = [_key(account), *(("alias", alias) for alias in aliases)]
            keys += [("in a folder", name) for name in _names(account)]
            found = self._lookup(keys)
        else:
            found = list(filter(None, [self.find(account.name)]))
        found = [name for name in found if not self.members[name].is_other_than([account])]
        if not found:
            self.members.setdefault(account.id, Member(account))
        first, *others = found or [account.id]
        for other in others:
            first = self.join(first, other)
        member = self.members[first]
        if account not in member.accounts:
            member.accounts.append(account)
        member.aliases = sorted({*member.aliases, *aliases})
        if account.platform and not member.student.platform:
            member.student = replace(account, id=first)
        self._add_to_index(member)
        self._changed.add(first)
        return first

    def enrol(self, sheet: Sheet, notebooks: Collection[str] = ()) -> list[str]:
        """The student of each row. The sheet's groups are those that did `notebooks`."""
        stored = [(name, a) for name, member in self.members.items() for a in member.accounts]
        uses = Counter(a.casefold() for person in sheet.people for a in set(person.aliases))
        ids = {}
        for person in sheet.people:
            row = person.student
            # One platform's number for a person may be another's for someone else.
            own = [a for a in person.aliases if not (a == row.platform_id and a.isdigit())]
            ids[row] = self.admit(row, [a.casefold() for a in own if uses[a.casefold()] == 1])
            member = self.members[ids[row]]
            ambiguous = {a.casefold() for a in own if uses[a.casefold()] > 1}
            member.ambiguous = sorted({*member.ambiguous, *ambiguous})
            self._add_to_index(member)
        for name, account in stored:
            people = [self.id_of(ids[person.student]) for person in sheet.people_of(account)]
            if sheet.is_group(account):
                self.members[name].group |= dict.fromkeys(["", *notebooks], people)
                self._changed.add(name)
            elif people:
                self.join(self.id_of(name), people[0])
        for person in sheet.people:
            member = self.members[self.id_of(ids[person.student])]
            member.student = replace(person.student, id=member.student.id)
            flags = {"late": person.late, "draft": person.draft}
            member.flags[person.student.platform_id] = [name for name in flags if flags[name]]
        return [self.id_of(ids[person.student]) for person in sheet.people]

    def join(self, kept: str, other: str) -> str:
        if kept == other:
            return kept
        member, gone = self.members[kept], self.members[other]
        if member.is_other_than(gone.accounts):
            raise Refusal(f"{kept} and {other} have different ids on their platform: two people.")
        member.accounts += [a for a in gone.accounts if a not in member.accounts]
        member.aliases = sorted({*member.aliases, *gone.aliases})
        member.ambiguous = sorted({*member.ambiguous, *gone.ambiguous})
        member.flags |= gone.flags
        if gone.student.platform and not member.student.platform:
            member.student = replace(gone.student, id=kept)
        del self.members[other]
        self.joined[other] = kept
        self._changed.add(kept)
        return kept

    def save(self, db: Connection) -> None:
        """The work of those who were joined is for `store.joining` to move."""
        listed = set(db.scalars(select(STUDENTS.c.id)))
        for name, member in self.members.items():
            if member.group and self.joined:
                member.group = {n: list(map(self.id_of, ids)) for n, ids in member.group.items()}
            elif name not in self._changed:
                continue
            if name not in listed:
                row = {"id": name, "lms_user_id": member.student.platform_id or None}
                db.execute(insert(STUDENTS), row)
            database.put(db, "student", member, name)

    def namesakes(self) -> list[list[str]]:
        """Students who may be one person, though no id shows it."""
        by_name = defaultdict(list)
        for name, member in self.members.items():
            if not has_stable_id(member.student) and not member.aliases:
                by_name[member.student.name.casefold()].append(name)
        return [names for names in by_name.values() if len(names) > 1]

    def _lookup(self, keys: Iterable[tuple[str, str]]) -> list[str]:
        return sorted({self.id_of(name) for key in keys for name in self._index.get(key, ())})

    def _add_to_index(self, member: Member) -> None:
        keys = [(kind, alias) for alias in member.aliases for kind in ("alias", "known as")]
        keys += [("known as", alias) for alias in member.ambiguous]
        for account in member.accounts:
            keys.append(_key(account))
            if account.platform:
                keys += [("known as", name) for name in _names(account)]
            else:
                keys.append(("in a folder", account.name.casefold()))
        for key in keys:
            self._index[key].add(member.student.id)


def _key(account: Student) -> tuple[str, str]:
    if not account.platform:
        return "folder", account.name
    return account.platform, account.platform_id if has_stable_id(account) else account.id


def _names(account: Student) -> list[str]:
    """What a folder may be called to mean this platform account."""
    names = [account.id, account.platform_id] if has_stable_id(account) else [account.id]
    return [name.casefold() for name in names]
