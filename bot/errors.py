"""The refusal types that the bot adds to the engine's, and `HostError` for whoever runs the bot."""

from rules import Illegal, Refusal


class Forbidden(Refusal):
    """The caller does not have permission."""


class Stale(Refusal):
    """The caller acted on something out of date, such as a window that has closed."""


class Expired(Stale):
    """The button or select can never work again. If it is on an ephemeral menu, the refusal replaces that menu."""


class NoEncounter(Illegal):
    """The channel has no fight."""


class HostError(Exception):
    """A problem that whoever runs the bot must fix. Its message is one line."""


def in_one_line(error: BaseException) -> str:
    """Returns the error's message on one line. For a database error, that is the cause without the SQL statement."""
    return " ".join(str(getattr(error, "orig", None) or error).split()) or type(error).__name__
