"""Throwing, bows and guns."""

import math
from collections.abc import Sequence
from functools import partial

from rules.actions.action_type import ActionType, Attempt, contest, not_grappling, weapons_at_hand, within
from rules.board.movement import Zone, where_is
from rules.combat.counters import price
from rules.combat.draft import EncounterDraft
from rules.combat.wounds import land_blow
from rules.events import Changed, Did
from rules.model.grid import SLACK
from rules.model.sheet import Weapon
from rules.model.state import Declaration, Dropped, Encounter, Fighter
from rules.refusals import refuse

AIM = 2
"""The bonus that aiming gives the next missile attack."""


def missile_range(attempt: Attempt) -> float:
    if attempt.action_type.key == "heave":
        return attempt.actor.sheet.power
    return attempt.weapon.range * (2 if attempt.action_type.key == "powerful-throw" else 1)


def range_penalty(distance: float, full_range: float) -> int:
    """Returns the modifier for distance: -1 for each whole tenth of `full_range`, so -3 at 35 m of 100 m."""
    return -int(10 * distance / full_range + SLACK) if full_range else 0


def _shoot(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    e, actor, target, weapon, action_type, action = attempt
    distance = math.dist(where_is(actor), where_is(target)) if e.grid else action.distance or 0
    attack = [(weapon.name, weapon.combat)]
    if actor.aiming:
        attack.append(("aim", AIM))
    if penalty := range_penalty(distance, missile_range(attempt)):
        attack.append(("range", penalty))
    draft.change(actor.id, aiming=False, drawn=None)
    if defence := contest(draft, attempt, declaration, attack, [("agility", target.sheet.agility)]):
        land_blow(draft, actor.id, target.id, weapon.power, weapon.sharpness, defence.die, in_water=attempt.in_water)
    if weapon.kind == "gun":
        draft.swap_weapon(actor.id, weapon, weapon.but(fired=weapon.fired + 1))
    elif action_type.parts_with_weapon and not weapon.natural:
        draft.swap_weapon(actor.id, weapon, None)
        draft.set(dropped=(*draft.e.dropped, Dropped(weapon, actor.id, target.square)))
        draft.emit(Changed("dropped-weapon", actor.id, text=weapon.name, square=target.square))


def _could_be_powerful(attempt: Attempt) -> bool:
    return price(attempt.actor, "powerful", attempt.with_second_weapon) is not None


def _in_range(attempt: Attempt) -> None:
    distance, limit = attempt.action.distance, missile_range(attempt)
    if distance is not None and distance > limit + SLACK:
        would_carry = attempt.action_type.key == "quick-throw" and distance <= 2 * limit
        way_out = "throw-harder" if would_carry and _could_be_powerful(attempt) else None
        raise refuse("out-of-range", way_out, weapon=attempt.weapon.name, range=limit, distance=distance)


def _within_range(attempt: Attempt) -> Zone:
    return within(attempt, missile_range(attempt))


def _can_leave_the_hand(attempt: Attempt) -> None:
    if attempt.weapon.natural:
        raise refuse("natural-weapon", weapon=attempt.weapon.name)


def _drawn(attempt: Attempt) -> None:
    if attempt.actor.drawn != attempt.weapon.name:
        way_out = "draw-and-shoot" if _could_be_powerful(attempt) else None
        raise refuse("bow-not-drawn", way_out, weapon=attempt.weapon.name)


def _not_drawn(attempt: Attempt) -> None:
    if attempt.actor.drawn == attempt.weapon.name:
        raise refuse("bow-drawn", weapon=attempt.weapon.name)


def _loaded(attempt: Attempt) -> None:
    if attempt.weapon.loaded < 1:
        raise refuse("gun-empty" if attempt.weapon.shots else "gun-holds-nothing", weapon=attempt.weapon.name)


def _has_room(attempt: Attempt) -> None:
    if not attempt.weapon.fired:
        raise refuse("gun-full" if attempt.weapon.shots else "gun-holds-nothing", weapon=attempt.weapon.name)


def _not_yet_aiming(attempt: Attempt) -> None:
    if attempt.actor.aiming:
        raise refuse("already-aiming", fighter=attempt.actor.name)


def _aim(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    draft.change(attempt.actor.id, aiming=True)
    draft.emit(Did(attempt.actor.id, "aim"))


def _draw(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    draft.change(attempt.actor.id, drawn=attempt.weapon.name)
    draft.emit(Did(attempt.actor.id, "draw-bow", attempt.weapon.name))


def _load(shots: int | None, draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    gun = attempt.weapon
    draft.swap_weapon(attempt.actor.id, gun, gun.but(fired=0 if shots is None else gun.fired - shots))
    draft.emit(Did(attempt.actor.id, attempt.action_type.key, gun.name))


def _bows(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    return [weapon for weapon in fighter.sheet.at_hand if weapon.kind == "bow"]


def _guns_to_load(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    return sorted((gun for gun in weapons_at_hand(e, fighter) if gun.kind == "gun"), key=lambda gun: not gun.fired)


def _guns_to_unload(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    return sorted(_guns_to_load(e, fighter), key=lambda gun: not gun.loaded)


_shot = partial(
    ActionType, family="attack", resolve=_shoot, among=weapons_at_hand,
    zone=_within_range, contest="missile", power="full", uses_weapon=True,
)  # fmt: skip
_gun = partial(ActionType, family="act", among=_guns_to_load, lacking="has no gun at hand", uses_weapon=True)

TYPES = (
    _shot(
        "quick-throw", "quick", "quick throw", cost="quick", kinds=("thrown",),
        needs=(_in_range,), parts_with_weapon=True,
        summary="the weapon leaves your hand",
    ),
    _shot(
        "powerful-throw", "powerful", "powerful throw", cost="powerful", kinds=("thrown",),
        needs=(_in_range,), parts_with_weapon=True,
        summary="the same at double range",
    ),
    _shot(
        "heave", "heave", "heave", cost="powerful", kinds=("melee",), bonus=-3,
        needs=(_can_leave_the_hand, _in_range), parts_with_weapon=True,
        summary="throw a melee weapon at -3, as many metres as your power",
    ),
    _shot(
        "loose", "quick", "bow shot", cost="quick", kinds=("bow",),
        needs=(_drawn, _in_range), keeps_bow_drawn=True,
        summary="needs a drawn bow",
    ),
    _shot(
        "draw-and-shoot", "powerful", "draw and shoot", cost="powerful", kinds=("bow",),
        needs=(_in_range,), keeps_bow_drawn=True,
        summary="both in one action",
    ),
    _shot(
        "fire", "quick", "gunshot", cost="quick", kinds=("gun",),
        needs=(_loaded, _in_range),
        summary="uses one shot",
    ),
    ActionType(
        "aim", "aim", "aim", "act", "quick", "+2 to your next missile attack; lost if you are hit; not in a hold",
        _aim, needs=(not_grappling, _not_yet_aiming), keeps_bow_drawn=True, done="takes aim",
    ),
    ActionType(
        "draw-bow", "draw-bow", "draw a bow", "act", "quick", "any action but aiming or shooting lets the string down",
        _draw, needs=(_not_drawn,), among=_bows, lacking="has no bow at hand", uses_weapon=True, done="draws {weapon}",
    ),
    _gun(
        "load", "load", "load", cost="quick", resolve=partial(_load, 1), needs=(_has_room,),
        summary="one shot into a gun", done="loads a shot into {weapon}",
    ),
    _gun(
        "unload", "unload", "unload", cost="quick", resolve=partial(_load, -1), needs=(_loaded,), among=_guns_to_unload,
        summary="one shot out of a gun", done="takes a shot out of {weapon}",
    ),
    _gun(
        "reload", "reload", "reload", cost="powerful", resolve=partial(_load, None), needs=(_has_room,),
        summary="fills a gun", done="reloads {weapon}",
    ),
)  # fmt: skip
