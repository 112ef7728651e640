"""What a check knows about an exercise: inputs, expected results and known slips."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Case:
    """One call of the student's function. The arguments are passed by position."""

    about: str
    arguments: Mapping[str, Any]
    expect: Any = None
    # Says what is special about this input, when the earlier cases pass and this one does not.
    question: str = ""
    # The contract leaves open whether one value comes back bare or in an array of one.
    any_shape: bool = False
    # The arguments of a second call, which must leave the first call's model as it was.
    then: Sequence[Any] = ()
    # The lowest of the exercise's levels that needs this case, counted from 1.
    level: int = 1
    # Passed to `observe` by name, and never to the student's function.
    withheld: Mapping[str, Any] = field(default_factory=dict)
    # False leaves the case to the self-check, where it is slow and a hidden test covers its ground.
    graded: bool = True


@dataclass(frozen=True)
class Level:
    """A share of the points, and what earns it. Each level needs those before it too."""

    share: float
    about: str
    # Gets each case's result, as a list. With it, nothing is compared with the reference.
    holds: Callable[[list[Any]], Any] | None = None
    # Asked of a student who falls short of this level.
    question: str = ""


@dataclass(frozen=True)
class Slip:
    """A known mistake. Students get a sample of what it returns, and never its code."""

    name: str
    question: str
    code: Callable[..., Any] | None = None
    fingerprint: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Rule:
    """Something that is true of every right result. It gets the arguments, then each part."""

    name: str
    is_broken: Callable[..., Any]
    # Many slips break one rule, so this says what is wrong with the result and guesses no cause.
    finding: str


@dataclass(frozen=True)
class Exercise:
    name: str
    cases: Sequence[Case] = ()
    hints: Sequence[str] = ()
    # Names of the returned values, where there are several.
    parts: Sequence[str] = ("the result",)
    tolerance: float = 1e-6
    part_tolerances: Mapping[str, float] = field(default_factory=dict)
    # Turns a returned model, with the call's arguments, into numbers that can be compared.
    observe: Callable[..., Any] | None = None
    slips: list[Slip] = field(default_factory=list)
    rules: Sequence[Rule] = ()
    # Part marks, from the lowest share up to 1. Without them it is all or nothing.
    levels: Sequence[Level] = ()
    # Whether a result that was rounded to five decimals or fewer fails, even within the tolerance.
    unrounded: bool = False
    # Recorded, never written by hand: digests of the settings that the reference needs.
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_measured(self) -> bool:
        return any(level.holds for level in self.levels)

    def slip(self, question: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        """Marks a function as a known mistake. Whoever gets the same results is asked `question`."""

        def add(code: Callable[..., Any]) -> Callable[..., Any]:
            self.slips.append(Slip(code.__name__.replace("_", "-"), question, code))
            return code

        return add
