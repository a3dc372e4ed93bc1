"""The five styles of melee attack."""

from functools import partial

from rules.actions.action_type import (
    ActionType,
    Attempt,
    contest,
    not_grappling,
    standing,
    weapons_at_hand,
    within_reach,
)
from rules.combat.draft import EncounterDraft
from rules.combat.wounds import land_blow
from rules.model.state import Declaration, Fighter
from rules.refusals import refuse

RUN_UP = 5


def charge_bonus(metres: float) -> int:
    """Returns the power that a charge adds: 1 for each whole metre beyond `RUN_UP`."""
    return max(0, int(metres + 1e-9) - RUN_UP)


def _strike(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    _, actor, target, weapon, action_type, action = attempt
    parry = target.sheet.parrying_weapon
    if defence := contest(draft, attempt, declaration, [(weapon.name, weapon.combat)], [(parry.name, parry.combat)]):
        power, charge, wet = action_type.strength(weapon), charge_bonus(action.charge), attempt.in_water
        land_blow(draft, actor.id, target.id, power, weapon.sharpness, defence.die, charge=charge, in_water=wet)


def _longer_reach(attempt: Attempt) -> None:
    if attempt.weapon.reach <= attempt.target.sheet.longest_reach:
        raise refuse("does-not-outreach", weapon=attempt.weapon.name, target=attempt.target.name)


def _on_guard(fighter: Fighter, attempt: Attempt) -> Fighter:
    return fighter.but(cautious=True)


def _keep_at_bay(fighter: Fighter, attempt: Attempt) -> Fighter:
    return fighter.but(outreaching=max(fighter.outreaching, attempt.weapon.reach))


_style = partial(
    ActionType, family="attack", resolve=_strike, among=weapons_at_hand, kinds=("melee",),
    zone=within_reach, contest="melee", uses_weapon=True,
)  # fmt: skip

TYPES = (
    _style("quick", "quick", "quick attack", cost="quick", power="half", summary="half power"),
    _style(
        "powerful", "powerful", "powerful attack", cost="powerful", power="full",
        needs=(standing,),
        summary="full power; standing only",
    ),
    _style(
        "strategic", "strategic", "strategic attack", cost="powerful", power="half", bonus=1,
        needs=(standing, not_grappling),
        summary="half power, +1 to hit; standing, not in a hold",
    ),
    _style(
        "cautious", "cautious", "cautious attack", cost="powerful", power="half",
        needs=(standing,), on_declare=_on_guard,
        summary="half power, +1 defence until your next turn begins; standing only",
    ),
    _style(
        "outreaching", "outreaching", "outreaching attack", cost="powerful", power="full",
        needs=(standing, not_grappling), needs_of_target=(_longer_reach,), on_declare=_keep_at_bay,
        summary="full power, only against shorter reach, and +1 defence against it until your next turn begins; "
        "standing, not in a hold",
    ),
)  # fmt: skip
