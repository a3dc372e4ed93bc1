"""Reading and writing a file of sheets, in either format."""

import re
from pathlib import Path
from typing import Literal

from bot import names
from bot.files import sheet_csv, sheet_json
from bot.files.decoding import decode
from bot.files.sheet_fields import Entry, Problems, build
from rules import Invalid

MAX_BYTES = 2 * 1024 * 1024
MAX_SHEETS = 500
# Perhaps after a comment, which is then reported as one; but not a title such as [Draft] above a table.
_LOOKS_LIKE_JSON = re.compile(r"\s*+((//|#|/\*).*+\s*+)*+(\{|\[(?![^\W\d]))")


def read(data: bytes) -> list[Entry]:
    """The format is told from the content, whatever the file is called."""
    if len(data) > MAX_BYTES:
        raise Invalid("That file is larger than the limit of 2 MiB. Split it.")
    text, problems = decode(data), Problems()
    entries: dict[str, tuple[str, Entry]] = {}
    for rough in (sheet_json if _LOOKS_LIKE_JSON.match(text) else sheet_csv).find(text, problems):
        if len(entries) >= MAX_SHEETS:
            raise Invalid(f"That file has more than {MAX_SHEETS} characters, which is all that a campaign holds.")
        if entry := build(rough, problems):
            first, _ = entries.setdefault(names.key(entry.sheet.name), (rough.where, entry))
            if first != rough.where:
                problems.add(rough.where, f"{entry.sheet.name} is already on {first}. Give each character its own name")
    problems.refuse_if_any()
    if not entries:
        raise Invalid("That file has no character in it.", "sheet")
    return [entry for _, entry in entries.values()]


def write(entries: list[Entry], format: Literal["json", "csv"]) -> bytes:
    return sheet_json.write(entries) if format == "json" else sheet_csv.write(entries)


def read_path(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        return read(file.read(MAX_BYTES + 1))
