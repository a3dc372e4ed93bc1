"""Groups a step's log entries by the message that shows them. An exchange stays in one message."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fight.entries import LogEntry, is_note
from rules.events import Changed, Closed, Declared, Lost, Passed, Stage, StakesSet, Ticked, Triggered


class GroupedEntries(NamedTuple):
    """A step's log entries, grouped by the message that shows them."""

    announcements: list[LogEntry]
    """Entries outside any exchange, before the first exchange closed."""
    finished: list[LogEntry]
    """The whole exchange that was open before this step, if it has closed, and the entries right after it."""
    later: list[LogEntry]
    """Exchanges that both opened and closed in this step, and the entries after them."""
    open: list[LogEntry]
    newly_opened: bool
    """Whether the exchange in `open` began in this step."""


def group_entries(open_exchange: Iterable[LogEntry], entries: Iterable[LogEntry]) -> GroupedEntries:
    """Groups a step's entries. `open_exchange` holds the entries of the exchange that was open before the step."""
    announcements: list[LogEntry] = []
    finished: list[LogEntry] = []
    later: list[LogEntry] = []
    current, tail = list(open_exchange), announcements
    inherited, resolving = bool(current), False
    for entry in entries:
        if isinstance(entry, Stage) and entry.stage == "opened":
            tail += current
            current, inherited = [entry], False
        elif current and (resolving or _belongs_in_a_window(entry, current[-1])):
            current.append(entry)
            resolving = resolving or (isinstance(entry, Stage) and entry.stage == "resolving")
            if isinstance(entry, Closed):
                tail = finished if inherited else later
                tail += current
                current, inherited, resolving = [], False, False
        else:
            tail.append(entry)
    return GroupedEntries(announcements, finished, later, current, bool(current) and not inherited)


def _belongs_in_a_window(entry: LogEntry, previous: LogEntry) -> bool:
    """Whether the entry is an answer to the window, its description, or what the move before an action ran into."""
    if isinstance(entry, Changed):
        return entry.what == "dragged" or (entry.what == "incapacitated" and isinstance(previous, Ticked))
    if is_note(entry, "described"):
        return True
    return isinstance(entry, Declared | Passed | Stage | StakesSet | Lost | Ticked | Triggered)
