"""Reading and writing a file of sheets, in any of the formats."""

import json
import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bot import limits, names
from bot.files.decoding import decode, known_encoding
from bot.files.sheets import sheet_csv, sheet_json, sheet_workbook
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
# Perhaps after a comment, which is then reported as one; but not a title such as [Draft] above a table.
_LOOKS_LIKE_JSON = re.compile(r"\s*+((//|#|/\*).*+\s*+)*+(\{|\[(?![^\W\d]))")


class Reading(NamedTuple):
    """The characters in a file, and what to tell its sender."""

    entries: list[SheetEntry]
    notes: list[str]
    """Plain sentences for whoever sent the file: what was skipped, and what was assumed."""


class SheetFile(NamedTuple):
    """A file whose characters have been found. What they come to depends on the sheets that they replace."""

    found: list[RawSheet]
    problems: Problems
    about_encoding: list[str]

    def read(self, stored: Iterable[SheetEntry] = ()) -> Reading:
        """The characters. One that is among the `stored` keeps whatever the file leaves out."""
        known, problems = {names.key(entry.sheet.name): entry for entry in stored}, deepcopy(self.problems)
        try:
            entries = _entries(self.found, known, problems)
        except Invalid as refusal:
            raise _with_notes(refusal, self.about_encoding) from None
        return Reading(entries, [*self.about_encoding, *_notes(entries, problems)])


def read(data: bytes, encoding: str | None = None) -> list[SheetEntry]:
    """The characters alone. For a file that someone sent, use `read_with_notes` and pass the notes on."""
    return read_with_notes(data, encoding).entries


def read_with_notes(data: bytes, encoding: str | None = None) -> Reading:
    """Reads a file of sheets that replace none."""
    return scan(data, encoding).read()


def read_objects(sheets: Sequence[Any]) -> Reading:
    """Reads sheets that were part of some other JSON."""
    try:
        return _found(sheet_json.find(json.dumps(sheets), problems := Problems()), problems, []).read()
    except NoSheet as why:
        raise Invalid(f"{why}.", "sheet") from None


def scan(data: bytes, encoding: str | None = None) -> SheetFile:
    """Finds the characters in a file. The format is told from the content, whatever the file is called."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"That file is larger than the limit of {MAX_BYTES // MIB} MiB. Split it.")
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Invalid(f"That file is {what}, not a sheet: send a workbook, CSV or JSON.")
    if sheet_workbook.is_workbook(data):
        return _scan_workbook(data, encoding)
    return _scan_text(data, encoding)


def _scan_workbook(data: bytes, encoding: str | None) -> SheetFile:
    if encoding:
        known_encoding(encoding)
    problems = Problems()
    try:
        return _found(sheet_workbook.find(data, problems), problems, [])
    except NoSheet as why:
        raise Invalid(f"{why}.", "sheet") from None


def _scan_text(data: bytes, encoding: str | None) -> SheetFile:
    decoded, problems = decode(data, encoding), Problems()
    if not decoded.text.strip():
        raise Invalid("That file is empty.")
    notes = (
        []
        if decoded.is_unicode
        else [
            f"The file is not Unicode, and was read as {decoded.encoding}. If names look wrong, delete those "
            "characters and import it again: "
            + ("give another encoding." if encoding else "give the encoding option, such as windows-1251 for Cyrillic.")
        ]
    )
    reader = sheet_json if _LOOKS_LIKE_JSON.match(decoded.text) else sheet_csv
    try:
        return _found(reader.find(decoded.text, problems), problems, notes)
    except NoSheet as why:
        sure = decoded.encoding in ("ascii", "utf-8")
        doubt = "" if sure else f" (it was read as {decoded.encoding}, which the encoding option changes)"
        raise Invalid(f"{why}{doubt}.", "sheet") from None
    except Invalid as refusal:
        raise _with_notes(refusal, notes) from None


def _with_notes(refusal: Invalid, notes: list[str]) -> Invalid:
    return Invalid("\n".join([refusal.reason, *notes]), refusal.rule)


def _found(raw_sheets: Iterable[RawSheet], problems: Problems, about_encoding: list[str]) -> SheetFile:
    most = limits.MAX_CHARACTERS
    if len(found := list(islice(raw_sheets, most + 1))) > most:
        raise Invalid(f"That file has more than {most} characters, which is all that a campaign holds.")
    return SheetFile(found, problems, about_encoding)


def _entries(found: list[RawSheet], stored: dict[str, SheetEntry], problems: Problems) -> list[SheetEntry]:
    entries: dict[str, tuple[str, SheetEntry]] = {}
    for raw_sheet in found:
        name = raw_sheet.cells.get("name")
        if entry := build(raw_sheet, problems, stored.get(names.key(str(name.raw))) if name else None):
            first, _ = entries.setdefault(names.key(entry.sheet.name), (raw_sheet.where, entry))
            if first != raw_sheet.where:
                problems.add(
                    raw_sheet.where, f"{entry.sheet.name} is already on {first}. Give each character its own name."
                )
    problems.refuse_if_any()
    if not entries:
        raise Invalid("That file has no character in it.", "sheet")
    return [entry for _, entry in entries.values()]


def _notes(read: list[SheetEntry], problems: Problems) -> list[str]:
    notes: list[str] = []
    for noun, skipped in problems.skipped.items():
        notes = [*notes, f"Skipped the {noun}{'s' * (len(skipped) > 1)} {names.some(list(skipped), _NAMES_SHOWN)}."]
    if problems.plain_weapons:
        plain = names.some(list(problems.plain_weapons), _NAMES_SHOWN)
        notes = [*notes, f"With no numbers and no ready-made name, these are blunt and no better than a fist: {plain}."]
    if problems.filled_in:
        filled = names.some(list(problems.filled_in), _NAMES_SHOWN)
        notes = [*notes, f"Whatever the file leaves out comes from the ready-made gear of that name: {filled}."]
    if problems.long_notes:
        cut, most = names.some(problems.long_notes, _NAMES_SHOWN), limits.NOTES_LENGTH.high
        notes = [*notes, f"A sheet's notes hold {most} characters, so those of {cut} are cut short."]
    if problems.bare_skills:
        bare = names.some(list(problems.bare_skills), _NAMES_SHOWN)
        notes = [
            *notes,
            f"A skill needs its own name and a level of 0 to 10, as in Stealth 4. Skipped: {bare}.",
        ]
    if guns := [f"{x.sheet.name}'s {w.name}" for x in read for w in x.sheet.weapons if w.kind == "gun" and not w.shots]:
        notes = [*notes, f"A gun with 0 shots can never fire, so give shots to {names.some(guns, _NAMES_SHOWN)}."]
    return notes


def write(entries: list[SheetEntry], format: Literal["json", "csv"]) -> bytes:
    """The sheets as a file in that format."""
    return sheet_json.write(entries) if format == "json" else sheet_csv.write(entries)


def write_within_limit(entries: list[SheetEntry], format: Literal["json", "csv"]) -> list[bytes]:
    """The sheets as one file, or as several if one would be too large to read back."""
    if len(data := write(entries, format)) <= MAX_BYTES:
        return [data]
    half = len(entries) // 2
    return write_within_limit(entries[:half], format) + write_within_limit(entries[half:], format)


def read_path(path: Path, encoding: str | None = None) -> Reading:
    """As `read_with_notes`, for a file on the host's disk."""
    with path.open("rb") as file:
        return read_with_notes(file.read(MAX_BYTES + 1), encoding)
