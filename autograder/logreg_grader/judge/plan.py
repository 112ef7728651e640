"""Reading a source once, for whose each name is and which exercise each test is about.

In nbgrader, tests and answers share one namespace. Here a test has the judge's own copy of whatever
does not depend on an answer, so that no student can change it, and takes the rest from the notebook.
"""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache

from logreg_grader.assignment import Assignment, Exercise, Slot
from logreg_grader.code_names import names_in
from logreg_grader.judge.syntax import changed_in, mentioned_in, parse

_CLASS = re.compile(r"^(?:class +(\w+)|(\w+) *= *[\w.]*(?i:namedtuple|enum)\()", re.MULTILINE)


@dataclass
class PlannedTest:
    exercise: Exercise
    mentions: frozenset[str]
    taken: frozenset[str]
    # The names whose stand-ins would earn its points: its subject's, and those with no other test.
    withheld: frozenset[str]
    # The names that it sets and later tests read.
    handed_on: frozenset[str] = frozenset()


@dataclass
class Plan:
    """Cells go by their slot."""

    imports: tuple[str, ...]
    own_classes: frozenset[str]
    # The names that the source's cells other than tests read, and those that its tests alone set.
    notebook_reads: frozenset[str]
    test_names: frozenset[str]
    tests: dict[int, PlannedTest] = field(default_factory=dict)
    trusted: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # For each answer, the last cell that bears on its marks.
    settled_at: dict[int, int] = field(default_factory=dict)


@lru_cache(maxsize=32)
def plan_for(assignment: Assignment) -> Plan:
    code = [slot for slot in assignment.slots if slot.role in ("provided", "show", "answer")]
    imports = dict.fromkeys(i for slot in code for i in names_in(slot.source).imports.splitlines())
    tests = [slot for slot in assignment.slots if slot.role == "test"]
    plan = Plan(
        tuple(imports),
        frozenset(a or b for slot in code for a, b in _CLASS.findall(slot.source)),
        frozenset().union(*(names_in(slot.source).reads for slot in code)),
        _set_by(tests) - _set_by(code),
    )
    _Reader(assignment, plan).read()
    return plan


class _Reader:
    def __init__(self, assignment: Assignment, plan: Plan) -> None:
        self._slots, self._plan = assignment.slots, plan
        self._exercises = {exercise.slot: exercise for exercise in assignment.exercises}
        self._imported = names_in("\n".join(plan.imports)).sets
        # The names that tests must take from the notebook, as of the cell being read.
        self._theirs: set[str] = set()
        # What each of the judge's own functions mentions.
        self._helpers: dict[str, frozenset[str]] = {}
        self._answers: list[tuple[Exercise, set[str]]] = []
        self._trusted: list[tuple[int, str]] = []

    def read(self) -> None:
        for index, slot in enumerate(self._slots):
            if slot.role == "answer":
                made = changed_in(slot.source) - self._imported
                self._theirs |= made
                self._answers.append((self._exercises[index], set(made)))
                self._plan.settled_at[index] = index
            elif slot.role in ("provided", "show"):
                self._read_provided(index, slot)
            elif slot.role == "test":
                self._read_test(index, slot)
        if self._plan.tests:
            self._keep_what_tests_need()

    def _read_provided(self, index: int, slot: Slot) -> None:
        for statement in parse(slot.source).body:
            source = ast.unparse(statement)
            sets, changes = names_in(source).sets, changed_in(source) - self._imported
            depends = self._reach(source) - (sets - names_in(source).reads)
            if isinstance(statement, ast.FunctionDef):
                self._helpers[statement.name] = mentioned_in(source)
                # The student's code calls the notebook's copy, which changes the notebook's names.
                self._theirs = (self._theirs | changes) - sets
                self._trusted.append((index, source))
            elif "get_ipython" in depends:
                self._theirs |= names_in(slot.source).sets - self._imported
            elif sets & self._plan.own_classes or depends & self._theirs:
                self._theirs |= changes
                # A test of these names is a test of the latest answer that went into them.
                for made in [made for _, made in self._answers if made & depends][-1:]:
                    made |= changes
            else:
                self._theirs -= sets
                self._trusted.append((index, source))

    def _read_test(self, index: int, slot: Slot) -> None:
        self._helpers |= {
            statement.name: mentioned_in(ast.unparse(statement))
            for statement in parse(slot.source).body
            if isinstance(statement, ast.FunctionDef | ast.ClassDef)
        }
        mentions = self._reach(slot.source)
        tested = [exercise for exercise, made in self._answers if made & mentions]
        # It is about the latest answer that it looks at, even if another stands in between.
        subject = tested[-1] if tested else self._answers[-1][0]
        for place, earlier in self._plan.tests.items():
            reads = names_in(slot.source).reads | (mentions - mentioned_in(slot.source))
            earlier.handed_on |= names_in(self._slots[place].source).sets & reads
        if not subject.tests or index in subject.tests:
            self._plan.settled_at[subject.slot] = index
        withheld = frozenset().union(
            *(
                made & mentions
                for exercise, made in self._answers
                if (exercise is subject or not (exercise.tests or exercise.manual))
                and self._plan.settled_at[exercise.slot] < index
            )
        )
        self._plan.tests[index] = PlannedTest(subject, mentions, mentions & self._theirs, withheld)

    def _reach(self, source: str) -> frozenset[str]:
        reached = mentioned_in(source)
        while more := frozenset().union(*(self._helpers.get(n, ()) for n in reached)) - reached:
            reached |= more
        return reached

    def _keep_what_tests_need(self) -> None:
        needed = set().union(*(test.mentions for test in self._plan.tests.values()))
        for index, source in reversed(self._trusted):
            # Any statement before the first answer may set up a library, or draw random numbers.
            sets_up = index < self._answers[0][0].slot and self._slots[index].role == "provided"
            if sets_up or changed_in(source) & needed:
                needed |= mentioned_in(source)
                self._plan.trusted[index] = (source, *self._plan.trusted.get(index, ()))


def _set_by(slots: list[Slot]) -> frozenset[str]:
    return frozenset().union(*(names_in(slot.source).sets for slot in slots))
