"""Building sheets from named fields, and taking them apart again. The names are those of the file format."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from bot.content import ready_gear
from bot.content.ready_gear import Fields, Gear
from bot.files import values
from bot.files.headings import normal
from bot.files.problems import Problems, quoted
from rules import Armor, Invalid, Refusal, Sheet, Weapon
from rules.sheet import MAX_GEAR, check_sheet
from rules.tactics import Mode

NUMBERS = (
    "health", "speed", "power", "agility", "grappling", "stride", "swimming", "flying", "reach", "swim_skill",
    "regeneration",
)  # fmt: skip
SHEET = ("name", *NUMBERS, "damage", "reactions", "keep")
WEAPON = ("name", "kind", "combat", "power", "sharpness", "reach", "range", "hands", "shots", "slot")
ARMOR = ("name", "cover", "absorption")


class SheetEntry(NamedTuple):
    """One character in a file."""

    sheet: Sheet
    damage: int = 0
    reactions: Mode | None = None
    keep: int = 0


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


def _read(cells: Cells, problems: Problems) -> dict[str, Any]:
    found = {}
    for name, (raw, where) in cells.items():
        if raw is None or (isinstance(raw, str) and not raw.strip()):
            continue
        try:
            found[name] = values.read(name, raw)
        except values.Unreadable as why:
            problems.add(where, f"{why}.")
    return found


def _or_ready_made(gear: Gear, found: Fields) -> Fields:
    """The gear's fields, filled in from the ready-made piece of that name if it has no numbers of its own."""
    if "name" not in found or not found.keys() <= {"name", *values.WORDS}:
        return found
    return _overlaid(ready_gear.named(gear, found["name"]), found)


def _is_bare(weapon: Fields) -> bool:
    """Whether the weapon has a name, and nothing that says what it does."""
    return "name" in weapon and weapon.keys() <= {"name", "slot"}


def _overlaid(piece: Mapping[str, Any], changes: Mapping[str, Any]) -> Fields:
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
    own = _read(raw_sheet.cells, problems)
    weapons = [_or_ready_made("weapons", _read(cells, problems)) for _, cells in raw_sheet.weapons]
    problems.plain_weapons.update({quoted(weapon["name"]): None for weapon in weapons if _is_bare(weapon)})
    armor = [_or_ready_made("armor", _read(cells, problems)) for _, cells in raw_sheet.armor]
    if len(problems.errors) > before:
        return None
    places = [raw_sheet.where, *(where for where, _ in (*raw_sheet.weapons, *raw_sheet.armor))]
    needs = [("name",)] * (1 + len(weapons)) + [ARMOR] * len(armor)
    for where, found, needed in zip(places, (own, *weapons, *armor), needs, strict=True):
        if missing := [name for name in needed if name not in found]:
            problems.add(where, f"give its {' and '.join(missing)}.")
    if len(problems.errors) > before:
        return None
    extras = {name: own.pop(name) for name in ("damage", "reactions", "keep") if name in own}
    own["speed"], own["slow"] = own.get("speed", (1, 1))
    bare = Sheet(**own)
    try:
        sheet = check_sheet(
            replace(bare, weapons=_armed(bare, weapons), armor=tuple(Armor(**piece) for piece in armor))
        )
    except Refusal as refusal:
        problems.add(raw_sheet.where, refusal.reason)
        return None
    return SheetEntry(sheet, **extras)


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
    return _tidied(own) | {"weapons": list(map(_tidied, weapons)), "armor": list(map(asdict, sheet.armor))}


def _tidied(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: int(x) if isinstance(x, float) and x.is_integer() else x for name, x in fields.items()}


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were not left out."""
    return {name: value for name, value in options.items() if value is not None}


def _from_options(fields: dict[str, Any]) -> Sheet:
    def cells(part: Mapping[str, Any]) -> Cells:
        return {name: Cell(raw, name.replace("_", " ")) for name, raw in part.items()}

    weapons, armor = fields.pop("weapons"), fields.pop("armor")
    problems = Problems()
    raw_sheet = RawSheet(
        "the sheet",
        cells(fields),
        [("the weapon", cells(x)) for x in weapons],
        [("the armor", cells(x)) for x in armor],
    )
    entry = build(raw_sheet, problems)
    problems.refuse_if_any()
    assert entry is not None
    return entry.sheet


def changed(sheet: Sheet, options: Mapping[str, Any]) -> Sheet:
    """The sheet with these options changed, which are read and checked as a file's fields are."""
    return _from_options(to_fields(SheetEntry(sheet)) | given(options))


def with_gear(
    sheet: Sheet, gear: Gear, position: int, options: Mapping[str, Any], model: Fields | None = None
) -> Sheet:
    """Changes the piece at that position, or adds one after the last, which starts as `model`."""
    fields = to_fields(SheetEntry(sheet))
    pieces = fields[gear]
    piece = _overlaid(pieces[position] if position < len(pieces) else model or {}, given(options))
    # Only when it is asked for: a sheet that already has such a gun can still be edited.
    if piece.get("kind") == "gun" and options.get("shots") == 0:
        raise Invalid("A gun that holds 0 shots could never fire. Give it 1 or more.", "sheet")
    pieces[position : position + 1] = [piece]
    return _from_options(fields)


def from_lines(text: str) -> dict[str, str]:
    """The fields in lines such as `health: 5`, as the form for editing has them."""
    found, problems = {}, Problems()
    for n, line in enumerate(text.splitlines(), 1):
        heading, value = re.fullmatch(r"([^\d:=+½⅓¼−-]*)[:=]?(.*)", line.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
        if normal(heading) in NUMBERS:
            found[normal(heading)] = value.strip()
        elif line.strip():
            close = difflib.get_close_matches(normal(heading or line), NUMBERS, 1)
            way_out = f"Did you mean {close[0]}?" if close else "Take it out."
            problems.add(f"line {n}", f"there is no number called {quoted(heading or line)}. {way_out}")
    problems.refuse_if_any()
    return found
