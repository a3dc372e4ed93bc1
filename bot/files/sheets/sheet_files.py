"""Reads and writes files of sheets: detects the format, and calls the JSON, CSV or workbook code."""

import json
import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bot import limits, names
from bot.files.decoding import decode, known_encoding
from bot.files.sheets import player_cells, sheet_csv, sheet_json, sheet_workbook
from bot.files.sheets.problems import NoSheet, Problems
from bot.files.sheets.sheet_fields import RawSheet, SheetEntry, build
from bot.limits import MIB
from rules import Invalid

MAX_BYTES = 2 * MIB
SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_NAMES_SHOWN = 20
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed",
}
# Matches JSON even after a comment, so that the error can mention the comment. Does not match a title like [Draft].
_LOOKS_LIKE_JSON = re.compile(r"\s*+((//|#|/\*).*+\s*+)*+(\{|\[(?![^\W\d]))")


class Reading(NamedTuple):
    """The characters read from a file, and messages for its uploader."""

    entries: list[SheetEntry]
    notes: list[str]
    """Plain-text messages about what was skipped or assumed."""


class SheetFile(NamedTuple):
    """A file's unparsed characters. Parsing is a separate call, since it depends on the sheets being replaced."""

    found: list[RawSheet]
    problems: Problems
    encoding_notes: list[str]

    @property
    def players(self) -> list[player_cells.PlayerCell | None]:
        """Each character's `player` cell, in the order of the entries that `read` returns."""
        return [player_cells.read(raw_sheet.player) for raw_sheet in self.found]

    def read(self, stored: Iterable[SheetEntry] = ()) -> Reading:
        """Parses the characters. If `stored` has a character of the same name, it supplies what the file leaves out."""
        known, problems = {names.key(entry.sheet.name): entry for entry in stored}, deepcopy(self.problems)
        try:
            entries = _entries(self.found, known, problems)
        except Invalid as refusal:
            raise _with_notes(refusal, self.encoding_notes) from None
        return Reading(entries, [*self.encoding_notes, *_notes(entries, problems)])


def read(data: bytes, encoding: str | None = None) -> list[SheetEntry]:
    """Reads a file of sheets, dropping the warnings. For a user's upload, call `read_with_notes` and show them."""
    return read_with_notes(data, encoding).entries


def read_with_notes(data: bytes, encoding: str | None = None) -> Reading:
    """Reads a file of sheets as new characters, and returns them with warnings for the uploader."""
    return scan(data, encoding).read()


def read_objects(sheets: Sequence[Any]) -> Reading:
    """Reads sheets from parsed JSON objects, such as those in a scene file."""
    try:
        file = _sheet_file(sheet_json.find(json.dumps(sheets), problems := Problems()), problems, [])
    except NoSheet as why:
        raise Invalid(f"{why}.", "sheet") from None
    if any(file.players):
        problems.skip("key", player_cells.HEADING)
    return file.read()


def scan(data: bytes, encoding: str | None = None) -> SheetFile:
    """Finds the characters in a file. The format is detected from the content, not from the file name."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"That file is larger than the limit of {MAX_BYTES // MIB} MiB. Split it.")
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Invalid(f"That file is {what}, not a sheet: send a workbook, CSV or JSON.")
    if not sheet_workbook.is_workbook(data):
        return _scan_text(data, encoding)
    if encoding:
        known_encoding(encoding)
    problems = Problems()
    try:
        return _sheet_file(sheet_workbook.find(data, problems), problems, [])
    except NoSheet as why:
        raise Invalid(f"{why}.", "sheet") from None


def _scan_text(data: bytes, encoding: str | None) -> SheetFile:
    decoded, problems = decode(data, encoding), Problems()
    if not decoded.text.strip():
        raise Invalid("That file is empty.")
    notes = []
    if not decoded.is_unicode:
        advice = "another encoding" if encoding else "the encoding option, such as windows-1251 for Cyrillic"
        notes.append(
            f"The file is not Unicode, and was read as {decoded.encoding}. If names look wrong, delete those "
            f"characters and import it again: give {advice}."
        )
    reader = sheet_json if _LOOKS_LIKE_JSON.match(decoded.text) else sheet_csv
    try:
        return _sheet_file(reader.find(decoded.text, problems), problems, notes)
    except NoSheet as why:
        sure = decoded.encoding in ("ascii", "utf-8")
        doubt = "" if sure else f" (it was read as {decoded.encoding}, which the encoding option changes)"
        raise Invalid(f"{why}{doubt}.", "sheet") from None
    except Invalid as refusal:
        raise _with_notes(refusal, notes) from None


def _with_notes(refusal: Invalid, notes: list[str]) -> Invalid:
    return Invalid("\n".join([refusal.reason, *notes]), refusal.rule)


def _sheet_file(raw_sheets: Iterable[RawSheet], problems: Problems, encoding_notes: list[str]) -> SheetFile:
    most = limits.MAX_CHARACTERS
    if len(found := list(islice(raw_sheets, most + 1))) > most:
        raise Invalid(f"That file has more than {most} characters, which is all that a campaign holds.")
    return SheetFile(found, problems, encoding_notes)


def _entries(found: list[RawSheet], stored: dict[str, SheetEntry], problems: Problems) -> list[SheetEntry]:
    entries: dict[str, tuple[str, SheetEntry]] = {}
    for raw_sheet in found:
        name = raw_sheet.cells.get("name")
        if entry := build(raw_sheet, problems, stored.get(names.key(str(name.raw))) if name else None):
            first, _ = entries.setdefault(names.key(entry.sheet.name), (raw_sheet.where, entry))
            if first != raw_sheet.where:
                error = f"{entry.sheet.name} is already on {first}. Give each character its own name."
                problems.add(raw_sheet.where, error)
    problems.refuse_if_any()
    if not entries:
        raise Invalid("That file has no character in it.", "sheet")
    return [entry for _, entry in entries.values()]


def _notes(read: list[SheetEntry], problems: Problems) -> list[str]:
    def listed(items: Iterable[str]) -> str:
        return names.short_list(list(items), _NAMES_SHOWN)

    notes = [f"Skipped the {noun}{'s' * (len(items) > 1)} {listed(items)}." for noun, items in problems.skipped.items()]
    if problems.plain_weapons:
        plain = listed(problems.plain_weapons)
        notes.append(f"With no numbers and no ready-made name, these are blunt and no better than a fist: {plain}.")
    if filled := problems.filled_in:
        notes.append(f"Whatever the file leaves out comes from the ready-made gear of that name: {listed(filled)}.")
    if cut := problems.long_notes:
        most = limits.NOTES_LENGTH.high
        notes.append(f"A sheet's notes hold {most} characters, so those of {listed(cut)} are cut short.")
    if bare := problems.bare_skills:
        notes.append(f"A skill needs its own name and a level of 0 to 10, as in Stealth 4. Skipped: {listed(bare)}.")
    if guns := [f"{x.sheet.name}'s {w.name}" for x in read for w in x.sheet.weapons if w.kind == "gun" and not w.shots]:
        notes.append(f"A gun with 0 shots can never fire, so give shots to {listed(guns)}.")
    return notes


def write(entries: list[SheetEntry], format: Literal["json", "csv"]) -> bytes:
    """Returns the sheets as a JSON or CSV file."""
    return sheet_json.write(entries) if format == "json" else sheet_csv.write(entries)


def write_within_limit(entries: list[SheetEntry], format: Literal["json", "csv"]) -> list[bytes]:
    """Returns the sheets as one file, or as several if one file would be too large to import again."""
    if len(data := write(entries, format)) <= MAX_BYTES:
        return [data]
    half = len(entries) // 2
    return write_within_limit(entries[:half], format) + write_within_limit(entries[half:], format)


def read_path(path: Path, encoding: str | None = None) -> Reading:
    """Reads a file of sheets from the host's disk."""
    return scan_path(path, encoding).read()


def scan_path(path: Path, encoding: str | None = None) -> SheetFile:
    """Finds the characters in a file on the host's disk."""
    with path.open("rb") as file:
        return scan(file.read(MAX_BYTES + 1), encoding)
