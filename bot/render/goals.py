"""Puts goals, and how they decided a fight, into words. Everything here returns Markdown."""

from collections.abc import Callable

from bot.fight.state import PARTY
from bot.fight.visible import View
from bot.render.text import bold, escape, listing, plural, shorten
from rules import Encounter
from rules.model.goals import Goal, Verdict

NameOf = Callable[[int], str]
"""Returns a fighter's name, given its id."""
_MOST_SIDES, _MOST_PROTECTED = 3, 3


def in_full(goal: Goal, name_of: NameOf) -> str:
    """Returns a sentence such as "**Party** must defeat Ogre by the end of round 4."."""
    who = escape(name_of(goal.fighter)) if goal.fighter else ""
    what = {
        "survive": "survive",
        "defeat": f"defeat {who}",
        "escape": f"help {who} escape" if who else "escape",
        "protect": f"protect {who}",
    }[goal.kind]
    when = f" {'until' if goal.kind == 'survive' else 'by'} the end of round {goal.rounds}" if goal.rounds else ""
    return f"{bold(goal.side)} must {what}{when}."


def result(verdict: Verdict, name_of: NameOf) -> str:
    """Returns a sentence such as "**Foes** won: Wren is down."."""
    goal = verdict.goal
    lead = f"{bold(verdict.winner)} won" if verdict.winner else f"{bold(goal.side if goal else 'Nobody')} lost"
    return f"{lead}: {reason(verdict, name_of)}."


def reason(verdict: Verdict, name_of: NameOf) -> str:
    """Returns why the fight was decided, as in "Wren is down"."""
    if (goal := verdict.goal) is None:
        return "the GM says so"
    who = escape(name_of(goal.fighter)) if goal.fighter else ""
    if verdict.why == "met":
        won = {"survive": f"they held out for {plural(verdict.round, 'round')}", "defeat": f"{who} is defeated"}
        return won.get(goal.kind, f"{who or 'they'} escaped")
    if verdict.why == "late":
        undone = f"{who} was defeated" if goal.kind == "defeat" else f"{who or escape(goal.side)} escaped"
        return f"time ran out before {undone}"
    return f"{who} is down" if verdict.why == "down" else f"{who} got away"


def on_the_tracker(view: View) -> list[str]:
    """Returns a line for each side that has goals, with how they stand, as in "🎯 Survive 2 more rounds"."""
    encounter, lines = view.encounter, []
    sides = sorted(dict.fromkeys(goal.side for goal in encounter.goals_in_play), key=lambda side: side != PARTY)
    for side in sides[:_MOST_SIDES]:
        goals = [goal for goal in encounter.goals_in_play if goal.side == side]
        protected = [goal.fighter for goal in goals if goal.kind == "protect"]
        parts = [_progress(encounter, goal, goal.fighter in protected) for goal in goals if goal.kind != "protect"]
        escorted = [goal.fighter for goal in goals if goal.kind == "escape"]
        if wards := [_name(encounter, x) for x in goals if x.kind == "protect" and x.fighter not in escorted]:
            parts.append(f"protect {listing(wards, _MOST_PROTECTED)}")
        told = " · ".join(parts)
        told = f"{told[0].upper()}{told[1:]}" if sides == [PARTY] else f"{escape(shorten(side, 20))}: {told}"
        lines.append(f"Goal: {told}" if view.plain else f"🎯 **{told}**")
    return lines


def _name(encounter: Encounter, goal: Goal) -> str:
    return escape(shorten(encounter[goal.fighter].name, 24)) if goal.fighter else ""


def _progress(encounter: Encounter, goal: Goal, is_protected: bool) -> str:
    left = (goal.rounds or 0) - max(1, encounter.round) + 1
    has_begun = encounter.phase != "setup"
    is_the_last = left <= 1 and has_begun
    if goal.kind == "survive":
        return f"survive {'this round' if is_the_last else plural(left, 'more round' if has_begun else 'round')}"
    when = "" if not goal.rounds else " this round" if is_the_last else f" within {plural(left, 'round')}"
    if who := _name(encounter, goal):
        if not (fighter := encounter[goal.fighter or 0]).in_fight:
            when += f" (but {who} {fighter.why_not_in_fight})"
        return f"defeat {who}{when}" if goal.kind == "defeat" else f"get {who} out{' alive' * is_protected}{when}"
    side = [fighter for fighter in encounter if fighter.side == goal.side]
    out = sum(fighter.out == "fled" for fighter in side)
    return f"escape{when}" + (f": {out} of {out + sum(fighter.in_fight for fighter in side)} out" if out else "")
