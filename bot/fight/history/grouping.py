"""Sorting a step's entries into the messages they belong in, since an exchange is one message."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fight.entries import LogEntry
from rules.events import Changed, Closed, Declared, Lost, Passed, Stage, StakesSet


class GroupedEntries(NamedTuple):
    """A step's entries, by the message that they are shown in."""

    announcements: list[LogEntry]
    """Outside any exchange, before the first one closed."""
    finished: list[LogEntry]
    """The exchange that was open before, whole, if it has closed; and what came straight after."""
    later: list[LogEntry]
    """Exchanges that both opened and closed, and what came after."""
    open: list[LogEntry]
    newly_opened: bool
    """`open` began in these entries."""


def group_entries(open_exchange: Iterable[LogEntry], entries: Iterable[LogEntry]) -> GroupedEntries:
    """Sorts a step's entries, given the `scene`: those of the exchange that was open before it."""
    announcements: list[LogEntry] = []
    finished: list[LogEntry] = []
    later: list[LogEntry] = []
    current, tail = list(open_exchange), announcements
    inherited, resolving = bool(current), False
    for entry in entries:
        if isinstance(entry, Stage) and entry.stage == "opened":
            tail += current
            current, inherited = [entry], False
        elif current and (resolving or _belongs_in_a_window(entry)):
            current.append(entry)
            resolving = resolving or (isinstance(entry, Stage) and entry.stage == "resolving")
            if isinstance(entry, Closed):
                tail = finished if inherited else later
                tail += current
                current, inherited, resolving = [], False, False
        else:
            tail.append(entry)
    return GroupedEntries(announcements, finished, later, current, bool(current) and not inherited)


def _belongs_in_a_window(entry: LogEntry) -> bool:
    if isinstance(entry, Changed):
        return entry.what == "dragged"
    return isinstance(entry, Declared | Passed | Stage | StakesSet | Lost)
