"""How long PostgreSQL is waited for."""

from typing import NamedTuple


class Timeouts(NamedTuple):
    """How many seconds PostgreSQL is given. None is for ever."""

    connect: float = 5
    ping: float = 2
    """For a sign of life from a connection that has been lying idle."""
    statement: float | None = 10
    idle_in_transaction: float | None = 60
    """After this the server ends the session, so that one that the bot has lost gives up its row locks."""


USUAL = Timeouts()
UNHURRIED = Timeouts(statement=None, idle_in_transaction=None)
