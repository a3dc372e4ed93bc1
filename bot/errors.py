"""The bot's own kinds of refusal, beside the engine's, and the error that is for the host."""

from rules import Refusal


class Forbidden(Refusal):
    """The caller lacks the right."""


class Stale(Refusal):
    """What the caller was answering is over."""


class HostError(Exception):
    """Something the host has to put right, said in one line."""
