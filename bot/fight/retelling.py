"""Finding in the log what some of its steps showed, for showing it again."""

from bot.fight.entries import Log, LogEntry, Rewound
from bot.fight.grouping import GroupedEntries, group_entries
from bot.fight.undo import undone_steps

LOOK_BACK = 300
"""How many earlier steps are read to find where an exchange began."""


def grouped_step(log: Log, seq: int) -> GroupedEntries:
    """The entries of that step, by message. An exchange that it went on with is made whole from the earlier ones."""
    return _grouped(log, seq, seq)


def told_since(log: Log, first: int) -> list[LogEntry]:
    """All that the steps from number `first` on had to tell, with each exchange whole, and without one left open."""
    # An undo or a redo changes which exchange is open, so each begins a run of its own.
    starts = [first, *(seq for seq, entries in log if seq > first and any(isinstance(x, Rewound) for x in entries))]
    ends = [*(start - 1 for start in starts[1:]), log[-1][0] if log else first]
    runs = (_grouped(log, start, end) for start, end in zip(starts, ends, strict=True))
    return [entry for run in runs for entry in (*run.announcements, *run.finished, *run.later)]


def _grouped(log: Log, first: int, last: int) -> GroupedEntries:
    gone = undone_steps([step for step in log if step[0] <= first])
    before = (entry for seq, entries in log if seq < first and seq not in gone for entry in entries)
    since = (entry for seq, entries in log if first <= seq <= last for entry in entries)
    return group_entries(group_entries((), before).open, since)
