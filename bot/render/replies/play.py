"""Replies to a player's actions, passes and plans."""

from collections.abc import Iterable, Sequence

from bot.fight.seat import Autoplay
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.render.menus.reactions import MODES
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.sheets import plan_lines
from bot.render.text import bold, clip, escape, listing
from rules import Fighter
from rules.tactics.auto_actions import Mode

DECLARED = "Declared."
PASSED = "Passed."
PASSED_FOR_THE_TURN = "You will not be waited for again this turn."
ONLY_IF_ATTACKED = "Until your next turn, you are waited for only when attacked or covering."
TURN_ENDED = "Turn ended."
TURN_ENDS_AFTER_PLANS = "Your turn ends once the formation's plans have played out."
PLAN_CANCELLED = "The plan is cancelled."


def still_called_on(fighters: Sequence[Fighter]) -> str:
    """Tells someone who pressed Only if attacked that this window waits for these fighters all the same."""
    return f"{ONLY_IF_ATTACKED} This window still waits for {listing([escape(f.name) for f in fighters])}."


def still_giving_cover(fighters: Sequence[Fighter]) -> str:
    """Tells someone who passed for the turn that these fighters will still be asked for cover."""
    return (
        f"{listing([escape(f.name) for f in fighters])} will not be asked to interfere again this turn, and still "
        "gives cover. To give that up too, press Pass this turn when you are asked for cover."
    )


def end_anothers_turn_question(holder: Fighter) -> str:
    """Asks a GM who has pressed End turn on a player's turn."""
    return f"It is {escape(holder.name)}'s turn. End it for them?"


def plans(view: View, fighters: Iterable[Fighter]) -> Message:
    """The formation plans of these fighters."""
    lines = [line for fighter in fighters for line in plan_lines(view, view.encounter[fighter.id])]
    if not lines:
        return Message("There is no plan. Make one with /formation plan, or with the tracker's Formation button.")
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "Formation"))


def reactions_set(who: Iterable[str], mode: Mode, keep: int) -> str:
    """Says what the mode now does for the fighters or characters with these names."""
    kept = f" It never spends its last {keep} unasked." if keep else ""
    return f"{listing(list(map(bold, who)))}: **{mode}**, {MODES[mode]}.{kept}"


def autoplay_set(fighters: Iterable[Fighter], level: Autoplay) -> str:
    """Confirms who plays the fighters."""
    who = listing([bold(fighter.name) for fighter in fighters])
    return f"The bot does not play {who}." if level == "off" else f"The bot plays {who}, at {level}."


def autoplay_is_stopped(fight: Fight, level: Autoplay) -> Message | None:
    """A warning for someone who hands a fighter over while the bot plays nobody."""
    return (
        Message("Autoplay has stopped for now, and goes on with **Resume**.")
        if fight.stopped and level != "off"
        else None
    )
