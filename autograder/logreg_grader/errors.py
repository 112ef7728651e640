"""Problems that are told to the user in one sentence, without a traceback."""


class Refusal(Exception):
    """The command cannot go on. The message names the cause and the way forward."""


class Unreadable(Exception):
    """One submitted file cannot be used. The message names the cause; the batch goes on."""
