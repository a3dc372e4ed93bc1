"""Sheets as JSON: one object, or a list of them."""

import json
from collections.abc import Iterator
from typing import Any

from bot.content import ready_gear
from bot.files import headings
from bot.files.decoding import parse_json
from bot.files.headings import normal
from bot.files.problems import NoSheet, Problems, quoted
from bot.files.sheet_fields import ARMOR, NUMBERS, SHEET, WEAPON, Cell, Cells, RawSheet, SheetEntry, to_fields
from rules import Invalid

_KEYS = (*SHEET, "weapons", "armor")
_MOST_KEYS = 700
_NESTED = {*NUMBERS, *WEAPON, *ARMOR, "weapons", "armor"} - {"name", "kind", "slot"}


def find(text: str, problems: Problems) -> Iterator[RawSheet]:
    """The characters in JSON text, with their values not yet read."""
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
        cells = _cells(item, where, _KEYS, problems)
        if isinstance(item, dict):
            weapons = _gear(cells.pop("weapons", None), f"{where}, weapon", WEAPON, problems)
            yield RawSheet(where, cells, weapons, _gear(cells.pop("armor", None), f"{where}, armor", ARMOR, problems))


def _are_sheets(items: list[Any]) -> bool:
    """Whether the objects look like sheets. Much other JSON has a name in it, so that alone is not enough."""
    keys = {normal(key) for item in items if isinstance(item, dict) for key in item if not key.startswith("#")}
    others = keys - {"name"}
    if len(others) > _MOST_KEYS:
        return False
    if "name" not in keys:
        return len(others & {*_KEYS}) * 2 >= len(others) > 0
    return headings.is_seen_on_rosters(others) or any(
        key in _KEYS or headings.mistaken_for(key, _KEYS, ("name",)) for key in others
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
            problems.add(where, f"{name} is given twice.")
        elif name in known:
            cells[name] = Cell(raw, f"{where}, {name}")
        elif key.startswith("#"):
            continue
        elif advice := _why_not_skip(key, raw, known, present):
            problems.add(where, f"there is no field {quoted(key)}. {advice} Or put # before it to have it skipped.")
        else:
            problems.skip("key", key)
            if len(problems.skipped["key"]) > _MOST_KEYS:
                raise Invalid(f"That file has over {_MOST_KEYS} keys that no sheet has. Take them out.")
    return cells


def _why_not_skip(key: str, raw: Any, known: tuple[str, ...], present: set[str]) -> str | None:
    """Advice, if the key seems to hold something that belongs on the sheet."""
    if field := headings.mistaken_for(key, known, present):
        return f"Did you mean {field}?"
    part, _, field = normal(key).partition("_")
    if part in ("weapon", "armor") and field in (*WEAPON, *ARMOR):
        return f"A piece of gear is an object, with its {field} inside it."
    inner = [normal(name) for x in (raw if isinstance(raw, list) else [raw]) if isinstance(x, dict) for name in x]
    if field := next((name for name in inner if name in _NESTED), None):
        return f"Its {field} would be lost: move that to the sheet, its weapons or its armor."
    return None


def _gear(cell: Cell | None, where: str, known: tuple[str, ...], problems: Problems) -> list[tuple[str, Cells]]:
    if cell is None or cell.raw in (None, ""):
        return []
    items = cell.raw if isinstance(cell.raw, list) else [cell.raw]
    pieces = [{"name": item} if isinstance(item, str) and _is_ready_made(item, known) else item for item in items]
    return [(f"{where} {n}", _cells(piece, f"{where} {n}", known, problems)) for n, piece in enumerate(pieces, 1)]


def _is_ready_made(name: str, known: tuple[str, ...]) -> bool:
    return bool(ready_gear.named("weapons" if known is WEAPON else "armor", name))


def write(entries: list[SheetEntry]) -> bytes:
    """The sheets as JSON: an object for one, and a list for several."""
    sheets = list(map(to_fields, entries))
    if len(sheets) == 1:
        return (json.dumps(sheets[0], ensure_ascii=False, indent=2) + "\n").encode()
    # A sheet to a line, so that a whole roster stays within what can be imported.
    return ("[\n" + ",\n".join(json.dumps(sheet, ensure_ascii=False) for sheet in sheets) + "\n]\n").encode()
