"""Building sheets from named fields, and taking them apart again. The names are those of the file format."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from bot import limits, names
from bot.content import ready_gear
from bot.content.ready_gear import Fields, Gear
from bot.files import values
from bot.files.problems import Problems, quoted
from rules import Armor, Manoeuvre, Refusal, Sheet, Skill, Weapon
from rules.sheet import BOUNDS, CHECKED_NUMBERS, MAX_GEAR, MAX_MANOEUVRES, MAX_NAME, MAX_SKILLS, check_sheet
from rules.tactics import Mode

NUMBERS = (
    "health", "speed", "power", "agility", "grappling", "stride", "swimming", "flying", "reach", "swim_skill",
    "regeneration",
)  # fmt: skip
SHEET = ("name", *NUMBERS, "damage", "reactions", "keep")
WEAPON = ("name", "kind", "combat", "power", "sharpness", "reach", "range", "hands", "shots", "slot")
ARMOR = ("name", "cover", "absorption")
SKILL = ("name", "level")
EFFECT = ("effect", "attack", "defence", "damage", "stun", "heal", "rounds", "secret")
MANOEUVRE = ("name", "cost", "combat", "power", "sharpness", "reach", "targets", "uses", "knock_down", *EFFECT)
_OPTIONAL = ("knock_down", *EFFECT)
_SKILL_IN_TEXT = re.compile(r"(.*?[^\s:=(+\d-])[\s:=(+]+(10|[0-9])\)?")


class SheetEntry(NamedTuple):
    """One character in a file."""

    sheet: Sheet
    damage: int = 0
    reactions: Mode | None = None
    keep: int = 0
    notes: str = ""


class Cell(NamedTuple):
    """A value as the file has it, and its place, for an error."""

    raw: Any
    where: str


Cells = dict[str, Cell]


@dataclass
class RawSheet:
    """A character as it was found, with nothing read yet."""

    where: str
    cells: Cells
    weapons: list[tuple[str, Cells]] = field(default_factory=list)
    armor: list[tuple[str, Cells]] = field(default_factory=list)
    skills: list[tuple[str, Cells]] = field(default_factory=list)
    manoeuvres: list[tuple[str, Cells]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def skill_cells(where: str, name: str, level: Any) -> tuple[str, Cells]:
    """One of a `RawSheet`'s skills."""
    return where, {"name": Cell(name, where), "level": Cell(level, f"{where}, level of {quoted(name)}")}


def skills_in(text: str, where: str) -> list[tuple[str, Cells]]:
    """The skills in text such as `Stealth 4, Climbing: 2`. Whatever else it holds is given no level."""
    found, seen = [], set(CHECKED_NUMBERS)
    for item in filter(None, (item.strip()[:200] for item in re.split(r"[,;\n]", text, maxsplit=2 * MAX_SKILLS))):
        parts = _SKILL_IN_TEXT.fullmatch(item)
        if parts and len(parts[1]) <= MAX_NAME and names.key(parts[1]) not in seen:
            seen.add(names.key(parts[1]))
            found.append(skill_cells(where, parts[1], parts[2]))
        else:
            found.append(skill_cells(where, item, None))
    return found


def manoeuvres_in(text: str, where: str, problems: Problems) -> list[tuple[str, Cells]]:
    """The ready-made manoeuvres that the text lists. Whatever else it holds is passed over."""
    found = []
    for item in filter(None, (item.strip()[:200] for item in re.split(r"[,;\n]", text, maxsplit=2 * MAX_MANOEUVRES))):
        if ready_gear.named("manoeuvres", item):
            found.append((where, {"name": Cell(item, where)}))
        else:
            problems.skip("unknown manoeuvre", item)
    return found


def _is_filled(cell: Cell | None) -> bool:
    return cell is not None and cell.raw is not None and not (isinstance(cell.raw, str) and not cell.raw.strip())


def _read(cells: Cells, problems: Problems, bounds: Mapping[str, tuple[int, int]] = BOUNDS) -> dict[str, Any]:
    found = {}
    for name, (raw, where) in cells.items():
        if not _is_filled(cells[name]):
            continue
        try:
            found[name] = values.read(name, raw, bounds)
        except values.Unreadable as why:
            problems.add(where, f"{why}.")
    return found


def _or_ready_made(gear: Gear, found: Fields) -> Fields:
    """The gear's fields, filled in from the ready-made piece of that name if it has no numbers of its own."""
    if "name" not in found or not found.keys() <= {"name", *values.WORDS}:
        return found
    return overlaid(ready_gear.named(gear, found["name"]), found)


def _is_bare(weapon: Fields) -> bool:
    """Whether the weapon has a name, and nothing that says what it does."""
    return "name" in weapon and weapon.keys() <= {"name", "slot"}


def overlaid(piece: Mapping[str, Any], changes: Mapping[str, Any]) -> Fields:
    """A piece of gear with some fields changed. Only a gun has shots, so they follow a change of kind."""
    fields = {**piece, **changes}
    if "kind" in changes and "shots" not in changes:
        fields["shots"] = (piece.get("shots") or 1) if changes["kind"] == "gun" else 0
    return fields


def build(raw_sheet: RawSheet, problems: Problems) -> SheetEntry | None:
    """Reads the character's cells into a sheet. None if it has errors, which are added to `problems`."""
    before = len(problems.errors)
    if max(len(raw_sheet.weapons), len(raw_sheet.armor)) > MAX_GEAR:
        problems.add(raw_sheet.where, f"a sheet holds at most {MAX_GEAR} weapons and {MAX_GEAR} pieces of armor.")
        return None
    with_levels = _skills_with_levels(raw_sheet, problems)
    if len(with_levels) > MAX_SKILLS or len(raw_sheet.manoeuvres) > MAX_MANOEUVRES:
        problems.add(raw_sheet.where, f"a sheet holds at most {MAX_SKILLS} skills and {MAX_MANOEUVRES} manoeuvres.")
        return None
    own = _read(raw_sheet.cells, problems, values.LIMITS)
    weapons = [_or_ready_made("weapons", _read(cells, problems)) for _, cells in raw_sheet.weapons]
    problems.plain_weapons.update({quoted(weapon["name"]): None for weapon in weapons if _is_bare(weapon)})
    armor = [_or_ready_made("armor", _read(cells, problems)) for _, cells in raw_sheet.armor]
    skills = [_read(cells, problems) for _, cells in with_levels]
    manoeuvres = [_read_manoeuvre(cells, problems) for _, cells in raw_sheet.manoeuvres]
    if len(problems.errors) > before:
        return None
    parts = (*raw_sheet.weapons, *raw_sheet.manoeuvres, *with_levels, *raw_sheet.armor)
    named = (own, *weapons, *manoeuvres, *skills)
    needs = [("name",)] * len(named) + [ARMOR] * len(armor)
    places = [raw_sheet.where, *(where for where, _ in parts)]
    for where, found, needed in zip(places, (*named, *armor), needs, strict=True):
        if missing := [name for name in needed if name not in found]:
            problems.add(where, f"give its {' and '.join(missing)}.")
    if len(problems.errors) > before:
        return None
    extras = {name: own.pop(name) for name in ("damage", "reactions", "keep") if name in own}
    own["speed"], own["slow"] = own.get("speed", (1, 1))
    bare = Sheet(**own)
    sheet = replace(
        bare,
        weapons=_armed(bare, weapons),
        armor=tuple(Armor(**piece) for piece in armor),
        skills=tuple(Skill(**skill) for skill in skills),
        manoeuvres=tuple(_manoeuvre(bare, fields) for fields in manoeuvres),
    )
    try:
        return SheetEntry(check_sheet(sheet), **extras, notes=_notes(raw_sheet, sheet.name, problems))
    except Refusal as refusal:
        problems.add(raw_sheet.where, refusal.reason)
        return None


def _skills_with_levels(raw_sheet: RawSheet, problems: Problems) -> list[tuple[str, Cells]]:
    """Many a roster lists skills with no levels. Those are passed over, and the sender is told."""
    for _, cells in raw_sheet.skills:
        if not _is_filled(cells.get("level")) and _is_filled(cells.get("name")):
            problems.bare_skills[quoted(str(cells["name"].raw))] = None
    return [(where, cells) for where, cells in raw_sheet.skills if _is_filled(cells.get("level"))]


def _notes(raw_sheet: RawSheet, name: str, problems: Problems) -> str:
    most = limits.NOTES_LENGTH.high
    text = values.notes("\n".join(dict.fromkeys(raw_sheet.notes))[: 10 * most])
    if len(text) > most:
        problems.long_notes.append(name)
    return text[:most].strip()


def _read_manoeuvre(cells: Cells, problems: Problems) -> Fields:
    """Its fields, over those of the ready-made one that it is `like`."""
    found, like = _read({name: cell for name, cell in cells.items() if name != "like"}, problems), cells.get("like")
    if like is None or not _is_filled(like):
        return _or_ready_made("manoeuvres", found)
    if not (model := ready_gear.named("manoeuvres", str(like.raw)[:200])):
        problems.add(like.where, f"{quoted(str(like.raw))} is not one of {', '.join(ready_gear.MANOEUVRES)}.")
    return model | found


def _manoeuvre(sheet: Sheet, fields: Fields) -> Manoeuvre:
    """With no numbers it is an unarmed blow at full power, or no blow at all if it does something else."""
    does_more = any(fields.get(name) for name in _OPTIONAL if name not in ("rounds", "secret"))
    defaults: Fields = {"combat": sheet.agility, "power": 0 if does_more else sheet.power}
    return Manoeuvre(**defaults | fields)


def _armed(sheet: Sheet, weapons: list[dict[str, Any]]) -> tuple[Weapon, ...]:
    """The weapons, with defaults from the sheet. One with no slot is the main one if that is free, and hands are."""
    for weapon in weapons:
        slots = {other.get("slot"): other.get("hands", 1) for other in weapons}
        free = "main" not in slots and slots.get("second", 0) + weapon.get("hands", 1) <= 2
        weapon.setdefault("slot", "main" if free else "stowed")
        weapon.setdefault("shots", int(weapon.get("kind") == "gun"))
        weapon.setdefault("combat", sheet.agility)
        weapon.setdefault("power", sheet.power)
    return tuple(Weapon(**weapon) for weapon in weapons)


def to_fields(entry: SheetEntry, *, spelled_out: bool = False) -> dict[str, Any]:
    """The sheet as a file has it. Unless `spelled_out`, grappling that follows agility is left out."""
    sheet = replace(entry.sheet, grappling=entry.sheet.grapple) if spelled_out else entry.sheet
    own = {name: getattr(sheet, name) for name in ("name", *NUMBERS) if getattr(sheet, name) is not None}
    if sheet.slow > 1:
        own["speed"] = f"1/{sheet.slow}"
    own |= {name: value for name, value in entry._asdict().items() if name != "sheet" and value}
    weapons = [{name: getattr(weapon, name) for name in WEAPON} for weapon in sheet.weapons]
    fields = _tidied(own) | {"weapons": list(map(_tidied, weapons)), "armor": list(map(asdict, sheet.armor))}
    if sheet.skills:
        fields["skills"] = {skill.name: skill.level for skill in sheet.skills}
    if sheet.manoeuvres:
        fields["manoeuvres"] = list(map(manoeuvre_fields, sheet.manoeuvres))
    return fields


def manoeuvre_fields(manoeuvre: Manoeuvre) -> Fields:
    """The manoeuvre as a file has it, without the terms that it does not use."""
    written = (name for name in MANOEUVRE if name not in _OPTIONAL or getattr(manoeuvre, name))
    return _tidied({name: getattr(manoeuvre, name) for name in written})


def _tidied(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: int(x) if isinstance(x, float) and x.is_integer() else x for name, x in fields.items()}
