"""The lines of text around a story: the last blow before it, and after it whose turn it is and for how long."""

from bot import durations
from bot.fight.automatic.advance import REMIND_AFTER
from bot.fight.last_blow import Blow
from bot.fight.matches import ARCHIVE_AFTER
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.render.live import tips
from bot.render.live.turn_controls import has_a_next_scene
from bot.render.text import bold, escape, last_word, mention, plural, shorten
from rules import Fighter
from rules.actions import ACTION_TYPES
from rules.combat.counters import price

_ROOM_BESIDE_A_MAP = 120
"""About how many characters a phone shows above a crowded tracker with a map, besides whose move it is."""


def called_up(fight: Fight) -> tuple[int, ...]:
    """Returns whom to notify of the turn: its player, unless their own move began it and they need no reminder."""
    return (fight.decider,) if fight.decider and (fight.call_up or fight.reminded) else ()


def with_last_blow(view: View, told: str, *, tells_it: bool) -> str:
    """Returns `told`, a story or a window's declared actions, with the "Last blow" line unless it `tells_it` itself.

    That line goes first. But a map leaves room for only the end of a long text, and then the line goes last.
    """
    since_the_blow = told[told.rfind("\n", 0, max(0, told.rfind("🎲"))) + 1 :] if tells_it else told
    if view.encounter.grid and not view.plain and len(since_the_blow + tips.line(view)) > _ROOM_BESIDE_A_MAP:
        return f"{told}\n{last_blow(view)}".strip()
    return told if tells_it else f"{last_blow(view)}\n{told}".strip()


def last_blow(view: View) -> str:
    """Returns a line that repeats the fight's latest attack, or "" if there has been none."""
    return f"-# Last blow: {blow_in_brief(view, blow)}." if (blow := view.fight.last_blow) else ""


def blow_in_brief(view: View, blow: Blow) -> str:
    """Tells an attack in a few words, as in "Ash hit Bandit for 2"."""
    harm = (blow.damage or 0) + (blow.stun or 0)
    who, target = escape(view.name(blow.attacker)), escape(view.name(blow.target))
    action_type = ACTION_TYPES.get(blow.deed)
    if action_type and action_type.family in ("grapple", "improvise"):
        told = f"{who}'s {action_type.name} on {target} {'succeeded' if blow.hit else 'failed'}"
    else:
        told = f"{who} {'hit' if blow.hit else 'missed'} {target}"
    return f"{told} for {harm}" if harm else told


def whose_move(view: View) -> str:
    """Returns the line that says who must act, and with what."""
    fight, holder, user = view.fight, view.encounter.holder, view.fight.decider
    if holder is None:
        return ""
    if fight.match_is_over:
        onward = "**Next scene** to go on" if has_a_next_scene(fight) else "**Rematch** to fight it again"
        closing = f"\n-# This thread closes after {durations.describe(ARCHIVE_AFTER)}."
        return f"Press {onward}, or **Review** to see how it turned.{closing * fight.in_own_thread}"
    if view.encounter.decided:
        return f"{mention(user) if user else 'The GM'} may end the fight."
    if fight.autoplays(holder.id):
        return f"The bot is playing {bold(holder.name)}{_with_what(view, holder)}."
    if not user:
        return f"It is {bold(holder.name)}'s turn{_with_what(view, holder)}."
    lead = f"⏰ A reminder for {mention(user)}: it is still" if fight.reminded else f"{mention(user)},"
    # The tracker's title names the fighter. A notification has no title, and a GM plays many.
    is_obvious = not fight.by_post and [f.id for f in view.encounter if fight.seats[f.id].user == user] == [holder.id]
    return f"{lead} your turn{'' if is_obvious else f' as {bold(holder.name)}'}{_with_what(view, holder)}."


def _with_what(view: View, fighter: Fighter) -> str:
    """Returns what the fighter has left to spend, as in ": 1 action, and a free Dagger attack"."""
    if fighter.id in view.secret:
        return ""
    second, due = fighter.sheet.second, price(fighter, "quick", second_weapon=True)
    if not (second and due and due.second_counter):
        return f": {plural(fighter.unused, 'action')}"
    name = last_word(second.name, (weapon.name for weapon in fighter.sheet.at_hand))
    what = "load" if second.kind == "gun" and not second.loaded else "attack"
    free = f"a free {escape(shorten(name, 20))} {what}"
    return f": {plural(fighter.unused, 'action')}, and {free}" if fighter.unused else f": no actions, but {free}"


def time_to_act(view: View) -> str:
    """Returns a line that says when the turn times out, or "" if it does not."""
    fight = view.fight
    if not (fight.turn_limit and fight.deadline and fight.decider) or fight.order:
        return ""
    left = round(fight.turn_limit * (1 - REMIND_AFTER)) if fight.reminded else fight.turn_limit
    return f"-# ⏳ {durations.describe(left)} to act, ending <t:{fight.deadline:.0f}:R>."
