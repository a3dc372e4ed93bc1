"""In play by post, keeps track of what each player has missed since they last acted."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fight.draft import Draft
from bot.fight.entries import LogEntry, is_note
from bot.fight.history.grouping import GroupedEntries
from bot.fight.state import Fight, ShownStep

_MOST_STEPS, _MOST_ENTRIES = 20, 150
"""More than a message has room to tell. The newest step is kept whatever its size."""


class Missed(NamedTuple):
    """The latest entries that someone has missed, and whether there were earlier ones."""

    entries: list[LogEntry]
    has_more: bool


def remember(draft: Draft, grouped: GroupedEntries) -> None:
    """Adds what the step shows to `Fight.recent`, and notes that whoever took the step is up to date."""
    fight = draft.fight
    if not fight.by_post or fight.ended or fight.encounter.phase == "setup":
        if fight.recent or fight.last_acted:
            draft.set(recent=(), last_acted={}, before_recent=0)
        return
    if not (fight.recent or fight.last_acted) and draft.before.encounter.phase != "setup":
        # The fight has only now come to be played by post.
        draft.set(before_recent=draft.seq - 1)
    shown = tuple(x for x in (*grouped.announcements, *grouped.finished, *grouped.later) if not is_note(x, "stalled"))
    # Speaking is not acting: a player may say "one moment" before they have read anything.
    if draft.by and draft.audience == "everyone" and not all(is_note(x, "said", "back") for x in draft.entries):
        draft.set(last_acted={**fight.last_acted, draft.by: draft.seq})
    if shown:
        recent = [*fight.recent, ShownStep(draft.seq, shown)]
        while len(recent) > _MOST_STEPS or (recent[1:] and sum(len(x.entries) for x in recent) > _MOST_ENTRIES):
            draft.set(before_recent=recent.pop(0).seq)
        draft.set(recent=tuple(recent))


def missed_by(fight: Fight, users: Iterable[int], before: int | None = None) -> Missed:
    """Returns what has happened since the first of the users last acted. With `before`, stops ahead of that step."""
    since = min((fight.last_acted.get(user, 0) for user in users if user), default=None)
    if since is None:
        return Missed([], False)
    steps = (step for step in fight.recent if since < step.seq and (before is None or step.seq < before))
    return Missed([entry for step in steps for entry in step.entries], since < fight.before_recent)
