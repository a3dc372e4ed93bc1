"""The messages of /check."""

from bot.controls.base import Control
from bot.features.dice.check_state import Attempt, Check
from bot.render.log.narration import natural, spell_out
from bot.render.message import CONTENT_LIMIT, Button, Message
from bot.render.text import bold, clip, escape, length, listing, mention, shorten

_MOST_IN_FULL = 10
"""With more rollers than this, a phone has no room for a line each."""
_LONGEST_NAME = 20


class RollButton(Control, verb="roll"):
    """Rolls for the caller's characters in the check with this id."""

    check: int


class RollTheRestButton(Control, verb="roll-rest"):
    """Lets a GM roll for everyone who has yet to."""

    check: int


def single(check: Check) -> str:
    """Returns the result of one character's check, with its sums."""
    (attempt,) = check.attempts
    assert attempt.result is not None
    own, other, success = attempt.result
    return (
        f"{bold(attempt.name)} tries {bold(check.skill)}{_opposed(check)}: **{_verdict(success)}**\n"
        f"{spell_out(own)} against {spell_out(other)}{natural(own, other)}"
    )


def of_several(check: Check, id: int = 0) -> Message:
    """Returns the message on which the results gather. It has buttons while anyone has yet to roll."""
    terms = _opposed(check) or f", difficulty {check.resisted[1]}"
    heading = f"A check of {bold(check.skill)}{terms}" + f", at {check.modifier:+}" * bool(check.modifier)
    passed = sum(attempt.result[2] for attempt in check.attempts if attempt.result)
    closing = "Press **Roll**." if check.waiting else f"**{passed} of {len(check.attempts)} succeeded.**"
    if check.down:
        closing = (
            f"Down, and not rolling: {listing([escape(shorten(x, _LONGEST_NAME)) for x in check.down], 4)}.\n{closing}"
        )
    text = "\n".join([f"{heading}:", *map(_line, check.attempts), closing])
    if len(check.attempts) > _MOST_IN_FULL or length(text) > CONTENT_LIMIT:
        text = clip("\n".join([f"{heading}:", *_in_brief(check), closing]), CONTENT_LIMIT)
    buttons = Button("Roll", RollButton(id), "primary"), Button("Roll the rest (GM)", RollTheRestButton(id))
    players = tuple(dict.fromkeys(attempt.player for attempt in check.waiting if attempt.player))
    return Message(text, rows=(buttons,) if check.waiting else (), pings=players)


def _opposed(check: Check) -> str:
    return f" against {bold(check.opponent)}'s {escape(check.resisted[0])}" if check.opponent else ""


def _verdict(success: bool) -> str:
    return "success" if success else "failure"


def _line(attempt: Attempt) -> str:
    if attempt.result is None:
        level = "" if attempt.is_secret else f" ({attempt.level:+})"
        return f"⏳ {bold(attempt.name)}{level}: {mention(attempt.player)} to roll"
    own, other, success = attempt.result
    sums = (f"🎲{x.die}" + ("+?" if x.modifiers is None else f"{x.total - x.die:+}") for x in (own, other))
    is_a_tie = None not in (own.modifiers, other.modifiers) and own.total == other.total
    why = natural(own, other) or " (a tie fails)" * is_a_tie
    return f"{bold(attempt.name)}: **{_verdict(success)}**, {' against '.join(sums)}{why}"


def _in_brief(check: Check) -> list[str]:
    lines = []
    for success in (True, False):
        who = [escape(shorten(x.name, _LONGEST_NAME)) for x in check.attempts if x.result and x.result[2] == success]
        lines += [f"**{_verdict(success).capitalize()}:** {', '.join(who)}"] * bool(who)
    players = list(dict.fromkeys(mention(attempt.player) for attempt in check.waiting))
    return lines + [f"⏳ To roll: {listing(players, len(players))}"] * bool(players)
