"""Every file that a student handed in for a notebook, in order, and the one that counts."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc
from sqlalchemy import Connection, update

from logreg_grader.files import digest, write_whole
from logreg_grader.model import Message
from logreg_grader.store import database
from logreg_grader.store.nbgrader_internals import SUBMISSIONS
from logreg_grader.store.result import message, messages
from logreg_grader.store.submissions import add_submission

TIMESTAMP = "timestamp.txt"
# Copying a folder spreads its files' dates over a while.
_SAME_SITTING_SECONDS = 60
# A zip without dates says 1980.
_UNDATED = datetime(1981, 1, 1).timestamp()


@dataclass(frozen=True)
class Origin:
    """An upload to a learning platform."""

    platform: str
    user_id: str
    name: str
    attachment_id: int
    file_name: str
    late: bool = False


@dataclass(frozen=True)
class Sent:
    """When a file was sent, as far as is known. Only readings of the same clock can be compared."""

    clock: str = ""
    reading: float = 0
    # False for a file's own date, which a new download or a copy may change.
    exact: bool = False
    # Of an upload: its date in the download. That may be when the download was made, so it shows
    # that the file is older than another, but never that it is newer.
    no_later_than: float = 0

    @property
    def by_hand(self) -> bool:
        """It came past any platform, as by e-mail, and the reading is the file's date."""
        return self.clock in (" folder", " zip")

    def after(self, other: "Sent") -> bool:
        if self.by_hand and other.no_later_than > _UNDATED:
            return self.reading > other.no_later_than + _SAME_SITTING_SECONDS
        slack = 0 if self.exact else _SAME_SITTING_SECONDS
        return self.clock == other.clock and self.reading > other.reading + slack


@dataclass(frozen=True)
class Attempt:
    digest: str
    # Its path among the student's files, and the name of the download that held them.
    path: str
    download: str = ""
    # Format 1 did not count them in the files that it replaced.
    answers: int | None = None
    sent: Sent = Sent()
    origin: Origin | None = None
    # From nbgrader's exchange.
    timestamp: str = ""
    # How it was picked from several: the routine, and what a person should look at.
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)
    # Why it cannot be graded. No file is kept then.
    problem: Message | None = None
    # In UTC, and to the microsecond, since it orders the attempts of two students who are joined.
    received: str = field(default_factory=lambda: datetime.now(UTC).isoformat(" ", "microseconds"))

    def file(self, root: Path) -> Path:
        return root / "attempts" / f"{self.digest[:24]}.ipynb"


@dataclass
class Attempts:
    """Oldest first."""

    all: list[Attempt] = field(default_factory=list)
    place: int = 0
    # The instructor chose the one that counts.
    chosen: bool = False

    @property
    def counting(self) -> Attempt | None:
        return self.all[self.place] if self.all else None

    @property
    def passed_over(self) -> Attempt | None:
        """The latest, if a rule and not a person has kept it from counting."""
        return self.all[-1] if self.place < len(self.all) - 1 and not self.chosen else None

    @property
    def displaced_in_doubt(self) -> Attempt | None:
        """A file sent by hand, which may be later than the upload that took its place."""
        if self.chosen or not (self.counting and self.counting.origin):
            return None
        earlier = [attempt for attempt in self.all[: self.place] if not attempt.problem]
        return next((a for a in earlier[-1:] if a.sent.by_hand and not a.origin), None)

    @property
    def origin(self) -> Origin | None:
        return next((attempt.origin for attempt in reversed(self.all) if attempt.origin), None)

    def find(self, file_digest: str) -> int | None:
        places = [place for place, known in enumerate(self.all) if known.digest == file_digest]
        return self.place if self.place in places else max(places, default=None)

    def add(self, new: Attempt, may_count: bool = True) -> None:
        """A file seen before, an older one or an unreadable one never displaces what counts."""
        seen, current = self.find(new.digest), self.counting
        if seen is not None and not self._is_sent_again(new):
            self._learn(seen, new)
            return
        later = [place for place, known in enumerate(self.all) if known.sent.after(new.sent)]
        if new.problem:
            counts = current is not None and current.problem is not None and not later
        else:
            counts = may_count and all(self.all[place].problem for place in later)
        place = min(later, default=len(self.all))
        self.all.insert(place, new)
        if counts or current is None:
            self.place = place
        elif place <= self.place:
            self.place += 1
        if not later:
            self.chosen = False

    def choose(self, place: int) -> None:
        self.place, self.chosen = place, True

    def _is_sent_again(self, new: Attempt) -> bool:
        """A student may go back to an earlier file, if the platform shows that they did."""
        latest = self.all[-1]
        return new.sent.exact and new.digest != latest.digest and new.sent.after(latest.sent)

    def _learn(self, place: int, again: Attempt) -> None:
        """The same file may come by e-mail first, and then from the platform."""
        known = self.all[place]
        is_stale = known.sent.after(again.sent) and not known.sent.by_hand
        if (again.origin or again.timestamp) and not is_stale:
            self.all[place] = replace(
                known,
                sent=again.sent if again.sent.exact else known.sent,
                origin=again.origin or known.origin,
                timestamp=again.timestamp or known.timestamp,
            )

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> "Attempts":
        return cls(**{**stored, "all": list(map(_attempt, stored["all"]))}) if stored else cls()


def _attempt(stored: dict[str, Any]) -> Attempt:
    parts: dict[str, Any] = {
        "sent": Sent(**stored["sent"]),
        "origin": stored["origin"] and Origin(**stored["origin"]),
        "notes": messages(stored["notes"]),
        "concerns": messages(stored["concerns"]),
        "problem": message(stored["problem"]),
    }
    return Attempt(**stored | parts)


def attempts_of(db: Connection, student_id: str, notebook: str) -> Attempts:
    return Attempts.from_json(database.get(db, "attempts", student_id, notebook))


def all_attempts(db: Connection) -> dict[tuple[str, str], Attempts]:
    """By student and notebook."""
    return {(s, n): Attempts.from_json(body) for s, n, body in database.every(db, "attempts")}


def save_attempts(db: Connection, student_id: str, notebook: str, attempts: Attempts) -> None:
    row = add_submission(db, student_id, notebook)
    stamps = [attempt.timestamp for attempt in attempts.all[: attempts.place + 1]]
    if stamp := next(filter(None, reversed(stamps)), None):
        db.execute(update(SUBMISSIONS).filter_by(id=row).values(timestamp=parse_utc(stamp)))
    database.put(db, "attempts", attempts, student_id, notebook)


def put_in_submitted(root: Path, student_id: str, notebook: str, attempt: Attempt) -> None:
    """Where nbgrader's own commands look. Do this first: what lies there counts when it is graded."""
    if not attempt.file(root).exists():
        return
    folder, content = root / "submitted" / student_id / notebook, attempt.file(root).read_bytes()
    target = folder / f"{notebook}.ipynb"
    for path in list(folder.glob("*.ipynb")):
        if (old := path.read_bytes()) != content:
            name = f"{notebook}-{digest(old)[:8]}.ipynb"
            write_whole(root / "superseded" / student_id / name, old)
            if path != target:
                path.unlink()
    write_whole(target, content)
    if attempt.timestamp:
        write_whole(folder / TIMESTAMP, attempt.timestamp)
