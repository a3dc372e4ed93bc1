"""Edits a sheet from slash command options or form text, with the same parsing and checks as an imported file."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.content.ready_gear import Fields, Gear
from bot.files.sheets import sheet_fields
from bot.files.sheets.headings import normal
from bot.files.sheets.problems import Problems, quoted
from bot.files.sheets.sheet_fields import NUMBERS, Cell, Cells, RawSheet, SheetEntry, to_fields
from rules import Invalid, Sheet


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options whose value is not None."""
    return {name: value for name, value in options.items() if value is not None}


def _from_options(fields: dict[str, Any], old: Sheet) -> Sheet:
    def cells(part: Mapping[str, Any]) -> Cells:
        return {name: Cell(raw, name.replace("_", " ")) for name, raw in part.items()}

    weapons, armor = fields.pop("weapons"), fields.pop("armor")
    skills, manoeuvres = fields.pop("skills", {}), fields.pop("manoeuvres", [])
    problems = Problems()
    raw_sheet = RawSheet(
        "the sheet",
        cells(fields),
        [("the weapon", cells(x)) for x in weapons],
        [("the armor", cells(x)) for x in armor],
        [sheet_fields.skill_cells("the skill", name, level) for name, level in skills.items()],
        [("the manoeuvre", cells(x)) for x in manoeuvres],
    )
    entry = sheet_fields.build(raw_sheet, problems, ready_made=False)
    problems.refuse_if_any()
    assert entry is not None
    # The fields have no weapon ids, but the weapons keep their order, so copy the ids back by position.
    with_ids = tuple(new.but(id=was.id) for was, new in zip(old.weapons, entry.sheet.weapons, strict=False))
    return replace(entry.sheet, weapons=with_ids + entry.sheet.weapons[len(with_ids) :])


def changed(sheet: Sheet, options: Mapping[str, Any]) -> Sheet:
    """Returns the sheet with the options applied. Options that are None are ignored."""
    return _from_options(to_fields(SheetEntry(sheet)) | given(options), sheet)


def with_gear(
    sheet: Sheet, gear: Gear, position: int, options: Mapping[str, Any], model: Fields | None = None
) -> Sheet:
    """Returns the sheet with `options` applied to the item at `position` in its `gear` list, such as "weapons".

    If `position` is past the end of the list, adds a copy of `model` and applies them to that.
    """
    fields = to_fields(SheetEntry(sheet))
    pieces = fields.setdefault(gear, [])
    piece = sheet_fields.overlaid(pieces[position] if position < len(pieces) else model or {}, given(options))
    # Refuse only if this edit sets the shots to 0, so that a sheet that already has such a gun stays editable.
    if piece.get("kind") == "gun" and options.get("shots") == 0:
        raise Invalid("A gun that holds 0 shots could never fire. Give it 1 or more.", "sheet")
    pieces[position : position + 1] = [piece]
    return _from_options(fields, sheet)


def from_lines(text: str, known: tuple[str, ...] = NUMBERS) -> dict[str, str]:
    """Parses a form's lines, such as `health: 5`, into unparsed values by field. Refuses a field not in `known`."""
    found, problems = {}, Problems()
    for n, line in enumerate(text.splitlines(), 1):
        heading, value = re.fullmatch(r"([^\d:=+½⅓¼−-]*)[:=]?(.*)", line.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
        if normal(heading) in known:
            found[normal(heading)] = value.strip()
        elif line.strip():
            close = difflib.get_close_matches(normal(heading or line), known, 1)
            way_out = f"Did you mean {close[0]}?" if close else "Take it out."
            problems.add(f"line {n}", f"there is no number called {quoted(heading or line)}. {way_out}")
    problems.refuse_if_any()
    return found
