"""What a judge is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from logreg_grader.model import Mark, Message
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible


@dataclass(frozen=True)
class Question:
    """A code exercise."""

    name: str
    defines: frozenset[str]
    reference: str
    reference_sets: frozenset[str]
    blank: bool


@dataclass(frozen=True)
class Exchange:
    """The names that a test has in common with the student's notebook."""

    # Taken from the notebook, and kept up to date as its functions change them.
    taken: frozenset[str] = frozenset()
    # Passed to the notebook if the test sets, changes or deletes them.
    given: frozenset[str] = frozenset()
    # Those of settled exercises that it is about, for which it must not get a stand-in.
    withheld: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Step:
    place: int
    role: str
    source: str
    # The exercise that an answer or a test belongs to.
    question: Question | None = None
    # Those whose marks are complete after this step.
    settles: tuple[Question, ...] = ()
    # The statements of a provided cell that the judge runs too, to have its own copy.
    trusted: tuple[str, ...] = ()
    # The rest is for tests.
    points: float = 0
    exchange: Exchange = Exchange()
    # The names that it may reach through the student's code.
    reaches: frozenset[str] = frozenset()
    # Whether later cells use a name that it sets.
    needed_later: bool = False


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    limits: Limits
    visible: Visible
    # The tests' current folder, and what lies in the student's.
    folder: Path
    files: dict[str, bytes]
    # The source's import statements, which every test can count on.
    imports: tuple[str, ...]
    # The classes that the source defines, and the names that its tests alone set.
    own_classes: frozenset[str]
    test_names: frozenset[str]


@dataclass
class Outcome:
    """Marks, outputs and causes go by their cell's place in the repaired notebook."""

    marks: dict[int, Mark] = field(default_factory=dict)
    outputs: dict[int, str] = field(default_factory=dict)
    # What was passed over: the routine, and what a person should look at.
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)
    # Why each test did not pass. It may quote hidden values, and is for validating a source.
    causes: dict[int, tuple[Message, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class NoOutcome:
    """The grader, not the student, is why there are no marks."""

    reason: Message
