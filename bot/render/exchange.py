"""The messages that a step calls for: announcements, results, and the exchange whose window is open."""

from typing import NamedTuple

from bot import durations
from bot.controls.channel import OtherAnswerButton, PassButton, PassThisTurnButton, StakesButton, StrikeButton
from bot.fight.entries import LogEntry
from bot.fight.grouping import GroupedEntries
from bot.fight.state import WAITING_FOR_STAKES
from bot.fight.visible import View
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message, Row
from bot.render.narration import narrate
from bot.render.scope import this_moment
from bot.render.text import clip, escape, length, listing, mention, pages
from rules.exchange import awaiting_stakes
from rules.stakes import has_a_roll, possible_stakes, stakes_fall_on
from rules.state import Declaration
from rules.tactics import is_called_on

_OPEN, _CLOSED = 0xE8A33D, 0x8A8F98
_STAKES = {"stop": "Stops it", "-2": "At -2", "-1": "At -1", "nothing": "No effect"}
WINDOW_CLOSED = "This window has closed."


class Post(NamedTuple):
    """A message for the channel."""

    message: Message
    replaces: int | None = None
    """The `scene_key` of the window whose message it is written over."""


def posts(view: View, grouped: GroupedEntries, scene_key: int | None, by: int | None) -> list[Post]:
    """The announcements and results of a step by the user `by`, in order.

    `scene_key` names the message of the exchange that was open before the step, if that can be reused.
    """
    announcements, later = grouped.announcements, grouped.later
    if later and not grouped.finished:
        announcements, later = [], announcements + later
    found = [Post(Message(page)) for page in pages(narrate(view, announcements), CONTENT_LIMIT)]
    for n, message in enumerate(results(view, grouped.finished)):
        found.append(Post(message, None if n or view.fight.by_post else scene_key))
    found += map(Post, results(view, later))
    fight = view.fight
    goes_on = (
        view.encounter.turn is not None and fight.turn_mark != fight.moment and not grouped.open and not fight.ended
    )
    if (
        fight.by_post
        and (grouped.finished or later)
        and goes_on
        and (user := fight.user_of(view.encounter.turn or 0)) != by
    ):
        call = f"{mention(user)}, it is still {escape(view.name(view.encounter.turn))}'s turn."
        found[-1] = Post(Message(call, found[-1].message.card, pings=(user,)))
    return found


def results(view: View, entries: list[LogEntry]) -> list[Message]:
    """Exchanges that have resolved, on as many messages as they need."""
    return [Message(card=Card(page, colour=_CLOSED)) for page in pages(narrate(view, entries), CARD_LIMIT)]


def window(view: View) -> Message | None:
    """The message of the open window, with its buttons. None if there is none."""
    fight = view.fight
    if not fight.scene or fight.window is None:
        return None
    lines = narrate(view, fight.scene)
    while length("\n".join(lines)) > CARD_LIMIT:
        lines[1:3] = ["… (all of it is in /encounter log)"]
    now = this_moment(view)
    rows: list[Row] = [
        (
            Button("Strike", StrikeButton(**now), "danger"),
            Button("Other…", OtherAnswerButton(**now), "primary"),
            Button("Pass", PassButton(**now)),
            Button("Pass this turn", PassThisTurnButton(**now)),
        )
    ]
    content = _waiting_for(view)
    for deed in awaiting_stakes(view.encounter)[:1]:
        victim = escape(view.name(stakes_fall_on(view.encounter, deed)))
        content.append(f"GM: what does {escape(view.name(deed.actor))}'s deed do to {victim}'s action, if it succeeds?")
        content.append(_roll_for(view, deed))
        offered = possible_stakes(view.encounter, deed)
        rows.append(tuple(Button(_STAKES[stakes], StakesButton(deed.actor, stakes, **now)) for stakes in offered))
    users = (fight.gm if id == WAITING_FOR_STAKES else fight.user_of(id) for id in fight.window.waits)
    pings = tuple(filter(None, dict.fromkeys(users))) if fight.by_post and not fight.paused else ()
    text = "\n".join([*([" ".join(map(mention, pings))] if pings else []), *content])
    return Message(clip(text, CONTENT_LIMIT), Card("\n".join(lines), colour=_OPEN), tuple(rows), pings=pings)


def _roll_for(view: View, deed: Declaration) -> str:
    """What an improvised deed will roll, for the GM who sets its stakes."""
    action = deed.action
    if not has_a_roll(action):
        return "There is **no roll**: it has no target and no difficulty, so it succeeds."
    against = f"{escape(view.name(action.target))}'s agility"
    against = against if action.difficulty is None else f"difficulty {action.difficulty}"
    if deed.actor in view.secret:
        return f"It is rolled against {against}."
    ruled = f", and {deed.circumstances:+} from the GM" if deed.circumstances else ""
    return f"It is rolled against {against}, with the player's own modifier of **{action.modifier:+}**{ruled}."


def _waiting_for(view: View) -> list[str]:
    fight = view.fight
    assert fight.window is not None
    if fight.paused or fight.deadline is None:
        return ["⏸ Paused. The window will have its full time again."]
    waited = [view.encounter[id] for id in fight.window.waits if id != WAITING_FOR_STAKES]
    called = [escape(f.name) for f in waited if is_called_on(view.encounter, f)]
    others = [escape(f.name) for f in waited if not is_called_on(view.encounter, f)]
    verb = "give cover" if view.encounter.phase == "cover" else "interfere"
    who = f"**{listing(called, 4)}** may {verb}" if called else ""
    if others:
        who += f", and so may {listing(others, 4)}" if called else f"{listing(others, 4)} may {verb}"
    time = (
        f"⏳ {durations.tell(max(1, round(fight.deadline - fight.since)))} to react; closes <t:{fight.deadline:.0f}:R>."
    )
    return [f"{who}.", time] if who else [time]
