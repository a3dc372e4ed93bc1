"""Ways in which a use case stops short, besides the engine's own refusals. None of them changes anything."""

from rules import Refusal


class Forbidden(Refusal):
    """The caller lacks the right."""


class Stale(Refusal):
    """What the caller was answering is over."""


class HostError(Exception):
    """Something the host has to put right, said in one line."""
