"""Users' speech in a fight: putting it into the log, and erasing it again."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot import names
from bot.fight.draft import Draft
from bot.fight.entries import SPEECH, LogEntries, Note
from bot.fight.state import Fight
from bot.limits import MAX_SAID_WITH_AN_ACTION
from rules import Invalid
from rules.events import Declared


def clean_speech(text: str, longest: int) -> str:
    """Returns the text on one line, with no invisible characters. Refuses if it is empty or too long."""
    cleaned = names.clean(text)
    if not cleaned:
        raise Invalid("That says nothing. Write a few words.")
    if len(cleaned) > longest:
        raise Invalid(
            f"That is {len(cleaned)} characters, and the most is {longest}. "
            f"Shorten it, or say the rest with another /say. You wrote: {cleaned}"
        )
    return cleaned


@contextmanager
def describing(draft: Draft, fighter: int, text: str | None) -> Iterator[None]:
    """Logs the text beside the action that the block declares. If that is a group's, its first to act says it."""
    line, start = None if text is None else clean_speech(text, MAX_SAID_WITH_AN_ACTION), len(draft.entries)
    yield
    if line:
        declared = ((n, x.fighter) for n, x in enumerate(draft.entries) if n >= start and isinstance(x, Declared))
        at, speaker = next(declared, (start, fighter))
        draft.entries.insert(at, Note("described", speaker, draft.by, line, speaker=draft.fight.seats[speaker].name))


def without_speech(entries: LogEntries, user: int) -> LogEntries:
    """Returns the entries less all that the user said."""
    return tuple(x for x in entries if not (isinstance(x, Note) and x.what in SPEECH and x.user == user))


def fight_without_speech(fight: Fight, user: int) -> Fight:
    """Returns the fight less what the user said, in the entries that it keeps beside its log."""
    recent = tuple(step.but(entries=without_speech(step.entries, user)) for step in fight.recent)
    return fight.but(open_exchange=without_speech(fight.open_exchange, user), recent=recent)
