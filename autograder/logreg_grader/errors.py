"""Problems that are told to the user in one sentence, without a traceback."""

from collections.abc import Mapping


class Refusal(Exception):
    """The command cannot go on. The message names the cause and the way forward."""


class Unreadable(Exception):
    """One submitted file cannot be used. The message names the cause; the batch goes on."""


class Unusable(Refusal):
    """One source notebook cannot be graded against. The others go on."""


class Doubt(Refusal):
    """Which notebooks a delivery is for. `counts` has how many students handed in each."""

    def __init__(self, what: str, counts: Mapping[str, int]) -> None:
        super().__init__(what)
        self.counts = counts
