"""Armor, sharpness, being incapacitated, and healing."""

from typing import NamedTuple

from rules.combat.counters import rebalance
from rules.combat.draft import EncounterDraft
from rules.events import Changed, Wounded
from rules.model.abilities import Manoeuvre, Sharpness
from rules.model.dice import Roll, Score, success_roll
from rules.model.sheet import Armor, Sheet
from rules.model.state import Fighter

REST_DIFFICULTY = 5
HEALING = "Healing"
"""The skill that helps a rest."""


def armor_struck(sheet: Sheet, defence_die: int) -> Armor | None:
    """Returns the piece of armor that a blow hits, given the defender's unmodified die, or None if it hits none."""
    covered = 0
    for piece in sorted(sheet.armor, key=lambda piece: -piece.absorption):
        covered += piece.cover
        if covered >= defence_die:
            return piece
    return None


def split(power: int, sharpness: Sharpness) -> tuple[int, int]:
    """Splits a blow's power into (damage, stun)."""
    damage = power if sharpness == "sharp" else power // 2 if sharpness == "blunt" else 0
    return damage, power - damage


def land_blow(
    draft: EncounterDraft,
    by: int,
    target: int,
    power: int,
    sharpness: Sharpness,
    defence_die: int,
    *,
    charge: int = 0,
    least_stun: int = 0,
    in_water: bool = False,
) -> None:
    """Wounds the target with a blow that hit, after applying armor, sharpness and water."""
    victim = draft.e[target]
    armor = armor_struck(victim.sheet, defence_die)
    absorbed = min(power + charge, armor.absorption) if armor else 0
    damage, stun = split(power + charge - absorbed, sharpness)
    stun = max(least_stun, stun // 2 if in_water else stun)
    draft.emit(Wounded(target, damage, stun, by, power, charge, sharpness, armor.name if armor else None, absorbed))
    store_wounded(draft, victim.but(damage=victim.damage + damage, stun=victim.stun + stun))


def store_wounded(draft: EncounterDraft, fighter: Fighter) -> None:
    """Stores a fighter whose wounds or health changed, updates its counters, and knocks it out or wakes it up."""
    before, waiting = draft.e[fighter.id], draft.e.phase == "setup"
    if waiting:
        # Before the fight starts, counters that leave the penalty become unused, since nothing has been spent.
        fighter = fighter.but(unused=max(fighter.unused, fighter.sheet.speed - fighter.penalty - fighter.used))
    draft.put(rebalance(fighter))
    if before.awake and not fighter.awake:
        draft.emit(Changed("incapacitated", fighter.id))
        stop_fighting(draft, fighter.id)
        draft.change(fighter.id, on_ground=True)
    elif fighter.awake and not before.awake:
        draft.emit(Changed("recovered" if waiting else "woke", fighter.id))
        draft.change(fighter.id, on_ground=not waiting)


def stop_fighting(draft: EncounterDraft, fighter: int) -> None:
    """Ends the hold, cover, aim and defence bonuses of a fighter who is down or out."""
    end_hold(draft, fighter)
    draft.change(fighter, covering=None, evading="no", cautious=False, outreaching=0, aiming=False, drawn=None)


def end_hold(draft: EncounterDraft, fighter: int) -> None:
    if hold := draft.e[fighter].hold:
        draft.change(fighter, hold=None)
        draft.change(hold.partner, hold=None)


def rest_difficulty(days_rested: int | None, stated: int | None, healing: int = 0) -> int | None:
    """Returns the healing roll's difficulty, or None for no roll. Days of rest or a healer call for a roll."""
    return REST_DIFFICULTY if stated is None and (days_rested is not None or healing) else stated


class Week(NamedTuple):
    """One week of healing: the damage healed, and the roll to double it, if there was one."""

    healed: int
    rolled: tuple[Score, Score, bool] | None


def rest(
    sheet: Sheet, damage: int, weeks: int, days_rested: int, difficulty: int | None, roll: Roll, healing: int = 0
) -> list[Week]:
    """Heals week by week between fights, stopping when no damage is left. With no `difficulty`, nothing is rolled.

    `healing` is the Healing skill of whoever tends the wounds.
    """
    passed: list[Week] = []
    while damage and len(passed) < weeks:
        rolled = None
        if difficulty is not None:
            rolled = success_roll(
                roll, (("rest", days_rested), *[(HEALING, healing)] * bool(healing)), (("difficulty", difficulty),)
            )
        healed = min(damage, (1 + sheet.regeneration) * (2 if rolled and rolled[2] else 1))
        damage -= healed
        passed.append(Week(healed, rolled))
    return passed


def healed_between_fights(manoeuvre: Manoeuvre, damage: int) -> int:
    """Returns how much of the damage a helping manoeuvre heals with nothing to hurry it: all of its rounds at once."""
    return min(damage, manoeuvre.heal * (manoeuvre.rounds or damage))
