"""A sheet's numbers without explanations, for places with little room: suggestions, menus and the audit trail."""

from collections.abc import Iterator

from bot.render import counters
from bot.render.text import bold, escape, plural
from rules import Armor, Manoeuvre, Sheet, Weapon
from rules.model.sheet import half
from rules.points.prices import points


def speed(sheet: Sheet) -> str:
    """Formats the speed as users type it: "3", or "1/2" for a slow fighter."""
    return f"1/{sheet.slow}" if sheet.slow > 1 else str(sheet.speed)


def weapon(w: Weapon) -> str:
    """Formats the weapon's numbers as plain text, without its name."""
    power = f"{half(w.power)}-{w.power}" if w.kind == "melee" else w.power
    parts = [f"combat {w.combat}", f"power {power}", w.sharpness]
    parts.append(f"reach {w.reach:g} m" if w.kind == "melee" else f"{w.kind}, range {w.range:g} m")
    parts += [f"{w.loaded} of {w.shots} shots"] if w.kind == "gun" else []
    parts += {0: ["natural"], 1: [], 2: ["two hands"]}[w.hands]
    return ", ".join(parts)


def armor(piece: Armor) -> str:
    """Formats the armor's numbers as plain text, without its name."""
    return f"cover {piece.cover}, absorbs {piece.absorption}"


def manoeuvre(x: Manoeuvre) -> str:
    """Formats the manoeuvre's numbers and effect as plain text, without its name."""
    parts = [x.cost, "no roll" if x.helps else f"combat {x.combat}"]
    parts += [f"power {x.power}", x.sharpness] if x.power else []
    parts += [f"reach {x.reach:g} m", *([f"up to {x.targets} targets"] if x.targets > 1 else [])]
    parts += [f"{plural(x.uses, 'use')} a fight"] if x.uses else []
    parts += ["knocks down"] if x.knock_down else []
    if x.effect_name:
        terms = [*counters.effect_terms(x), plural(x.rounds, "round") if x.rounds else "for the fight"]
        parts.append(f"leaves {x.effect_name} ({', '.join(terms)})")
    return ", ".join(parts)


def numbers(sheet: Sheet) -> dict[str, str]:
    """Returns the sheet's numbers as text, keyed by their field names in a sheet file."""
    other_fields = ("stride", "swimming", "flying", "reach", "swim_skill", "regeneration")
    return {
        "health": str(sheet.health),
        "speed": speed(sheet),
        **{field: f"{getattr(sheet, field):g}" for field in ("power", "agility")},
        "grappling": str(sheet.grapple),
        **{field: f"{getattr(sheet, field):g}" for field in other_fields},
    }


def brief_lines(sheet: Sheet) -> Iterator[str]:
    """Yields the sheet's numbers and gear as lines of Markdown."""
    yield f"Health **{sheet.health}** · speed **{speed(sheet)}**"
    yield f"Power {half(sheet.power)}-{sheet.power} · agility {sheet.agility} · grappling {sheet.grapple}"
    metres = {"Stride": sheet.stride, "swimming": sheet.swimming, "flying": sheet.flying, "reach": sheet.reach}
    levels = {"swim skill": sheet.swim_skill, "regeneration": sheet.regeneration}
    distances = [f"{way} {far:g} m" for way, far in metres.items() if far or way == "Stride"]
    yield " · ".join(distances + [f"{name} {level}" for name, level in levels.items() if level])
    yield from (f"⚔️ {bold(w.name)} ({w.slot}): {weapon(w)}" for w in sheet.weapons)
    yield from (f"🪖 {bold(piece.name)}: {armor(piece)}" for piece in sheet.armor)
    yield from (f"💫 {bold(x.name)}: {escape(manoeuvre(x))}" for x in sheet.manoeuvres)
    if sheet.skills:
        yield "Skills: " + " · ".join(f"{escape(skill.name)} {skill.level}" for skill in sheet.skills)


def differences(old: Sheet, new: Sheet) -> str:
    """Describes the changes between two sheets, as Markdown for the audit trail."""
    before, after = numbers(old), numbers(new)
    changes = [f"name {escape(old.name)} → {escape(new.name)}"] if old.name != new.name else []
    changes += [f"{escape(key)} {before[key]} → {value}" for key, value in after.items() if before[key] != value]
    for sign, one, other in (("−", old, new), ("+", new, old)):
        changes += [f"{sign} {escape(w.name)} ({w.slot}, {weapon(w)})" for w in one.weapons if w not in other.weapons]
        changes += [f"{sign} {escape(piece.name)} ({armor(piece)})" for piece in one.armor if piece not in other.armor]
        changes += [f"{sign} {escape(x.name)} (skill {x.level})" for x in one.skills if x not in other.skills]
        changes += [
            f"{sign} {escape(x.name)} ({escape(manoeuvre(x))})" for x in one.manoeuvres if x not in other.manoeuvres
        ]
    changes += [f"points {points(old)} → {points(new)}"] if points(old) != points(new) else []
    return "; ".join(changes) or "no change"
