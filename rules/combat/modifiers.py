"""The modifiers to combat rolls from position, water, stances and effects."""

from typing import Literal

from rules.model.dice import Modifier
from rules.model.state import Declaration, Encounter, Fighter

MAX_CIRCUMSTANCES = 2
"""The largest bonus or penalty that a player may claim on a roll for the situation, such as high ground."""

Contest = Literal["melee", "missile", "grapple"]


def in_water(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the fighter is in water. A flier is above the water unless it is down (`on_ground`)."""
    if e.grid is None or fighter.square is None or e.grid.terrain(fighter.square) != "water":
        return False
    return fighter.on_ground or not fighter.sheet.flying


def position(fighter: Fighter, opponent: Fighter, contest: Contest, *, defending: bool) -> list[Modifier]:
    """Returns the fighter's modifier for being in a hold or on the ground."""
    hold = fighter.hold
    if hold is None and not fighter.on_ground:
        return []
    if hold and hold.partner == opponent.id:
        return [] if hold.position == "dominant" else [("in a hold", -1)]
    if fighter.on_ground and contest != "missile":
        return [("on the ground", -2)]
    if fighter.on_ground and defending:
        return [("on the ground", 1 if hold else 2)]
    return [("in a hold", -1)] if hold else []


def stance(defender: Fighter, attackers_reach: float | None) -> list[Modifier]:
    """Returns the defender's best bonus from evading, or from its own cautious or outreaching attack.

    `attackers_reach` is None for a missile.
    """
    if defender.evading != "no" and not defender.on_ground:
        return [("evade", 2)]
    if defender.cautious:
        return [("cautious", 1)]
    if attackers_reach is not None and attackers_reach < defender.outreaching:
        return [("outreaching", 1)]
    return []


def conditions(e: Encounter, fighter: Fighter, *, defending: bool) -> list[Modifier]:
    """Returns the fighter's modifiers from water and from its effects."""
    found = []
    if e.grid and fighter.sheet.swim_skill < 4 and in_water(e, fighter):
        found.append(("in water", fighter.sheet.swim_skill - 4))
    for effect in fighter.effects:
        if amount := effect.defence if defending else effect.attack:
            found.append(("circumstances" if effect.secret else effect.name, amount))
    return found


def circumstances(declaration: Declaration) -> list[Modifier]:
    """Returns the roll's situational bonus or penalty, and any penalty from an opponent's improvised action."""
    found = [("circumstances", declaration.circumstances)] if declaration.circumstances else []
    if declaration.spoiled:
        found.append(("spoiled", declaration.spoiled))
    return found
