"""In play by post, tells a player what has happened since they last acted."""

from collections.abc import Iterable

from bot.fight.entries import LogEntry, is_note
from bot.fight.history.catching_up import missed_by
from bot.fight.visible import View
from bot.render.log.narration import is_public
from bot.render.log.story import story
from bot.render.message import CONTENT_LIMIT
from bot.render.text import clip, length

_ROOM_BESIDE_A_MENTION, _ROOM_FOR_ALL_TEXT_IN_PLAIN, _ROOM_FOR_A_TIP = 650, 1100, 250
_LONGEST_LINE_BESIDE_A_MENTION = 260


def what_was_missed(view: View, beside: str, before: int | None = None) -> str:
    """Returns the end of what the awaited players have missed, or "". It leaves room for the text `beside` it.

    `before` is the step that this text tells itself, if any.
    """
    if not view.fight.recent:
        return ""
    entries, has_more = missed_by(view.fight, view.fight.awaited(), before)
    lines = [clip(line, _LONGEST_LINE_BESIDE_A_MENTION) for line in _lines(view, entries)]
    whole = _ROOM_FOR_ALL_TEXT_IN_PLAIN if view.plain else CONTENT_LIMIT - _ROOM_FOR_A_TIP
    return _end_of(lines, min(_ROOM_BESIDE_A_MENTION, whole - length(beside)), "/status", has_more=has_more)


def at_length(view: View, entries: Iterable[LogEntry]) -> str:
    """Returns as much of the end of the entries as one message holds, or "" if they tell nothing."""
    return _end_of(_lines(view, entries), CONTENT_LIMIT, "/encounter log", has_more=False)


def _lines(view: View, entries: Iterable[LogEntry]) -> list[str]:
    """Tells the entries as a quotation, with what was said and without the small print."""
    told = story(view, (x for x in entries if (is_public(x) or is_note(x, "said")) and not is_note(x, "stalled")))
    return [f"> {line.removeprefix('> ')}" for line in told if line and not line.startswith("-# ")]


def _end_of(lines: list[str], room: int, where_else: str, *, has_more: bool) -> str:
    heading, the_rest = "**Since you last acted:**", f"> … {where_else} has the earlier part."
    room -= length(f"{heading}\n{the_rest}")
    kept: list[str] = []
    for line in reversed(lines):
        if (room := room - length(line) - 1) < 0:
            break
        kept.insert(0, line)
    return "\n".join([heading, *[the_rest] * (has_more or len(kept) < len(lines)), *kept]) if kept else ""
