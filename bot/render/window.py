"""Renders the message of an open window: the declared actions, the deadlines and the buttons."""

from collections import defaultdict
from collections.abc import Iterator

from bot import durations
from bot.controls.channel import (
    OnlyIfAttackedButton,
    OtherAnswerButton,
    PassButton,
    PassThisTurnButton,
    StakesButton,
    StrikeButton,
)
from bot.fight.automatic.advance import REMIND_AFTER
from bot.fight.state import WAITING_FOR_STAKES
from bot.fight.visible import View
from bot.render.log.narration import narrate
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message, Row
from bot.render.plain import plain
from bot.render.scope import this_moment
from bot.render.text import BELOW, clip, escape, length, listing, mention
from bot.render.turn_controls import resume_button
from rules.combat.stakes import has_a_roll, possible_stakes, stakes_fall_on
from rules.events import Passed
from rules.flow.exchange import awaiting_stakes
from rules.model.state import Declaration
from rules.tactics.auto_actions import is_called_on

_COLOUR = 0xE8A33D
_STAKES = {"stop": "Stops it", "-2": "At -2", "-1": "At -1", "nothing": "No effect"}
_MOST_WAITS = 4
_ROOM_FOR_ACTIONS = 700
"""The most characters for the list of declared actions. The rest of the message needs the remaining room."""


def window(view: View) -> Message | None:
    """Returns the open window's message with its buttons, or None if no window is open."""
    fight = view.fight
    if not fight.open_exchange or fight.window is None:
        return None
    actions, card = _actions(view)
    content, rows = [*actions, *_deadline_lines(view)], [_answer_buttons(view)]
    for deed in awaiting_stakes(view.encounter)[:1] if fight.mode.has_gm else []:
        victim = escape(view.name(stakes_fall_on(view.encounter, deed)))
        content.append(f"GM: what does {escape(view.name(deed.actor))}'s deed do to {victim}'s action, if it succeeds?")
        content.append(_roll_for(view, deed))
        offered, now = possible_stakes(view.encounter, deed), this_moment(view)
        rows.append(tuple(Button(_STAKES[stakes], StakesButton(deed.actor, stakes, **now)) for stakes in offered))
    if fight.paused == "gm" or fight.stopped:
        rows.insert(0, (resume_button(view),))
    pings = tuple(filter(None, fight.awaited())) if fight.by_post else ()
    if pings:
        content.insert(0, ("⏰ A reminder for " if fight.reminded else "") + " ".join(map(mention, pings)))
    message = Message(clip("\n".join(content), CONTENT_LIMIT), card, tuple(rows), pings=pings)
    return plain(message) if view.plain else message


def _actions(view: View) -> tuple[list[str], Card | None]:
    """Returns the declared actions as content lines, and a card with each action's cost and movement."""
    if view.display == "full":
        return [], Card("\n".join(_truncated(narrate(view, view.fight.open_exchange), CARD_LIMIT)), colour=_COLOUR)
    lines, details = [], []
    for entry in view.fight.open_exchange:
        for told in () if isinstance(entry, Passed) else narrate(view, [entry]):
            line, _, detail = told.partition(BELOW)
            lines.append(line)
            details += [f"{escape(view.name(getattr(entry, 'fighter', None)))}: {detail}"] if detail else []
    card = Card("\n".join(_truncated(details, _ROOM_FOR_ACTIONS)), colour=_COLOUR) if details else None
    return _truncated(lines, _ROOM_FOR_ACTIONS), card


def _truncated(lines: list[str], room: int) -> list[str]:
    while len(lines) > 2 and length("\n".join(lines)) > room:
        lines[1:3] = ["… (all of it is in /encounter log)"]
    return lines


def _answer_buttons(view: View) -> Row:
    now = this_moment(view)
    return (
        Button("Strike", StrikeButton(**now), "danger"),
        Button("Other…", OtherAnswerButton(**now), "primary"),
        Button("Pass", PassButton(**now)),
        Button("Pass this turn", PassThisTurnButton(**now)),
        *([Button("Only if attacked", OnlyIfAttackedButton(**now))] if view.encounter.phase == "interference" else []),
    )


def _deadline_lines(view: View) -> Iterator[str]:
    """Yields who may answer and by when, a line per deadline. Fighters who are not under attack come last."""
    fight, encounter = view.fight, view.encounter
    assert fight.window is not None
    if fight.paused or fight.deadline is None:
        yield "⏸️ Paused. The window will have its full time again."
        return
    sharing: dict[tuple[bool, bool, float], list[str]] = defaultdict(list)
    for id, until in fight.window.waits.items():
        if id != WAITING_FOR_STAKES:
            untimed = fight.by_post and fight.is_bystander(id)
            sharing[not is_called_on(encounter, encounter[id]), untimed, until].append(escape(view.name(id)))
    verb = "give cover" if encounter.phase == "cover" else "interfere"
    for (bystanders, untimed, until), names in sorted(sharing.items())[:_MOST_WAITS]:
        who = listing(names, 4)
        if not bystanders:
            yield f"⏳ **{who}** may {verb}: {_time(view, until)}"
        elif untimed:
            yield f"{who} may join in meanwhile."
        else:
            yield f"{who} may join in, but need not answer: {_time(view, until)}"
    if until_ruled := fight.window.waits.get(WAITING_FOR_STAKES):
        allowed = "" if fight.reminded else f" {durations.describe(fight.window_seconds)}"
        yield f"⏳ The GM has{allowed} to set the stakes, ending <t:{until_ruled:.0f}:R>."


def _time(view: View, until: float) -> str:
    """Formats a deadline as both a duration and a countdown, since a client's countdown can freeze."""
    fight = view.fight
    began = fight.since + REMIND_AFTER * fight.window_seconds if fight.reminded else fight.since
    return f"{durations.describe(max(1, round(until - began)))}, ending <t:{until:.0f}:R>."


def _roll_for(view: View, deed: Declaration) -> str:
    """Says what an improvised action is rolled against, for the GM who must decide what a success does."""
    action = deed.action
    if not has_a_roll(action):
        return "There is **no roll**: it has no target and no difficulty, so it succeeds."
    against = f"{escape(view.name(action.target))}'s agility"
    against = against if action.difficulty is None else f"difficulty {action.difficulty}"
    if deed.actor in view.secret:
        return f"It is rolled against {against}."
    ruled = f", and {deed.circumstances:+} from the GM" if deed.circumstances else ""
    return f"It is rolled against {against}, with the player's own modifier of **{action.modifier:+}**{ruled}."
