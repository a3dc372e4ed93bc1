"""What a sheet costs in points: the total against a budget, and the bill that lists each item with its price."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.render.sheets import facts
from bot.render.sheets.facts import Fact
from bot.render.text import bold, escape, length, plural
from rules import Sheet, Weapon
from rules.model.sheet import half
from rules.points import prices
from rules.points.budgets import EMPTY_BALANCE, PointBalance

_ALWAYS_LISTED = ("health", "speed", "stride", "agility", "grappling", "power")
_CHARGE = Fact("Charging", "long moves hit harder")
_TWO_WEAPONS = Fact("Two weapons", "an extra attack")
_NATURAL = Fact("Natural weapon", "never dropped")
_HEAVY = Fact("Heavy armor", f"absorbs over {prices.LIGHT_ARMOR} in all")
_SHORTER = {
    "health": "harm you can take",
    "agility": "dodging missiles",
    "grappling": "holds and throws",
    "power": "unarmed hits",
    "swim_skill": "fighting in water",
    "regeneration": "healing faster",
    "reach": "how far it hits",
    "range": "how far it hits",
}
"""Explanations that let a line of the bill fit a phone's width, by field."""


class _Line(NamedTuple):
    """One line of the bill, as Markdown. A heading has no price."""

    price: int | None
    label: str
    meaning: str = ""


def points_line(sheet: Sheet, balance: PointBalance = EMPTY_BALANCE, budget: int = 0) -> str:
    """Returns a line with what the sheet costs in points and, if there is a `budget`, how many are left to spend."""
    has = [f"budget {budget}"] if budget else []
    has += [f"{balance.awarded} awarded"] if balance.awarded else []
    has += [f"{given} granted free"] if budget and (given := balance.given(sheet)) else []
    left = balance.left(sheet, budget)
    verdict = [f"**{left} left**" if left >= 0 else f"⚠️ **{-left} over budget**"] if budget else []
    return " · ".join([f"Costs **{prices.points(sheet)} points**", *verdict]) + (f" ({' + '.join(has)})" if has else "")


def bill_lines(sheet: Sheet, room: int) -> list[str]:
    """Returns the bill as lines of Markdown that fit in `room` characters. Their prices add up to the sheet's points.

    A bill that is too long first loses its explanations. Then its last items share one line.
    """
    lines = list(_bill(sheet))
    if length("\n".join(map(_formatted, lines))) > room:
        lines = [line._replace(meaning="") for line in lines]
    shown, rest = [_formatted(line) for line in lines], list[int]()
    while lines and length("\n".join(shown)) > room:
        price = lines.pop().price
        rest += [] if price is None else [price]
        shown = [*map(_formatted, lines), _formatted(_Line(sum(rest), plural(len(rest), "more item")))]
    return shown


def _formatted(line: _Line) -> str:
    price = "" if line.price is None else f"`{line.price:\u00a0>3}` "
    return f"{price}{line.label}{f': {line.meaning}' if line.meaning else ''}"


def _priced(price: int, fact: Fact, field: str = "") -> _Line:
    return _Line(price, escape(fact.label), _SHORTER.get(field, fact.meaning))


def _bill(sheet: Sheet) -> Iterator[_Line]:
    listed = prices.price_list(sheet)
    own = listed | prices.movement_prices(sheet)
    for field, fact in facts.of_sheet(sheet).items():
        # Reach is paid for on the weapon that has the longest, which may be Unarmed.
        if field in _ALWAYS_LISTED or (field != "reach" and own[field]):
            yield _priced(own[field], fact, field)
    if own["charge"]:
        yield _priced(own["charge"], _CHARGE)
    for weapon in sheet.weapons:
        yield _Line(None, f"⚔️ {bold(weapon.name)} ({facts.of_slot(sheet, weapon).label})")
        yield from _weapon(sheet, weapon, listed)
    if unarmed := [line for line in _weapon(sheet, sheet.unarmed, listed) if line.price]:
        yield from (_Line(None, "**Unarmed**"), *unarmed)
    if natural := prices.natural_weapon_price(sheet):
        yield _priced(natural, _NATURAL)
    if listed["second weapon"]:
        yield _priced(listed["second weapon"], _TWO_WEAPONS)
    for piece, price in zip(sheet.armor, prices.armor_prices(sheet), strict=True):
        yield _Line(None, f"🪖 {bold(piece.name)} (armor)")
        yield _Line(price, f"Absorbs {piece.absorption}, on {piece.cover} of 6 die rolls")
    if heavy := prices.heavy_armor_price(sheet):
        yield _priced(heavy, _HEAVY)
    for x in sheet.manoeuvres:
        yield _Line(listed[f"manoeuvre:{x.name.casefold()}"], f"💫 {bold(x.name)}", "a manoeuvre")
    if sheet.skills:
        yield _Line(None, "**Skills**")
    for skill in sheet.skills:
        yield _priced(listed[f"skill:{skill.name.casefold()}"], facts.of_skill(skill))


def _weapon(sheet: Sheet, weapon: Weapon, listed: dict[str, int]) -> Iterator[_Line]:
    """Yields what is paid for this weapon. Attack, defence, reach and range are each paid once, on the best weapon."""
    numbers = facts.of_weapon(weapon)
    if weapon is prices.costliest_attack(sheet):
        yield from _attack(sheet, weapon)
    else:
        yield _Line(0, f"Combat {weapon.combat}, power {weapon.power}", "included")
    if weapon is prices.best_defence(sheet):
        parry = f"{weapon.combat:+} to parry" if weapon.kind == "melee" else "priced by your best combat"
        yield _Line(listed["defence"], "Defence", parry)
    for field, farthest in (("reach", prices.longest_melee(sheet)), ("range", prices.longest_missile(sheet))):
        if weapon is farthest and listed[field]:
            yield _priced(listed[field], numbers[field], field)


def _attack(sheet: Sheet, weapon: Weapon) -> Iterator[_Line]:
    numbers, price = facts.of_weapon(weapon), prices.attack_prices(sheet, weapon)
    combat = prices.attack_combat(sheet, weapon)
    meaning = f"{combat:+} to hit" if combat == weapon.combat else f"priced at your best, {combat}"
    yield _Line(price["combat"], numbers["combat"].label, meaning)
    hit = f"{half(weapon.power)} or {weapon.power}" if weapon.kind == "melee" else weapon.power
    yield _Line(price["power"], f"Power {weapon.power}, {weapon.sharpness}", f"hits for {hit}")
    if weapon.kind == "gun":
        yield _priced(price["missile"], numbers["shots"])
    elif price["missile"]:
        is_a_bow = weapon.kind == "bow"
        yield _Line(price["missile"], numbers["kind"].label, "dearer if you are fast" if is_a_bow else "hits from afar")
