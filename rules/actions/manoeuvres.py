"""Manoeuvres: actions whose cost, attack and effect are defined on a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from rules.actions.action_type import ActionType, Attempt, contest, within_reach
from rules.combat.draft import EncounterDraft
from rules.combat.effects import add_effect
from rules.combat.wounds import land_blow
from rules.commands import SetEffect
from rules.events import Changed, Did
from rules.model.abilities import Manoeuvre, PaidCost
from rules.model.sheet import Sheet, Weapon
from rules.model.state import Action, Declaration, Fighter
from rules.refusals import refuse


def _attack(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    _, actor, target, weapon, _, _ = attempt
    manoeuvre, parry = attempt.manoeuvre, target.sheet.parrying_weapon
    assert manoeuvre is not None
    defence = contest(draft, attempt, declaration, [(weapon.name, weapon.combat)], [(parry.name, parry.combat)])
    if defence is None:
        return
    if manoeuvre.power:
        land_blow(draft, actor.id, target.id, weapon.power, weapon.sharpness, defence.die, in_water=attempt.in_water)
    if manoeuvre.knock_down and not draft.e[target.id].on_ground:
        draft.change(target.id, on_ground=True)
        draft.emit(Changed("fell", target.id))
    _leave_effect(draft, manoeuvre, target)


def _help(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    assert attempt.manoeuvre is not None
    if attempt.action.target not in (declaration.action.others or ()):
        draft.emit(Did(attempt.actor.id, attempt.action_type.key, attempt.weapon.name))
    _leave_effect(draft, attempt.manoeuvre, attempt.target)


def _leave_effect(draft: EncounterDraft, x: Manoeuvre, bearer: Fighter) -> None:
    if name := x.effect_name:
        add_effect(draft, SetEffect(bearer.id, name, x.attack, x.defence, x.rounds, x.damage, x.stun, x.heal, x.secret))


def _count_use(fighter: Fighter, attempt: Attempt) -> Fighter:
    assert attempt.manoeuvre is not None
    if not attempt.manoeuvre.uses:
        return fighter
    return fighter.but(manoeuvres_used=(*fighter.manoeuvres_used, attempt.weapon.name))


def check_use(attempt: Attempt) -> None:
    """Checks that the manoeuvre has a use left and that its targets are valid. Runs only on declaration."""
    e, actor, target, _, _, action = attempt
    manoeuvre, targets = attempt.manoeuvre, (target.id, *(action.others or ()))
    if manoeuvre is None:
        raise refuse("one-target-only")
    if actor.uses_left(manoeuvre) == 0:
        raise refuse("no-uses-left", fighter=actor.name, manoeuvre=manoeuvre.name)
    if len(targets) > manoeuvre.targets:
        raise refuse("too-many-targets", manoeuvre=manoeuvre.name, most=manoeuvre.targets, named=len(targets))
    for other in map(e.__getitem__, targets):
        other.require_present()
        if targets.count(other.id) > 1:
            raise refuse("target-twice", target=other.name)
        if other.id == actor.id and not manoeuvre.helps:
            raise refuse("own-target", fighter=actor.name)
        if other.side != actor.side and manoeuvre.helps and min(manoeuvre.attack, manoeuvre.defence) < 0:
            raise refuse("only-for-allies", manoeuvre=manoeuvre.name, target=other.name)


_HARMING = ActionType(
    "manoeuvre", "manoeuvre", "manoeuvre", "manoeuvre", "quick",
    "an attack from the sheet, with its own cost; each target is rolled for apart, and parries as in melee",
    _attack, on_declare=_count_use, among=lambda e, fighter: fighter.sheet.manoeuvres_as_weapons,
    lacking="has no manoeuvre", zone=within_reach, contest="melee", power="full",
)  # fmt: skip
HELPING = replace(
    _HARMING,
    key="helping-manoeuvre",
    name="helping manoeuvre",
    summary="one that wounds nobody, and gives at least as much as it takes; it needs no roll, "
    "and with no target it is for its user",
    resolve=_help,
    contest=None,
    power="none",
    done="uses {weapon}",
)
TYPES = (_HARMING, HELPING)
_AT_EACH_COST = {(each is HELPING, cost): replace(each, cost=cost) for each in TYPES for cost in get_args(PaidCost)}


def action_type_for(manoeuvre: Manoeuvre) -> ActionType:
    """Returns the action type for the manoeuvre: attacking or helping, and with the manoeuvre's own cost."""
    return _AT_EACH_COST[manoeuvre.helps, manoeuvre.cost]


def manoeuvre_types(sheet: Sheet, *, helping: bool) -> Iterator[tuple[ActionType, Weapon]]:
    """Yields (action type, weapon) for the sheet's helping manoeuvres if `helping`, or its attacking ones if not."""
    pairs = zip(sheet.manoeuvres, sheet.manoeuvres_as_weapons, strict=True)
    return ((action_type_for(manoeuvre), weapon) for manoeuvre, weapon in pairs if manoeuvre.helps == helping)


def is_helping(sheet: Sheet, action: Action) -> bool:
    """Returns whether the action is one of the sheet's helping manoeuvres."""
    manoeuvre = sheet.manoeuvre(action.weapon) if action.word == HELPING.word else None
    return manoeuvre is not None and manoeuvre.helps
