"""Converts between sheets and named fields. The field names are those of the file format."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from bot import limits, names
from bot.content import ready_gear
from bot.content.ready_gear import Fields, Gear
from bot.files.sheets import values
from bot.files.sheets.problems import Problems, quoted
from rules import Armor, Manoeuvre, Refusal, Sheet, Skill, Weapon
from rules.model.sheet import BOUNDS, CHECKED_NUMBERS, MAX_GEAR, MAX_MANOEUVRES, MAX_NAME, MAX_SKILLS, check_sheet
from rules.tactics.auto_actions import ReactionMode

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
LISTS = ("weapons", "armor", "skills", "manoeuvres")
_OPTIONAL = ("knock_down", *EFFECT)
EMPTY_MEANS_NONE = ("grappling", *_OPTIONAL)
"""The fields that an empty cell resets on import. For any other field, an empty cell is ignored."""
_ALWAYS_EXPORTED: dict[Gear, set[str]] = {
    "weapons": {*WEAPON},
    "armor": {*ARMOR},
    "manoeuvres": {*MANOEUVRE} - {*_OPTIONAL},
}
_SKILL_IN_TEXT = re.compile(r"(.*?[^\s:=(+\d-])[\s:=(+]+(10|[0-9])\)?")


class SheetEntry(NamedTuple):
    """One character in a file."""

    sheet: Sheet
    damage: int = 0
    reactions: ReactionMode | None = None
    keep: int = 0
    notes: str = ""


class Cell(NamedTuple):
    """An unparsed value from a file, and its location for error messages."""

    raw: Any
    where: str


Cells = dict[str, Cell]


@dataclass
class RawSheet:
    """A character's cells as found in a file, before any value is parsed."""

    where: str
    cells: Cells
    weapons: list[tuple[str, Cells]] = field(default_factory=list)
    armor: list[tuple[str, Cells]] = field(default_factory=list)
    skills: list[tuple[str, Cells]] = field(default_factory=list)
    manoeuvres: list[tuple[str, Cells]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lists: Collection[str] = LISTS
    """Which of weapons, armor, skills and manoeuvres the file has a column or key for. Import replaces only these."""
    player: Cell | None = None


def means_no_gear(text: str) -> bool:
    """Returns whether the text is a way of writing "nothing", such as "none", "n/a" or "-"."""
    return names.fold(text) in ("", "none", "n/a", "no", "nothing", "-", "–", "—", "--")


def skill_cells(where: str, name: str, level: Any) -> tuple[str, Cells]:
    """Returns one unparsed skill as (location in the file, its name and level cells)."""
    return where, {"name": Cell(name, where), "level": Cell(level, f"{where}, level of {quoted(name)}")}


def skills_in(text: str, where: str) -> list[tuple[str, Cells]]:
    """Splits text such as `Stealth 4, Climbing: 2` into skills. An item that is not a valid skill gets no level."""
    found, seen = [], set(CHECKED_NUMBERS)
    for item in filter(None, (item.strip()[:200] for item in re.split(r"[,;\n]", text, maxsplit=2 * MAX_SKILLS))):
        parts = _SKILL_IN_TEXT.fullmatch(item)
        if parts and len(parts[1]) <= MAX_NAME and names.key(parts[1]) not in seen:
            seen.add(names.key(parts[1]))
            found.append(skill_cells(where, parts[1], parts[2]))
        else:
            found.append(skill_cells(where, item, None))
    return found


def manoeuvres_in(text: str, where: str) -> list[tuple[str, Cells]]:
    """Splits text into manoeuvre names. Marks each `in_text`, so that an unknown name is a warning, not an error."""
    items = filter(None, (item.strip()[:200] for item in re.split(r"[,;\n]", text, maxsplit=2 * MAX_MANOEUVRES)))
    return [(where, {"name": Cell(item, where), "in_text": Cell(None, where)}) for item in items]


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


def _find_by_name(gear: Gear, name: str, pieces: list[Fields]) -> Fields:
    """Returns the item in `pieces` with this name, or {}. Names of ready-made gear match despite spaces and hyphens."""
    key, ready = names.key(name), ready_gear.named(gear, name)
    spelled_otherwise = (piece for piece in pieces if ready and ready_gear.named(gear, piece["name"]) is ready)
    return next((piece for piece in pieces if names.key(piece["name"]) == key), None) or next(spelled_otherwise, {})


def _read_gear(
    gear: Gear, listed: list[tuple[str, Cells]], had: list[Fields], problems: Problems, ready_made: bool
) -> list[Fields]:
    """Parses gear. Missing fields come from the item named in `like`, else the old sheet, else ready-made gear."""
    pieces, unmatched = [], list(had)
    for _, cells in listed:
        found = _read({name: cell for name, cell in cells.items() if name != "like"}, problems)
        if own := _find_by_name(gear, found.get("name", ""), unmatched):
            unmatched.remove(own)
        if _is_filled(like := cells.get("like")):
            assert like
            if not (model := ready_gear.named(gear, str(like.raw)[:200])):
                problems.add(like.where, f"{quoted(str(like.raw))} is not one of {', '.join(ready_gear.READY[gear])}.")
            pieces.append(model | found)
        elif found.keys() >= _ALWAYS_EXPORTED[gear]:
            # Every field is given, as in an export, so no ready-made gear is looked up by name.
            pieces.append({name: value for name, value in own.items() if name not in cells} | found)
        elif own:
            pieces.append(overlaid({x: own[x] for x in own if x != "slot"}, found) | {"name": own["name"]})
        else:
            pieces.append(_fill_from_ready_made(gear, found, problems) if ready_made else overlaid({}, found))
    return pieces


def _fill_from_ready_made(gear: Gear, found: Fields, problems: Problems) -> Fields:
    """Takes an item's missing fields from the ready-made item of the same name.

    Takes none if the file gives the item both its own numbers and a different `kind`.
    """
    model = ready_gear.named(gear, found.get("name", ""))
    if model and found.keys() - {"name", "slot", "kind", "sharpness"}:
        if found.get("kind") not in (None, model.get("kind", "melee")):
            return overlaid({}, found)
        if any(value for name, value in model.items() if name not in {*found, "slot"}):
            problems.filled_in[quoted(found["name"])] = None
    return overlaid(model, found)


def overlaid(piece: Mapping[str, Any], changes: Mapping[str, Any]) -> Fields:
    """Returns the gear's fields with `changes` applied. A new `kind` also sets `shots`, unless they give that."""
    fields = {**piece, **changes}
    if "kind" in changes and "shots" not in changes:
        fields["shots"] = (piece.get("shots") or 1) if changes["kind"] == "gun" else 0
    return fields


def build(
    raw_sheet: RawSheet, problems: Problems, old: SheetEntry | None = None, *, ready_made: bool = True
) -> SheetEntry | None:
    """Parses a character's cells into a sheet. On errors, adds them to `problems` and returns None.

    Missing values come from the `old` sheet, else from ready-made gear if `ready_made` is true, else from the defaults.
    """
    before, old = len(problems.errors), old or SheetEntry(Sheet(""))
    had = to_fields(old, complete=True)
    if max(len(raw_sheet.weapons), len(raw_sheet.armor)) > MAX_GEAR:
        problems.add(raw_sheet.where, f"a sheet holds at most {MAX_GEAR} weapons and {MAX_GEAR} pieces of armor.")
        return None
    with_levels = _skills_with_levels(raw_sheet, old.sheet, problems)
    known = _known_manoeuvres(raw_sheet, had["manoeuvres"], problems)
    if len(with_levels) > MAX_SKILLS or len(known) > MAX_MANOEUVRES:
        problems.add(raw_sheet.where, f"a sheet holds at most {MAX_SKILLS} skills and {MAX_MANOEUVRES} manoeuvres.")
        return None
    own = _read(raw_sheet.cells, problems, values.LIMITS)
    notes = _notes(raw_sheet, own.get("name", ""), problems)
    weapons = _read_gear("weapons", raw_sheet.weapons, had["weapons"], problems, ready_made)
    only_named = (weapon for weapon in weapons if weapon.keys() - {"slot"} == {"name"})
    problems.plain_weapons.update({quoted(weapon["name"]): None for weapon in only_named})
    armor = _read_gear("armor", raw_sheet.armor, had["armor"], problems, ready_made)
    skills = [_read(cells, problems) for _, cells in with_levels]
    manoeuvres = _read_gear("manoeuvres", known, had["manoeuvres"], problems, ready_made)
    if len(problems.errors) > before:
        return None
    parts = (*raw_sheet.weapons, *known, *with_levels, *raw_sheet.armor)
    named = (own, *weapons, *manoeuvres, *skills)
    needs = [("name",)] * len(named) + [ARMOR] * len(armor)
    places = [raw_sheet.where, *(where for where, _ in parts)]
    for where, found, needed in zip(places, (*named, *armor), needs, strict=True):
        if missing := [name for name in needed if name not in found]:
            problems.add(where, f"give its {' and '.join(missing)}.")
    if len(problems.errors) > before:
        return None
    extras = {name: own.pop(name) for name in ("damage", "reactions", "keep") if name in own}
    if "speed" in own:
        own["speed"], own["slow"] = own["speed"]
    if "grappling" in raw_sheet.cells:
        own.setdefault("grappling", None)
    bare = replace(old.sheet, **own)
    lists: dict[str, Any] = {
        "weapons": _build_weapons(bare, weapons),
        "armor": tuple(Armor(**piece) for piece in armor),
        "skills": tuple(Skill(**skill) for skill in skills),
        "manoeuvres": tuple(_build_manoeuvre(bare, fields) for fields in manoeuvres),
    }
    try:
        sheet = check_sheet(replace(bare, **{name: lists[name] for name in raw_sheet.lists}))
    except Refusal as refusal:
        problems.add(raw_sheet.where, refusal.reason)
        return None
    return old._replace(sheet=sheet, notes=notes or old.notes, **extras)


def _skills_with_levels(raw_sheet: RawSheet, old: Sheet, problems: Problems) -> list[tuple[str, Cells]]:
    found, had = [], {names.key(skill.name): skill for skill in old.skills}
    for where, cells in raw_sheet.skills:
        if _is_filled(cells.get("level")):
            found.append((where, cells))
        elif _is_filled(cells.get("name")):
            if skill := had.pop(names.key(name := str(cells["name"].raw)[:200]), None):
                found.append(skill_cells(where, skill.name, skill.level))
            else:
                problems.bare_skills[quoted(name)] = None
    return found


def _known_manoeuvres(raw_sheet: RawSheet, had: list[Fields], problems: Problems) -> list[tuple[str, Cells]]:
    """Drops, with a warning, each manoeuvre named in free text that is neither built in nor on the old sheet."""
    found = []
    for where, cells in raw_sheet.manoeuvres:
        name = cells["name"].raw if "in_text" in cells else None
        if name is None or ready_gear.named("manoeuvres", name) or _find_by_name("manoeuvres", name, had):
            found.append((where, cells))
        else:
            problems.skip("unknown manoeuvre", name)
    return found


def _notes(raw_sheet: RawSheet, name: str, problems: Problems) -> str:
    most = limits.NOTES_LENGTH.high
    text = values.notes("\n".join(dict.fromkeys(raw_sheet.notes))[: 10 * most])
    if len(text) > most:
        problems.long_notes.append(name)
    return text[:most].strip()


def _build_manoeuvre(sheet: Sheet, fields: Fields) -> Manoeuvre:
    """Builds a manoeuvre. It defaults to a full-power unarmed blow, or to power 0 if it has some other effect."""
    does_more = any(fields.get(name) for name in _OPTIONAL if name not in ("rounds", "secret"))
    defaults: Fields = {"combat": sheet.agility, "power": 0 if does_more else sheet.power}
    return Manoeuvre(**defaults | fields)


def _build_weapons(sheet: Sheet, weapons: list[Fields]) -> tuple[Weapon, ...]:
    """Builds the weapons, with defaults from the sheet. A weapon that the sheet already has keeps its id.

    If no `slot` is given, it keeps its old slot, and a new weapon gets "main". Either is "stowed" instead if the slot
    is taken or too few hands are free.
    """
    had = {names.key(weapon.name): weapon for weapon in sheet.weapons}
    pairs = [(weapon, had.get(names.key(weapon["name"]))) for weapon in weapons]
    for weapon, old in sorted(pairs, key=lambda pair: pair[1] is None):
        held = {other["slot"]: other.get("hands", 1) for other in weapons if other.get("slot") in ("main", "second")}
        wanted = old.slot if old else "main"
        is_free = wanted not in held and sum(held.values()) + weapon.get("hands", 1) <= 2
        weapon.setdefault("slot", wanted if is_free else "stowed")
        weapon.setdefault("shots", int(weapon.get("kind") == "gun"))
        weapon.setdefault("combat", sheet.agility)
        weapon.setdefault("power", sheet.power)
    return tuple(old.but(**weapon) if old else Weapon(**weapon) for weapon, old in pairs)


def to_fields(entry: SheetEntry, *, spelled_out: bool = False, complete: bool = False) -> dict[str, Any]:
    """Returns the sheet's fields as written to a file.

    With `spelled_out`, an unset grappling is written as the agility that it defaults to. With `complete`, empty
    fields are included, so that importing over another sheet keeps nothing of that sheet.
    """
    sheet = replace(entry.sheet, grappling=entry.sheet.grapple) if spelled_out else entry.sheet
    own = {name: value for name in ("name", *NUMBERS) if (value := getattr(sheet, name)) is not None or complete}
    if sheet.slow > 1:
        own["speed"] = f"1/{sheet.slow}"
    own |= {name: value for name, value in entry._asdict().items() if name != "sheet" and value}
    if entry.reactions and complete:
        own["keep"] = entry.keep
    weapons = [{name: getattr(weapon, name) for name in WEAPON} for weapon in sheet.weapons]
    fields = _with_ints(own) | {"weapons": list(map(_with_ints, weapons)), "armor": list(map(asdict, sheet.armor))}
    if sheet.skills or complete:
        fields["skills"] = {skill.name: skill.level for skill in sheet.skills}
    if sheet.manoeuvres or complete:
        fields["manoeuvres"] = [manoeuvre_fields(each, complete=complete) for each in sheet.manoeuvres]
    return fields


def manoeuvre_fields(manoeuvre: Manoeuvre, *, complete: bool = False) -> Fields:
    """Returns the manoeuvre's fields as written to a file. Unused optional fields are left out unless `complete`."""
    written = (name for name in MANOEUVRE if complete or name not in _OPTIONAL or getattr(manoeuvre, name))
    return _with_ints({name: getattr(manoeuvre, name) for name in written})


def _with_ints(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: int(x) if isinstance(x, float) and x.is_integer() else x for name, x in fields.items()}
