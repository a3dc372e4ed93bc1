"""Formats a possible action for display, as a select option or a line of /odds."""

from bot.features.play.controls import action_value
from bot.fight.visible import View
from bot.render.live.action_labels import harm_of, result_of
from bot.render.log.narration import allowance
from bot.render.message import Option
from bot.render.text import listing, percent, plural
from rules import Manoeuvre
from rules.actions.melee import charge_bonus
from rules.board.movement import charge_distance
from rules.flow.declaring import Prepared
from rules.model.grid import HAZARD_DAMAGE, square_name
from rules.tactics.odds import forecast

_PURPOSES = {
    "quick": "the cheapest blow",
    "powerful": "the hardest blow",
    "strategic": "more likely to hit",
    "cautious": "gives you +1 defence until your next turn",
    "outreaching": "gives you +1 defence against shorter weapons",
    "hold": "grabs them",
    "wrench": "grabs them and hurts more",
    "choke": "stuns through any armor",
    "reversal": "takes control of the hold",
    "flee": "leave the fight, though enemies may interfere",
    "draw-and-shoot": "draws the bow and shoots",
}
"""What an action is for, where the summary in the rules only gives its numbers."""


def cost_of(prepared: Prepared) -> str:
    """Returns the action's cost as text, such as "2 actions"."""
    due = prepared.price
    return "free, second weapon" if due.second_counter else plural(due.actions, "action") if due.actions else "free"


def name_of(prepared: Prepared) -> str:
    """Returns the action's name with its weapon, such as "Quick attack · Sabre"."""
    action_type = prepared.attempt.action_type
    by_family = {"grapple": f"grapple: {action_type.name}", "manoeuvre": "manoeuvre"}
    if action_type.key == "step-in":
        return f"Step in for {prepared.attempt.target.name}"
    name = by_family.get(action_type.family, action_type.name)
    return name[0].upper() + name[1:] + (f" · {prepared.attempt.weapon.name}" if action_type.among else "")


def option_for(view: View, prepared: Prepared, *, with_chance: bool = True) -> Option:
    """Returns the select option for the action: its cost, chance to hit and damage, and what it is for."""
    _, _, target, weapon, action_type, action = prepared.attempt
    known = forecast(prepared) if action_type.contest and with_chance and target.id not in view.secret else None
    details = [cost_of(prepared)]
    if action_type.contest and with_chance:
        details.append(f"{percent(known.hit)} to hit" if known else "chance unknown")
    if power := action_type.strength(weapon):
        distance = action.charge or charge_distance(prepared.route, target) if prepared.attempt.may_charge else 0
        amount = harm_of(known) if known else f"power {power + charge_bonus(distance)}"
        details.append(amount + " with the charge" * bool(charge_bonus(distance)))
    if prepared.route:
        details.append(f"from {square_name(prepared.route.path[-1])}")
    if prepared.ends_on_a_hazard:
        details.append(f"you take {HAZARD_DAMAGE} damage there")
    if known and (result := result_of(target, known)):
        details.append("drops them" if result == "downs" else "they lose an action")
    if manoeuvre := prepared.attempt.manoeuvre:
        details += about_manoeuvre(view, prepared, manoeuvre)
    elif action_type.family == "move" and not view.encounter.grid and not prepared.attempt.actor.hold:
        details.append(allowance(prepared.allowance))
    else:
        details.append(_PURPOSES.get(action_type.key) or action_type.summary.split(";")[0])
    return Option(name_of(prepared), action_value(action), " · ".join(details))


def about_manoeuvre(view: View, prepared: Prepared, manoeuvre: Manoeuvre) -> list[str]:
    """Returns plain-text details of a manoeuvre: its uses left, extra targets and effects."""
    others, left = [view.name(id) for id in prepared.further_targets], prepared.attempt.actor.uses_left(manoeuvre)
    return [
        *([] if left is None else [f"{plural(left, 'use')} left"]),
        *([f"also {listing(others, 3)}"] if others else []),
        *(["knocks down"] if manoeuvre.knock_down else []),
        *filter(None, [manoeuvre.effect_name]),
    ]
