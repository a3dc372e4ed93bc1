"""Timeouts for PostgreSQL."""

from typing import NamedTuple


class Timeouts(NamedTuple):
    """How many seconds to wait for PostgreSQL. None means no limit."""

    connect: float = 5
    ping: float = 2
    """How long a pooled connection has to answer the liveness check."""
    statement: float | None = 10
    idle_in_transaction: float | None = 60
    """The server ends a session that idles this long, so that a lost connection releases its row locks."""


DEFAULT_TIMEOUTS = Timeouts()
LONG_JOB = Timeouts(statement=None, idle_in_transaction=None)
