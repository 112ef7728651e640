"""A diagnosis of a wrong answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    name: str
    # Holds nothing that the function computed or was given, so it is safe for hidden tests.
    question: str
    # The numbers behind the question; shown by self-checks only.
    evidence: str = ""
