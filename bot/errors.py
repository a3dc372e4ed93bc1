"""The bot's own kinds of refusal, beside the engine's, and the error that is for the host."""

from rules import Illegal, Refusal


class Forbidden(Refusal):
    """The caller lacks the right."""


class Stale(Refusal):
    """What the caller was answering is over."""


class Expired(Stale):
    """The control can never work again. If it is on a private menu, the refusal replaces that menu."""


class NoEncounter(Illegal):
    """The channel has no fight."""


class HostError(Exception):
    """Something the host has to put right, said in one line."""


def in_one_line(error: BaseException) -> str:
    """What went wrong. Of a database's error it gives the cause, without the statement."""
    return " ".join(str(getattr(error, "orig", None) or error).split()) or type(error).__name__
