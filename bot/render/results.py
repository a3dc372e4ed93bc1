"""The messages that stay in the channel: results and announcements. The newest also carries the tracker."""

from dataclasses import replace
from typing import NamedTuple

from bot.controls.channel import AutoplaySilentButton, DetailsButton, SkipSilentButton
from bot.fight.entries import LogEntry, Note, is_note
from bot.fight.history.grouping import GroupedEntries
from bot.fight.last_blow import last_blow_in
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.render.live.prompts import called_up
from bot.render.live.tracker import with_the_turn
from bot.render.log.narration import is_public, narrate
from bot.render.log.report import review_button
from bot.render.log.story import story
from bot.render.message import Button, Message
from bot.render.plain import in_words
from bot.render.scope import this_moment
from bot.render.text import mention, pages
from rules.events import Called, Changed, Closed

_PAGE, _PAGE_IN_PLAIN = 1400, 900
"""The most characters of a post. The rest is for whose turn it is, and in plain mode for the tracker."""
_SHOWN_BY_THE_TRACKER = ("joined", "returned", "map-made")
"""Kinds of event that get no post in a spar or duel, since the tracker shows them anyway."""


class Post(NamedTuple):
    """A message for the channel. `message` is its final form, without the tracker or the turn's controls."""

    message: Message
    replaces: int | None = None
    """If set, this post overwrites the window message created in that step."""
    tells_a_blow: bool = False
    """Whether this post, or an earlier one of its step, tells of an attack."""
    by_post_call: tuple[int, ...] = ()
    """In play by post, whom the post mentions. The mention stays, so that the notification always leads somewhere."""
    live: Message | None = None
    """If set, `message` with the tracker and the turn's controls. This is what is sent, and they are removed later."""
    seq: int | None = None
    """The step that it tells."""

    @property
    def final(self) -> Message:
        """The message as it stays in the channel."""
        if not self.by_post_call:
            return self.message
        content = f"{self.message.content}\nOver to {mention(self.by_post_call[0])}."
        return replace(self.message, content=content, pings=self.by_post_call)

    @property
    def shown(self) -> Message:
        """The message to send."""
        return self.live or self.final


def posts(view: View, grouped: GroupedEntries, seq: int, window_step: int | None, by: int | None) -> list[Post]:
    """Returns the announcements and results of step `seq`, in order. `by` is the user who took the step.

    If the first result may overwrite the window's message, `window_step` is the step that posted that message.
    """
    fight, found = view.fight, final_posts(view, grouped, seq, window_step)
    if not found or view.encounter.turn is None or fight.window or fight.ended or _stalls(grouped):
        return found
    last, calls = found[-1]._replace(seq=seq), turn_step(fight) == seq
    if fight.by_post and fight.decider not in (by, 0) and (grouped.finished or _has_an_exchange(grouped.later)):
        last = last._replace(by_post_call=(fight.decider,))
    elif fight.by_post and calls:
        last = last._replace(by_post_call=called_up(fight))
    live = live_form(view, last, calls=calls)
    # An edit notifies nobody, so a post that calls a player up cannot overwrite the window.
    return [*found[:-1], last._replace(live=live, replaces=None if live.pings else last.replaces)]


def live_form(view: View, post: Post, *, calls: bool) -> Message:
    """Returns the post with the tracker and the turn's controls. `calls` is as for `with_the_turn`."""
    message = replace(post.message, pings=post.by_post_call)
    return with_the_turn(view, message, tells_a_blow=post.tells_a_blow, calls=calls, seq=post.seq)


def turn_step(fight: Fight) -> int:
    """Returns the latest step that must notify the turn's player: the turn's first, or a later reminder."""
    return fight.turn_mark if fight.window else max(fight.turn_mark, fight.reminded)


def final_posts(view: View, grouped: GroupedEntries, seq: int, window_step: int | None = None) -> list[Post]:
    """Returns the step's posts as they stay in the channel, without any "Over to @player" line."""
    announcements, rest = grouped.announcements, grouped.finished + grouped.later
    if not grouped.finished:
        announcements, rest = [], announcements + rest
    found = [Post(Message(page)) for page in _pages(view, announcements)]
    has_a_blow = last_blow_in(rest) is not None
    told = [Post(Message(page), tells_a_blow=has_a_blow) for page in _pages(view, rest)]
    # A match has no report, and its other buttons go when the next fight takes its channel. So Review stays here.
    buttons = [review_button(view)] * any(is_note(entry, "wins", "loses", "draws") for entry in rest)
    if _has_an_exchange(rest) and view.display != "full":
        number = view.fight.public_number(seq)
        buttons.append(Button("Details", DetailsButton(view.id, number, number)))
    if told and buttons:
        told[-1] = told[-1]._replace(message=replace(told[-1].message, rows=(tuple(buttons),)))
    # Reuse the window's message, unless announcements must come first or play by post needs a new message.
    if told and grouped.finished and not found and not view.fight.by_post:
        told[0] = told[0]._replace(replaces=window_step)
    return found + told + [Post(_to_the_gm(view, note, seq)) for note in _stalls(grouped)]


def _stalls(grouped: GroupedEntries) -> list[Note]:
    entries = (*grouped.announcements, *grouped.finished, *grouped.later)
    return [entry for entry in entries if isinstance(entry, Note) and entry.what == "stalled"]


def _to_the_gm(view: View, stalled: Note, seq: int) -> Message:
    """Notifies the GM that play by post has stalled. While it still waits for one player, the message has buttons."""
    told, now, pings = "\n".join(narrate(view, [stalled])), this_moment(view), tuple(filter(None, [stalled.user]))
    if view.fight.gm_told != seq:
        return Message(told, pings=pings)
    ways = "**Skip** ends that turn. **Autoplay** has the bot play it until its player acts again."
    buttons = Button("Skip", SkipSilentButton(**now)), Button("Autoplay", AutoplaySilentButton(**now))
    return Message(f"{told}\n{ways}", rows=(buttons,), pings=pings)


def moved_below(pings: tuple[int, ...]) -> Message:
    """Returns "@player Your move is below.", which replaces an old window or tracker that has been reposted."""
    return Message(f"{' '.join(map(mention, pings))} Your move is below.", pings=pings)


def _has_an_exchange(entries: list[LogEntry]) -> bool:
    return any(isinstance(entry, Closed) for entry in entries)


def _is_announced(view: View, entry: LogEntry) -> bool:
    is_evident = isinstance(entry, Changed | Called) and entry.what in _SHOWN_BY_THE_TRACKER
    return is_public(entry) and not is_note(entry, "stalled") and (view.fight.mode.has_gm or not is_evident)


def _pages(view: View, entries: list[LogEntry]) -> list[str]:
    announced = [entry for entry in entries if _is_announced(view, entry)]
    lines = narrate(view, announced, with_rounds=True) if view.display == "full" else story(view, announced)
    return pages(map(in_words, lines), _PAGE_IN_PLAIN) if view.plain else pages(lines, _PAGE)
