"""Rebuilds from the log what past steps showed, so that it can be shown again."""

from collections.abc import Iterator

from bot.fight.entries import Log, LogEntry, Rewound
from bot.fight.history.grouping import GroupedEntries, group_entries
from bot.fight.history.undo import undone_steps

LOOK_BACK = 300
"""How many earlier steps to read to find where an exchange began."""


def grouped_step(log: Log, seq: int) -> GroupedEntries:
    """Returns the entries of step `seq`, grouped by message.

    If the step continues an exchange, that exchange's earlier entries are included.
    """
    return group_entries(_open_before(log, seq), (x for step, entries in log if step == seq for x in entries))


def grouped_steps(log: Log, first: int) -> Iterator[tuple[int, GroupedEntries]]:
    """Yields the number and the grouped entries of each step from `first` on."""
    still_open: list[LogEntry] | None = None
    for seq, entries in log:
        if seq < first:
            continue
        # An undo or a redo changes which exchange is open.
        if still_open is None or any(isinstance(entry, Rewound) for entry in entries):
            still_open = _open_before(log, seq)
        grouped = group_entries(still_open, entries)
        still_open = grouped.open
        yield seq, grouped


def entries_since(log: Log, first: int) -> list[LogEntry]:
    """Returns the entries from step `first` on, with each finished exchange in full. An open exchange is left out."""
    return [x for _, step in grouped_steps(log, first) for x in (*step.announcements, *step.finished, *step.later)]


def _open_before(log: Log, first: int) -> list[LogEntry]:
    gone = undone_steps([step for step in log if step[0] <= first])
    return group_entries((), (x for seq, entries in log if seq < first and seq not in gone for x in entries)).open
