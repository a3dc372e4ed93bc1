"""Reads and writes sheets as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import zip_longest

from bot.content.ready_gear import Fields
from bot.files.sheets import sheet_table, values
from bot.files.sheets.problems import NoSheet, Problems
from bot.files.sheets.sheet_fields import NUMBERS, RawSheet, SheetEntry, to_fields
from bot.files.sheets.sheet_table import COLUMNS, FAILED_FORMULA, FORMULA_SIGNS, NO_HEADER, RosterTable, TableRow

_DECIMALS = ("5", "50", "25", "75", "33", "333")
_SLOW = {"1/2": "½", "1/3": "⅓", "1/4": "¼"}


def _rows(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _readable_rows(text: str, delimiter: str) -> Iterator[TableRow]:
    try:
        yield from enumerate(_rows(io.StringIO(text, newline=""), delimiter), 1)
    except csv.Error:
        return


def _find_header(text: str) -> tuple[str, TableRow]:
    headers = ((sheet_table.find_header(_readable_rows(text, delimiter)), delimiter) for delimiter in ",;\t|")
    found = [(best, delimiter) for best, delimiter in headers if best]
    if not found:
        raise NoSheet(NO_HEADER)
    (_, header), delimiter = max(found, key=lambda pair: pair[0][0])
    return delimiter, header


def find(text: str, problems: Problems) -> list[RawSheet]:
    """Returns the characters in CSV text, with their cells still unparsed."""
    delimiter, header = _find_header(text)
    table = RosterTable(header, problems)
    table.check_header()
    lines: list[str] = []

    def recorded_lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            lines.append(line)
            yield line

    n = 0
    try:
        for n, row in enumerate(_rows(recorded_lines(), delimiter), 1):
            if len(lines) > 1 and _has_stray_quote(lines, delimiter, table):
                problems.add(f"row {n}", "a quote opens here and runs into the rows below. Close it, or take it out.")
            elif delimiter == "," and n > table.header_row and _has_split_number(row, table):
                problems.add(f"row {n}", "it has more cells than the header. Put a decimal comma in quotes.")
            else:
                table.take(n, row)
            lines.clear()
    except csv.Error as error:
        problems.add(f"row {n + 1}", f"cannot be read ({error}). Look for a quote that is never closed.")
    return table.finish()


def _has_stray_quote(lines: list[str], delimiter: str, table: RosterTable) -> bool:
    try:
        (row,) = _rows(lines, delimiter, strict=True)
    except csv.Error:
        return any(map(str.strip, lines[1:]))
    if any(
        column and "\n" in cell and cell.count(delimiter) > 1 for cell, column in zip(row, table.columns, strict=False)
    ):
        return True
    # Two stray quotes pair up as valid CSV. Then the first line and a later line each look like a whole row.
    whole = [_looks_like_a_row(line.split(delimiter), table) for line in lines]
    return whole[0] and any(whole[1:])


def _looks_like_a_row(cells: list[str], table: RosterTable) -> bool:
    return len(cells) == len(table.columns) and any(
        column and column[1] in NUMBERS and cell.strip().isdigit()
        for cell, column in zip(cells, table.columns, strict=True)
    )


def _has_split_number(row: list[str], table: RosterTable) -> bool:
    """Returns whether a decimal comma, as in `2,5`, seems to have split a cell and shifted the rest of the row."""
    columns = table.columns
    if len(row) <= len(columns) or columns[-1] or not table.header[-1].strip() or not any(row[: len(columns)]):
        return False
    last_read = max(index for index, column in enumerate(columns) if column)
    return bool(row[last_read + 1].strip()) and any(
        column and column[1] in ("speed", *values.METRES) and row[index].isdigit() and row[index + 1] in _DECIMALS
        for index, column in enumerate(columns)
    )


def write(entries: list[SheetEntry]) -> bytes:
    """Returns the sheets as CSV that is safe to open in a spreadsheet. Additional gear goes on extra rows."""
    rows = [row for entry in entries for row in _rows_of(entry)]
    columns = COLUMNS | {"notes": ("notes", "text")}
    file = io.StringIO()
    out = csv.writer(file)
    out.writerow(heading.replace("_", " ") for heading in columns)
    out.writerows([_escaped(row[part].get(field, "")) for part, field in columns.values()] for row in rows)
    # The byte order mark tells Excel that the file is UTF-8.
    return file.getvalue().encode("utf-8-sig")


def _rows_of(entry: SheetEntry) -> Iterator[dict[str, Fields]]:
    """Yields the character's rows. Each maps a part ("sheet", "weapon" and so on) to that part's fields."""
    fields = to_fields(entry)
    if entry.reactions:
        fields["keep"] = entry.keep
    # A spreadsheet would take 1/2 for a date.
    fields["speed"] = _SLOW.get(fields["speed"], fields["speed"])
    parts = {
        "sheet": [fields],
        "weapon": fields["weapons"],
        "armor": fields["armor"],
        "skill": list(map(asdict, entry.sheet.skills)),
        "manoeuvre": fields.get("manoeuvres", []),
        "notes": [{"text": entry.notes}] * bool(entry.notes),
    }
    return (dict(zip(parts, row, strict=True)) for row in zip_longest(*parts.values(), fillvalue={}))


def _escaped(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet could run as a formula. Importing removes the apostrophe."""
    if value is True:
        return "yes"
    if not isinstance(value, str):
        return value
    is_unsafe = value.startswith((*FORMULA_SIGNS, "# ")) or bool(FAILED_FORMULA.fullmatch(value))
    # A spreadsheet that splits at semicolons could start a formula mid-text. A zero-width space prevents that.
    return "'" * is_unsafe + re.sub(r"(?<=[;,\n])(?=[ \"]*[=+\-@])", "\u200b", value)
