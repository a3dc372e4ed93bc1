"""Sorting a step's entries into the messages they belong in, since an exchange is one message."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fight.entries import Entry
from rules.events import Changed, Closed, Declared, Lost, Passed, Stage, StakesSet


class Cut(NamedTuple):
    said: list[Entry]
    """Outside any exchange, before the first one closed."""
    finished: list[Entry]
    """The exchange that was open before, whole, if it has closed; and what came straight after."""
    later: list[Entry]
    """Exchanges that both opened and closed, and what came after."""
    open: list[Entry]
    reopened: bool
    """`open` began in these entries."""


def cut(scene: Iterable[Entry], entries: Iterable[Entry]) -> Cut:
    said: list[Entry] = []
    finished: list[Entry] = []
    later: list[Entry] = []
    current, tail = list(scene), said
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
    return Cut(said, finished, later, current, bool(current) and not inherited)


def _belongs_in_a_window(entry: Entry) -> bool:
    if isinstance(entry, Changed):
        return entry.what == "dragged"
    return isinstance(entry, Declared | Passed | Stage | StakesSet | Lost)
