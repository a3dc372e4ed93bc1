"""Each number on a sheet, with what it does in plain words. Sheets, the bill and the builder all use these."""

from typing import NamedTuple

from bot.render import counters
from bot.render.sheets.brief import speed
from bot.render.text import plural
from rules import Armor, Manoeuvre, Sheet, Skill, Weapon
from rules.combat.wounds import HEALING, armor_struck
from rules.model.abilities import Sharpness
from rules.model.sheet import half

_SHARPNESS: dict[Sharpness, str] = {
    "sharp": "all of it is lasting damage",
    "blunt": "half is lasting damage, and half is stun, which wears off",
    "padded": "all stun, which wears off",
}
_MISSILES = {
    "thrown": ("Thrown", "it leaves your hand"),
    "bow": ("Bow", "1 action to draw, and 1 to shoot"),
}
_MANOEUVRE_COSTS = {"quick": "costs 1 action", "powerful": "costs 2 actions", "full-turn": "costs all your actions"}


class Fact(NamedTuple):
    """A number such as "Speed 2", and its `meaning`, such as "2 actions a round". Both are plain text."""

    label: str
    meaning: str


def of_sheet(sheet: Sheet) -> dict[str, Fact]:
    """Returns the character's own numbers, keyed by their field names."""
    actions = f"1 action every {sheet.slow} rounds" if sheet.slow > 1 else f"{plural(sheet.speed, 'action')} a round"
    return {
        "health": Fact(f"Health {sheet.health}", "hits take it away, and at 0 you are down"),
        "speed": Fact(f"Speed {speed(sheet)}", actions),
        "stride": Fact(f"Stride {sheet.stride:g} m", "free move per action"),
        "swimming": Fact(f"Swimming {sheet.swimming:g} m", "free swim per action"),
        "flying": Fact(f"Flying {sheet.flying:g} m", "free flight per action"),
        "agility": Fact(f"Agility {sheet.agility}", f"{sheet.agility:+} to dodge missiles and to fight unarmed"),
        "grappling": Fact(f"Grappling {sheet.grapple}", f"{sheet.grapple:+} to hold or throw"),
        "power": Fact(f"Power {sheet.power}", f"unarmed, {_blow(sheet.power)}"),
        "reach": Fact(f"Reach {sheet.reach:g} m", "how far you hit unarmed"),
        "swim_skill": Fact(f"Swim skill {sheet.swim_skill}", f"takes {sheet.swim_skill} off the -4 for being in water"),
        "regeneration": Fact(f"Regeneration {sheet.regeneration}", f"a week's rest heals {1 + sheet.regeneration}"),
    }


def of_weapon(weapon: Weapon) -> dict[str, Fact]:
    """Returns the weapon's numbers, keyed by their field names."""
    is_melee = weapon.kind == "melee"
    facts = {
        "combat": Fact(f"Combat {weapon.combat}", f"{weapon.combat:+} to hit{' and to parry' * is_melee}"),
        "power": Fact(f"Power {weapon.power}", _blow(weapon.power) if is_melee else _hit(weapon.power)),
        "sharpness": _sharpness(weapon.sharpness),
    }
    if is_melee:
        return facts | {
            "reach": Fact(f"Reach {weapon.reach:g} m", "how far it hits. Longest reach takes the first turn")
        }
    facts["range"] = Fact(f"Range {weapon.range:g} m", f"-1 to hit for every {weapon.range / 10:g} m")
    if weapon.kind == "gun":
        return facts | {"shots": Fact(f"Shots {weapon.loaded} of {weapon.shots}", "then it needs reloading")}
    return facts | {"kind": Fact(*_MISSILES[weapon.kind])}


def of_slot(sheet: Sheet, weapon: Weapon) -> Fact:
    """Returns where the weapon is carried. The meaning is empty for a main weapon."""
    if sheet.is_second(weapon):
        return Fact("second weapon", "one extra quick attack a round")
    if weapon.natural:
        return Fact("natural", "always at hand, never dropped")
    if weapon.slot == "stowed":
        return Fact("stowed", "1 action to take it in hand")
    if weapon.slot == "second" and weapon.hands == 1:
        return Fact("second hand", "alone, it gives no extra attack")
    return Fact("both hands" if weapon.hands == 2 else "main hand", "")


def of_armor(sheet: Sheet, piece: Armor) -> dict[str, Fact]:
    """Returns the numbers of one of the sheet's pieces of armor, keyed by their field names."""
    faces = [die for die in range(1, 7) if armor_struck(sheet, die) is piece]
    if not faces:
        when = "no use, as other armor takes every hit"
    elif len(faces) == 6:
        when = "every hit strikes it"
    else:
        shown = f"{faces[0]} to {faces[-1]}" if len(faces) > 1 else faces[0]
        when = f"a hit strikes it when your defence die shows {shown}"
    return {
        "cover": Fact(f"Cover {piece.cover}", when),
        "absorption": Fact(f"Absorption {piece.absorption}", f"that hit takes {piece.absorption} less"),
    }


def of_skill(skill: Skill) -> Fact:
    """Returns the skill's level. The label has the skill's name, which is user text."""
    rests = ", and for the party's rests" * (skill.name.casefold() == HEALING.casefold())
    return Fact(f"{skill.name} {skill.level}", f"{skill.level:+} in a /check{rests}")


def in_a_line(piece: Weapon | Armor) -> str:
    """Says what a weapon or a piece of armor does, in plain text that fits an option of a select."""
    if isinstance(piece, Armor):
        return f"Armor: a hit takes {piece.absorption} less health, on {piece.cover} of your 6 defence rolls"
    numbers = of_weapon(piece)
    distance = numbers["reach" if piece.kind == "melee" else "range"].label.lower()
    others = [piece.sharpness, distance, *["both hands"] * (piece.hands == 2)]
    return f"{piece.combat:+} to hit; {numbers['power'].meaning}; {', '.join(others)}"


def of_manoeuvre(x: Manoeuvre, *, with_secrets: bool = True) -> list[Fact]:
    """Returns the manoeuvre's numbers. A label may have the name of its effect, which is user text."""
    facts = [Fact(x.cost.capitalize(), _MANOEUVRE_COSTS[x.cost])]
    facts += [
        Fact("No roll", "it helps you or an ally") if x.helps else Fact(f"Combat {x.combat}", f"{x.combat:+} to hit")
    ]
    facts += [Fact(f"Power {x.power}", _hit(x.power)), _sharpness(x.sharpness)] if x.power else []
    facts += [Fact(f"Reach {x.reach:g} m", "how far away it works")]
    facts += [Fact(f"Targets {x.targets}", f"up to {x.targets} at once")] if x.targets > 1 else []
    facts += [Fact(f"Uses {x.uses}", "in each fight")] if x.uses else []
    facts += [Fact("Knocks down", "a hit puts the target on the ground")] if x.knock_down else []
    if x.effect_name and (with_secrets or not x.secret):
        terms = [*counters.effect_terms(x), f"for {plural(x.rounds, 'round')}" if x.rounds else "for the fight"]
        facts += [Fact(f"Leaves {x.effect_name}", ", ".join(terms))]
    return facts


def _sharpness(sharpness: Sharpness) -> Fact:
    return Fact(sharpness.capitalize(), _SHARPNESS[sharpness])


def _hit(power: int) -> str:
    return f"a hit takes {power} health"


def _blow(power: int) -> str:
    return _hit(power) if half(power) == power else f"a quick hit takes {half(power)} health, a powerful one {power}"
