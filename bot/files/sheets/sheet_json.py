"""Reads and writes sheets as JSON: one object, or a list of objects."""

import json
from collections.abc import Iterator
from typing import Any

from bot.content.ready_gear import Gear
from bot.files.decoding import parse_json
from bot.files.sheets import headings, player_cells, sheet_fields
from bot.files.sheets.headings import normal
from bot.files.sheets.problems import NoSheet, Problems, quoted
from bot.files.sheets.sheet_fields import ARMOR, MANOEUVRE, NUMBERS, SHEET, WEAPON, Cell, Cells, RawSheet
from rules import Invalid

_KEYS = (*SHEET, "weapons", "armor", "skills", "manoeuvres", "notes")
_GEAR: dict[Gear, tuple[str, tuple[str, ...]]] = {
    "weapons": ("weapon", WEAPON),
    "armor": ("armor", ARMOR),
    "manoeuvres": ("manoeuvre", (*MANOEUVRE, "like")),
}
_MAX_KEYS = 700
_NESTED = {*NUMBERS, *WEAPON, *ARMOR, "weapons", "armor"} - {"name", "kind", "slot"}


def find(text: str, problems: Problems) -> Iterator[RawSheet]:
    """Yields the characters in JSON text, with their values still unparsed."""
    document = parse_json(text)
    if isinstance(document, dict) and str(document.get("format")).startswith("mano-a-mano/"):
        raise Invalid(
            "That is an exported campaign, scene or encounter, not a sheet. "
            "A campaign is read by /campaign import, and a scene by /scene import."
        )
    items = document if isinstance(document, list) else [document]
    if items and not _are_sheets(items):
        raise NoSheet('That JSON holds no sheets: write {"name": "Ash", "health": 5}, or a list of such objects')
    for n, item in enumerate(items, 1):
        where = f"sheet {n}"
        player = _take_player(item, where)
        cells = _cells(item, where, _KEYS, problems)
        if isinstance(item, dict):
            lists = [name for name in sheet_fields.LISTS if name in cells]
            weapons, armor, manoeuvres = (_gear(gear, cells.pop(gear, None), where, problems) for gear in _GEAR)
            skills, notes = _skills(cells.pop("skills", None), problems), _notes(cells.pop("notes", None), problems)
            yield RawSheet(where, cells, weapons, armor, skills, manoeuvres, notes, lists, player)


def _take_player(item: Any, where: str) -> Cell | None:
    """Removes the `player` key from a sheet, and returns its value. Leaves one that cannot be a name or an id."""
    for key, raw in item.items() if isinstance(item, dict) else ():
        if normal(key) == player_cells.HEADING and not isinstance(raw, bool | list | dict):
            return Cell(item.pop(key), f"{where}, player")
    return None


def _are_sheets(items: list[Any]) -> bool:
    keys = {normal(key) for item in items if isinstance(item, dict) for key in item if not key.startswith("#")}
    others, sheet_keys = keys - {"name"}, {*_KEYS} - {"notes", "skills"}
    if len(others) > _MAX_KEYS:
        return False
    if "name" not in keys:
        return len(others & sheet_keys) * 2 >= len(others) > 0
    has_levels = any(isinstance(item, dict) and isinstance(item.get("skills"), dict) for item in items)
    return (
        has_levels
        or headings.is_seen_on_rosters(others)
        or any(key in sheet_keys or headings.mistaken_for(key, sorted(sheet_keys), ("name",)) for key in others)
    )


def _cells(item: Any, where: str, known: tuple[str, ...], problems: Problems) -> Cells:
    cells: Cells = {}
    if not isinstance(item, dict):
        problems.add(where, 'must be an object, such as {"name": "Ash"}.')
        return cells
    present = {*map(normal, item)} & {*known}
    for key, raw in item.items():
        name = normal(key)
        if name in cells:
            problems.add(where, f"{name} appears twice.")
        elif name in known:
            cells[name] = Cell(raw, f"{where}, {name}")
        elif key.startswith("#"):
            continue
        elif advice := _why_not_skip(key, raw, known, present):
            problems.add(where, f"there is no field {quoted(key)}. {advice} Or put # before it to have it skipped.")
        else:
            problems.skip("key", key)
            if len(problems.skipped["key"]) > _MAX_KEYS:
                raise Invalid(f"That file has over {_MAX_KEYS} keys that no sheet has. Take them out.")
    return cells


def _why_not_skip(key: str, raw: Any, known: tuple[str, ...], present: set[str]) -> str | None:
    """Returns advice for the user if an unknown key seems to hold sheet data, or None if it is safe to skip."""
    if field := headings.mistaken_for(key, known, present):
        return f"Did you mean {field}?"
    part, _, field = normal(key).partition("_")
    if part in ("weapon", "armor") and field in (*WEAPON, *ARMOR):
        return f"A piece of gear is an object, with its {field} inside it."
    inner = [normal(name) for x in (raw if isinstance(raw, list) else [raw]) if isinstance(x, dict) for name in x]
    if field := next((name for name in inner if name in _NESTED), None):
        return f"Its {field} would be lost: move that to the sheet, its weapons or its armor."
    return None


def _items(cell: Cell | None) -> list[Any]:
    if cell is None or cell.raw in (None, ""):
        return []
    return cell.raw if isinstance(cell.raw, list) else [cell.raw]


def _gear(gear: Gear, cell: Cell | None, sheet: str, problems: Problems) -> list[tuple[str, Cells]]:
    (noun, known), found = _GEAR[gear], []
    for n, item in enumerate(_items(cell), 1):
        if isinstance(item, str) and sheet_fields.means_no_gear(item):
            continue
        if gear == "manoeuvres" and isinstance(item, str):
            found += sheet_fields.manoeuvres_in(item, f"{sheet}, {noun} {n}")
            continue
        piece = {"name": item} if isinstance(item, str) else item
        if gear == "manoeuvres" and isinstance(piece, dict) and isinstance(effect := piece.get("effect"), dict):
            piece = piece | {"effect": None} | {"effect" if key == "name" else key: x for key, x in effect.items()}
        found.append((f"{sheet}, {noun} {n}", _cells(piece, f"{sheet}, {noun} {n}", known, problems)))
    return found


def _skills(cell: Cell | None, problems: Problems) -> list[tuple[str, Cells]]:
    """Reads skills given as `{"Stealth": 4}`, as text, or as a list of objects with a name and a level."""
    found, where = [], cell.where if cell else ""
    for item in _items(cell):
        if isinstance(item, str):
            found += sheet_fields.skills_in(item, where)
        elif not isinstance(item, dict):
            problems.add(where, 'must be an object, such as {"Stealth": 4}.')
        elif isinstance(item.get("name"), str) and not str(item["name"]).isdecimal():
            found.append((where, _cells(item, where, sheet_fields.SKILL, problems)))
        else:
            found += (sheet_fields.skill_cells(where, name, level) for name, level in item.items())
    return found


def _notes(cell: Cell | None, problems: Problems) -> list[str]:
    if any(isinstance(item, dict | list) for item in _items(cell)):
        problems.skip("key", "notes")
        return []
    return list(map(str, _items(cell)))


def write(entries: list[sheet_fields.SheetEntry]) -> bytes:
    """Returns the sheets as JSON: an object for one sheet, or a list for several."""
    sheets = [sheet_fields.to_fields(entry, complete=True) for entry in entries]
    if len(sheets) == 1:
        return (json.dumps(sheets[0], ensure_ascii=False, indent=2) + "\n").encode()
    # One sheet per line, without indentation, so that a whole roster stays within the import size limit.
    return ("[\n" + ",\n".join(json.dumps(sheet, ensure_ascii=False) for sheet in sheets) + "\n]\n").encode()
