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
    # Asked when the earlier cases pass and this one does not.
    question: str = ""
    # The contract leaves open whether one value comes back bare or in an array of one.
    any_shape: bool = False
    # The arguments of a second call, which must leave the first call's model as it was.
    then: Sequence[Any] = ()


@dataclass(frozen=True)
class Slip:
    """A known mistake, recognised by a sample of what it returns on the cases that it fails."""

    name: str
    question: str
    fingerprint: Mapping[str, Any]


@dataclass(frozen=True)
class Rule:
    """Something that is true of every right result. It gets the arguments, then each part."""

    name: str
    is_broken: Callable[..., Any]
    question: str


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
    # Other values for the first case's arguments, each of which must change the result.
    variations: Mapping[str, Any] = field(default_factory=dict)
    slips: Sequence[Slip] = ()
    rules: Sequence[Rule] = ()
    # The arguments that hold a row for each example, if the order of the rows must not matter.
    unordered: Sequence[str] = ()
    # Asked when this is the first part that is wrong, and nothing more is known.
    part_questions: Mapping[str, str] = field(default_factory=dict)
