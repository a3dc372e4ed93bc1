"""Manoeuvres: actions whose cost, attack and effect are on a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from rules.actions.action_type import ActionType, Attempt, contest, within_reach
from rules.combat.draft import EncounterDraft
from rules.combat.effects import put_on
from rules.combat.modifiers import in_water
from rules.combat.wounds import land_blow
from rules.commands import SetEffect
from rules.events import Changed, Did
from rules.model.abilities import Manoeuvre, PaidCost
from rules.model.sheet import Sheet, Weapon
from rules.model.state import Action, Declaration, Fighter
from rules.refusals import refuse


def _attack(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    e, actor, target, weapon, _, _ = attempt
    manoeuvre, parry = attempt.manoeuvre, target.sheet.parrying_weapon
    assert manoeuvre is not None
    defence = contest(draft, attempt, declaration, [(weapon.name, weapon.combat)], [(parry.name, parry.combat)])
    if defence is None:
        return
    if manoeuvre.power:
        wet = in_water(e, actor) or in_water(e, target)
        land_blow(draft, actor.id, target.id, manoeuvre.power, manoeuvre.sharpness, defence.die, in_water=wet)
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
        put_on(draft, SetEffect(bearer.id, name, x.attack, x.defence, x.rounds, x.damage, x.stun, x.heal, x.secret))


def _count_use(fighter: Fighter, attempt: Attempt) -> Fighter:
    assert attempt.manoeuvre is not None
    if not attempt.manoeuvre.uses:
        return fighter
    return fighter.but(manoeuvres_used=(*fighter.manoeuvres_used, attempt.weapon.name))


def check_use(attempt: Attempt) -> None:
    """What is asked only as a manoeuvre is declared: that a use is left, and that its targets will do."""
    e, actor, target, _, _, action = attempt
    manoeuvre, targets = attempt.manoeuvre, (target.id, *(action.others or ()))
    if manoeuvre is None:
        raise refuse("one-target-only")
    if actor.uses_left(manoeuvre) == 0:
        raise refuse("no-uses-left", fighter=actor.name, manoeuvre=manoeuvre.name)
    if len(targets) > manoeuvre.targets:
        raise refuse("too-many-targets", manoeuvre=manoeuvre.name, most=manoeuvre.targets, named=len(targets))
    for other in map(e.__getitem__, targets):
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
    lacking="has no manoeuvre", goal=within_reach, contest="melee", power="full",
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
ROWS = (_HARMING, HELPING)
_AT_EACH_COST = {(row is HELPING, cost): replace(row, cost=cost) for row in ROWS for cost in get_args(PaidCost)}


def row_for(manoeuvre: Manoeuvre) -> ActionType:
    """The row of the table, with this manoeuvre's cost."""
    return _AT_EACH_COST[manoeuvre.helps, manoeuvre.cost]


def rows_of(sheet: Sheet, *, helping: bool) -> Iterator[tuple[ActionType, Weapon]]:
    """The sheet's manoeuvres that attack, or those that help."""
    pairs = zip(sheet.manoeuvres, sheet.manoeuvres_as_weapons, strict=True)
    return ((row_for(manoeuvre), weapon) for manoeuvre, weapon in pairs if manoeuvre.helps == helping)


def is_helping(sheet: Sheet, action: Action) -> bool:
    """Whether the action is one of the sheet's manoeuvres that help."""
    manoeuvre = sheet.manoeuvre(action.weapon) if action.word == HELPING.word else None
    return manoeuvre is not None and manoeuvre.helps
