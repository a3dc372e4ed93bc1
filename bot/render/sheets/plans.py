"""Describes the actions that a fighter has planned to take in formation."""

from collections.abc import Iterator

from bot.fight.visible import View
from bot.render.text import bold, escape, listing
from rules import Action, Fighter
from rules.actions import BY_WORD
from rules.actions.manoeuvres import is_helping
from rules.model.grid import square_name


def planned(view: View, fighter: Fighter, action: Action) -> str:
    """Describes one action that the fighter has planned to take in formation, during an ally's turn."""
    action_type = BY_WORD[action.word][0]
    what = f"“{escape(action.description)}”" if action.description else action_type.name
    if action.weapon:
        what = escape(action.weapon) if action_type.family == "manoeuvre" else f"{what} with {escape(action.weapon)}"
    if action.target is not None:
        what += f" on {listing([escape(view.name(id)) for id in action.targets])}"
    elif action_type.contest and not is_helping(fighter.sheet, action):
        what += " on the leader's target"
    for words, place in (("toward", action.toward), ("away from", action.away_from)):
        what += "" if place is None else f", {words} {escape(view.name(place))}"
    if action.heading:
        what += f", toward {square_name(action.heading)}"
    if action.square or action.where:
        what += f", to {square_name(action.square) if action.square else escape(action.where or '')}"
    return what


def plan_lines(view: View, fighter: Fighter) -> Iterator[str]:
    """Yields the fighter's formation plans as numbered lists, starting with the plan in progress."""
    if left := view.encounter.formation.get(fighter.id):
        yield f"{bold(fighter.name)} still has, this turn:"
        yield from (f"{n}. {planned(view, fighter, action)}" for n, action in enumerate(left, 1))
    for plan in fighter.plans:
        when = "every turn" if plan.repeat else "next turn"
        yield f"{bold(fighter.name)}, on {escape(view.name(plan.leader))}'s {when}:"
        yield from (f"{n}. {planned(view, fighter, action)}" for n, action in enumerate(plan.actions, 1))
