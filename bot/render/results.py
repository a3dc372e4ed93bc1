"""The messages that stay in the channel: announcements, results and round headings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from bot.controls.channel import DetailsButton
from bot.fight.entries import LogEntry, Note
from bot.fight.history.grouping import GroupedEntries
from bot.fight.visible import View
from bot.render.log.brief import in_brief, is_routine_turn_end
from bot.render.log.narration import narrate
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message
from bot.render.plain import in_words
from bot.render.text import clip, escape, mention, pages
from bot.render.tracker import time_to_act
from bot.render.turn_controls import turn_rows
from rules.events import Called, Changed, Closed

_ROOM_FOR_THE_TURN = 400
"""Characters reserved in each post for the line that says whose turn it is."""
_SHOWN_BY_THE_TRACKER = ("joined", "returned", "map-made")
"""Kinds of event that get no post in a spar or duel, since the tracker shows them anyway."""


class Post(NamedTuple):
    """A message for the channel. `message` is its final form, without the turn's controls."""

    message: Message
    replaces: int | None = None
    """If set, this post overwrites the window message created in that step."""
    is_result: bool = False
    with_controls: Message | None = None
    """If set, `message` with the turn's controls added. This is what is sent, and the controls are removed later."""

    @property
    def shown(self) -> Message:
        """The message to send."""
        return self.with_controls or self.message


def posts(view: View, grouped: GroupedEntries, seq: int, window_step: int | None, by: int | None) -> list[Post]:
    """Returns the announcements and results of step `seq`, in order. `by` is the user who took the step.

    If the first result may overwrite the window's message, `window_step` is the step that posted that message.
    """
    fight, found = view.fight, final_posts(view, grouped, seq, window_step)
    if not found or view.encounter.turn is None or fight.turn_mark == seq or fight.window or fight.ended:
        return found
    last = found[-1]
    if fight.by_post and last.is_result and (user := fight.decider) not in (by, 0):
        call = f"{last.message.content}\nOver to {mention(user)}.".strip()
        last = last._replace(message=replace(last.message, content=call, pings=(user,)))
    return [*found[:-1], last._replace(with_controls=with_turn_controls(view, last.message))]


def final_posts(view: View, grouped: GroupedEntries, seq: int, window_step: int | None = None) -> list[Post]:
    """Returns the step's posts as they stay in the channel: with no turn controls, and no "Over to @player" line."""
    announcements, later = grouped.announcements, grouped.later
    if later and not grouped.finished:
        announcements, later = [], announcements + later
    number = view.fight.public_number(seq)
    found, details = list(_announcements(view, announcements)), DetailsButton(view.id, number, number)
    finished = list(results(view, grouped.finished, details))
    # Reuse the window's message, unless announcements must come first or play by post needs a new message.
    if finished and not found and not view.fight.by_post:
        finished[0] = finished[0]._replace(replaces=window_step)
    return [*found, *finished, *results(view, later, details)]


def with_turn_controls(view: View, message: Message) -> Message:
    """Returns the message with the turn's controls, and a line that says whose turn it is."""
    content, card = [message.content, time_to_act(view)], message.card
    if not (view.encounter.decided or view.fight.paused):
        goes_on = f"{escape(view.name(view.encounter.turn))}'s turn goes on."
        if card:
            card = replace(card, text=f"{card.text}\n{goes_on}")
        else:
            content.insert(1, goes_on)
    text = "\n".join(filter(None, content))
    own = [button for row in message.rows if isinstance(row, tuple) for button in row]
    return replace(message, content=in_words(text) if view.plain else text, card=card, rows=turn_rows(view, *own))


def moved_below(pings: tuple[int, ...]) -> Message:
    """Returns "@player Your move is below.", which replaces an old window or tracker that has been reposted."""
    return Message(f"{' '.join(map(mention, pings))} Your move is below.")


def results(view: View, entries: list[LogEntry], details: DetailsButton) -> Iterator[Post]:
    """Yields the posts for the entries: a result for finished exchanges, and announcements for the rest."""
    for is_heading, run in groupby(filter(is_public, entries), _is_heading):
        part = list(run)
        if is_heading or not any(isinstance(entry, Closed) for entry in part):
            yield from _announcements(view, part)
        elif view.display == "full":
            cards = pages(narrate(view, part), CARD_LIMIT - _ROOM_FOR_THE_TURN)
            yield from (Post(Message(card=Card(page)), is_result=True) for page in cards)
        else:
            yield from (Post(message, is_result=True) for message in _short_result(view, part, details))


def _short_result(view: View, entries: list[LogEntry], details: DetailsButton) -> list[Message]:
    """Returns a brief result. Outcomes go in the message's text, which notifications show, above dice and counters."""
    outcomes, dice, counter_lines = in_brief(view, entries)
    if view.plain:
        texts, card = _pages(view, [*outcomes, *(f"{line}." for line in (*dice, *counter_lines))]), None
    else:
        room = (CARD_LIMIT - _ROOM_FOR_THE_TURN) // 2
        lines = [clip(part, room) for part in (" · ".join(dice), "\n".join(counter_lines)) if part]
        texts, card = _pages(view, outcomes), Card("\n".join(lines)) if lines else None
    return [*map(Message, texts[:-1]), Message("".join(texts[-1:]), card, ((Button("Details", details),),))]


def _announcements(view: View, entries: list[LogEntry]) -> Iterator[Post]:
    lines: list[str] = []
    for is_heading, run in groupby(entries, _is_heading):
        if is_heading:
            lines += (f"### Round {escape(note.text or '')}" for note in run if isinstance(note, Note))
        else:
            lines += narrate(view, (entry for entry in run if _is_announced(view, entry)))
    return (Post(Message(page)) for page in _pages(view, lines))


def is_public(entry: LogEntry) -> bool:
    """Whether the entry is announced in the channel. Formation plans and a lobby's opening, for example, are not."""
    unannounced = ("planned", "plans-cancelled", "opened", "gave-way")
    return not (isinstance(entry, Changed | Note) and entry.what in unannounced)


def _is_announced(view: View, entry: LogEntry) -> bool:
    if not view.fight.mode.has_gm and isinstance(entry, Changed | Called) and entry.what in _SHOWN_BY_THE_TRACKER:
        return False
    return is_public(entry) and (view.display == "full" or not is_routine_turn_end(entry))


def _pages(view: View, lines: Iterable[str]) -> list[str]:
    return pages(map(in_words, lines) if view.plain else lines, CONTENT_LIMIT - _ROOM_FOR_THE_TURN)


def _is_heading(entry: LogEntry) -> bool:
    return isinstance(entry, Note) and entry.what == "round"
