"""Sheets as JSON: one object, or a list of them."""

import json
from collections.abc import Iterator
from typing import Any

from bot.files.decoding import parse_json
from bot.files.sheet_fields import ARMOR, SHEET, WEAPON, Cell, Cells, Entry, Problems, Rough, normal, to_fields, unknown
from rules import Invalid


def find(text: str, problems: Problems) -> Iterator[Rough]:
    document = parse_json(text)
    if isinstance(document, dict) and str(document.get("format")).startswith("mano-a-mano/"):
        raise Invalid("That is an exported campaign or encounter, not a sheet. A campaign is read by /campaign import.")
    for n, item in enumerate(document if isinstance(document, list) else [document], 1):
        where = f"sheet {n}"
        cells = _cells(item, where, (*SHEET, "weapons", "armor"), problems)
        if isinstance(item, dict):
            weapons = _gear(cells.pop("weapons", None), f"{where}, weapon", WEAPON, problems)
            yield Rough(where, cells, weapons, _gear(cells.pop("armor", None), f"{where}, armor", ARMOR, problems))


def _cells(item: Any, where: str, known: tuple[str, ...], problems: Problems) -> Cells:
    cells: Cells = {}
    if not isinstance(item, dict):
        problems.add(where, 'must be an object, such as {"name": "Ash"}')
        return cells
    for key, raw in item.items():
        name = normal(key)
        if name in cells:
            problems.add(where, f"{name} is given twice")
        elif name in known:
            cells[name] = Cell(raw, f"{where}, {name}")
        elif not key.startswith("#"):
            problems.add(where, unknown(key, known, "field"))
    return cells


def _gear(cell: Cell | None, where: str, known: tuple[str, ...], problems: Problems) -> list[tuple[str, Cells]]:
    if cell is None or cell.raw in (None, ""):
        return []
    items = cell.raw if isinstance(cell.raw, list) else [cell.raw]
    return [(f"{where} {n}", _cells(item, f"{where} {n}", known, problems)) for n, item in enumerate(items, 1)]


def write(entries: list[Entry]) -> bytes:
    sheets = list(map(to_fields, entries))
    if len(sheets) == 1:
        return (json.dumps(sheets[0], ensure_ascii=False, indent=2) + "\n").encode()
    # A sheet to a line, so that a whole roster stays within what can be imported.
    return ("[\n" + ",\n".join(json.dumps(sheet, ensure_ascii=False) for sheet in sheets) + "\n]\n").encode()
