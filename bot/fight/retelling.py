"""Finding in the log what some of its steps showed, for showing it again."""

from bot.fight.entries import Log
from bot.fight.grouping import GroupedEntries, group_entries
from bot.fight.undo import undone_steps

LOOK_BACK = 300
"""How many earlier steps are read to find where an exchange began."""


def grouped_since(log: Log, first: int) -> GroupedEntries:
    """The entries of the steps from number `first` on. An exchange that began earlier in the log is made whole."""
    gone = undone_steps(log)
    before = (entry for seq, entries in log if seq < first and seq not in gone for entry in entries)
    since = (entry for seq, entries in log if seq >= first for entry in entries)
    return group_entries(group_entries((), before).open, since)
