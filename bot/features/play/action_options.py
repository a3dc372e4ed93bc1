"""Formats a possible action for display, as a select option or a line of /odds."""

from bot.features.play.controls import action_value
from bot.fight.visible import View
from bot.render.message import Option
from bot.render.text import listing, percent, plural
from rules import Manoeuvre
from rules.actions.melee import charge_bonus
from rules.board.movement import charge_distance
from rules.flow.declaring import Prepared
from rules.model.grid import square_name
from rules.tactics.odds import chance_to_hit


def cost_of(prepared: Prepared) -> str:
    """Returns the action's cost as text, such as "2 actions"."""
    due = prepared.price
    return "second weapon's counter" if due.second_counter else plural(due.actions, "action") if due.actions else "free"


def name_of(prepared: Prepared) -> str:
    """Returns the action's name with its weapon, such as "Quick attack · Sabre"."""
    action_type = prepared.attempt.action_type
    by_family = {"grapple": f"grapple: {action_type.name}", "manoeuvre": "manoeuvre"}
    name = by_family.get(action_type.family, action_type.name)
    return name[0].upper() + name[1:] + (f" · {prepared.attempt.weapon.name}" if action_type.among else "")


def option_for(view: View, prepared: Prepared, *, with_chance: bool = True) -> Option:
    """Returns the select option for the action, showing its cost, chance to hit and power."""
    _, _, target, weapon, action_type, action = prepared.attempt
    details = [cost_of(prepared)]
    if action_type.contest and with_chance:
        details.append("chance unknown" if target.id in view.secret else f"{percent(chance_to_hit(prepared))} to hit")
    if action_type.family == "attack":
        charge = (
            charge_bonus(action.charge or charge_distance(prepared.route, target)) if prepared.attempt.may_charge else 0
        )
        details.append(f"power {action_type.strength(weapon) + charge}" + (" with the charge" if charge else ""))
    if manoeuvre := prepared.attempt.manoeuvre:
        details += about_manoeuvre(view, prepared, manoeuvre)
    if prepared.route:
        details.append(f"from {square_name(prepared.route.path[-1])}")
    if action_type.word not in ("quick", "powerful", "manoeuvre"):
        details.append(action_type.summary.removeprefix("half power, ").removeprefix("full power, ").split(";")[0])
    return Option(name_of(prepared), action_value(action), " · ".join(details))


def about_manoeuvre(view: View, prepared: Prepared, manoeuvre: Manoeuvre) -> list[str]:
    """Returns plain-text details of a manoeuvre: its power, uses left, extra targets and effects."""
    others, left = [view.name(id) for id in prepared.further_targets], prepared.attempt.actor.uses_left(manoeuvre)
    return [
        *([f"power {manoeuvre.power}"] if manoeuvre.power else []),
        *([] if left is None else [f"{plural(left, 'use')} left"]),
        *([f"also {listing(others, 3)}"] if others else []),
        *(["knocks down"] if manoeuvre.knock_down else []),
        *filter(None, [manoeuvre.effect_name]),
    ]
