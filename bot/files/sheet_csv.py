"""Sheets as a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from bot import names
from bot.files.sheet_fields import ARMOR, SHEET, WEAPON, Cell, Cells, Entry, Problems, Rough, normal, to_fields, unknown
from rules import Invalid
from rules.grid import column_name

Column = tuple[str, str]
"""Which part of the character, and which of its fields."""

COLUMNS: dict[str, Column] = {
    **{field: ("sheet", field) for field in SHEET},
    **{f"weapon_{field}".removesuffix("_name"): ("weapon", field) for field in WEAPON},
    **{f"armor_{field}".removesuffix("_name"): ("armor", field) for field in ARMOR},
}
_HEADINGS = COLUMNS | {"weapon_name": ("weapon", "name"), "armor_name": ("armor", "name")}
_FORMULA = tuple("=+-@'＝＋－＠")
_ROWS_ABOVE_THE_HEADER = 50
_MOST_COLUMNS, _MOST_ROWS = 700, 12_500
_SLOW = {"1/2": "½", "1/3": "⅓", "1/4": "¼"}


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _find_header(text: str) -> tuple[str, int]:
    """The delimiter and the row that give the most known headings, a name among them."""
    best = (0, 0, 0, ",")
    for delimiter in ",;\t|":
        try:
            for n, row in enumerate(islice(_rows(text, delimiter), _ROWS_ABOVE_THE_HEADER)):
                known = {normal(cell) for cell in row[:_MOST_COLUMNS]} & _HEADINGS.keys()
                if "name" in known:
                    best = max(best, (len(known), -n, delimiter == ",", delimiter))
        except csv.Error:
            continue
    if not best[0]:
        raise Invalid("No header was found. One of the first rows must have a column called name.", "sheet")
    return best[3], -best[1]


def find(text: str, problems: Problems) -> list[Rough]:
    delimiter, above = _find_header(text)
    found: list[Rough] = []
    columns: list[Column | None] = []
    header: list[str] = []
    filled = 0
    for n, row in enumerate(_read_on(_rows(text, delimiter), problems), 1):
        if any("\n" in cell and cell.count(delimiter) > 1 for cell in row):
            problems.add(f"row {n}", "a quote opens here and runs into the rows below. Close it, or take it out")
        elif n == above + 1:
            header, columns = row, _columns(row, n, problems)
            problems.refuse_if_any()
        elif n > above and any(map(str.strip, row)) and not _is_aside(row, header):
            if (filled := filled + 1) > _MOST_ROWS:
                raise Invalid(f"That file has more than {_MOST_ROWS} rows, which no campaign could hold. Split it.")
            _take_row(_cells(row, n, header, columns, problems), n, found, problems)
    if len(found) > 1 and names.fold(found[-1].cells["name"].raw).rstrip(":") in ("total", "totals", "sum"):
        problems.add(found[-1].where, "this looks like a row of totals, not a character. Take it out")
    return found


def _read_on(rows: Iterator[list[str]], problems: Problems) -> Iterator[list[str]]:
    n = 0
    try:
        for n, row in enumerate(rows, 1):  # noqa: B007
            yield row
    except csv.Error as error:
        problems.add(f"row {n + 1}", f"cannot be read ({error}). Look for a quote that is never closed")


def _is_aside(row: list[str], header: list[str]) -> bool:
    """A comment, or the header again, as when two rosters are pasted together."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if len(filled) == 1 and filled[0].startswith("# "):
        return True
    return (
        len(filled) > 1
        and normal(filled[0]) in _HEADINGS
        and list(map(normal, filled)) == [x for x in map(normal, header) if x]
    )


def _place(n: int, column: int, heading: str = "") -> str:
    letters = column_name(column) if column < _MOST_COLUMNS else str(column + 1)
    return f"row {n}, column {letters}" + (f" ({names.clean(heading)[:30]})" if heading.strip() else "")


def _columns(header: list[str], n: int, problems: Problems) -> list[Column | None]:
    columns: list[Column | None] = []
    for index, heading in enumerate(header):
        skipped = not heading.strip() or heading.strip().startswith("#")
        column = None if skipped else _HEADINGS.get(normal(heading))
        if column is None and not skipped:
            hint = unknown(heading, [name.replace("_", " ") for name in COLUMNS], "column").removesuffix("Take it out")
            problems.add(_place(n, index), f"{hint.rstrip()} Rename it, or put # before its heading to have it skipped")
        elif column and column in columns:
            problems.add(_place(n, index, heading), "this column appears twice. Further gear goes on a row of its own")
        columns.append(column)
    return columns


def _cells(
    row: list[str], n: int, header: list[str], columns: list[Column | None], problems: Problems
) -> dict[str, Cells]:
    parts: dict[str, Cells] = {"sheet": {}, "weapon": {}, "armor": {}}
    for index, raw in enumerate(row):
        if not (text := raw.strip()):
            continue
        heading, column = (header[index], columns[index]) if index < len(header) else ("", None)
        if column:
            unguarded = text[1:] if text[0] == "'" and text[1:].startswith((*_FORMULA, "# ")) else text
            parts[column[0]][column[1]] = Cell(unguarded, _place(n, index, heading))
        elif not heading.strip():
            hint = (
                "If a number has a decimal comma, put it in quotes" if index >= len(header) else "Give the column one"
            )
            problems.add(_place(n, index), f"“{names.clean(text)[:30]}” is under no heading. {hint}")
    return parts


def _take_row(parts: dict[str, Cells], n: int, found: list[Rough], problems: Problems) -> None:
    own = parts["sheet"]
    if "name" in own and not (found and names.key(found[-1].cells["name"].raw) == names.key(own["name"].raw)):
        found.append(Rough(f"row {n}", own))
    elif not found:
        if any(parts.values()):
            problems.add(f"row {n}", "it has no name, and there is no character above it")
        return
    else:
        first = found[-1].cells
        for field, cell in own.items():
            if field != "name" and (field not in first or first[field].raw != cell.raw):
                problems.add(
                    cell.where,
                    f"this row adds gear to {found[-1].where}, and cannot change its {field}. "
                    "If it is another character, give it its own name",
                )
    for part, gear in (("weapon", found[-1].weapons), ("armor", found[-1].armor)):
        if parts[part]:
            gear.append((f"row {n}, {part}", parts[part]))


def write(entries: list[Entry]) -> bytes:
    file = io.StringIO()
    out = csv.writer(file)
    out.writerow(heading.replace("_", " ") for heading in COLUMNS)
    for entry in entries:
        fields = to_fields(entry)
        # A spreadsheet would take 1/2 for a date.
        fields["speed"] = _SLOW.get(fields["speed"], fields["speed"])
        for own, weapon, armor in zip_longest([fields], fields["weapons"], fields["armor"]):
            parts = {"sheet": own or {}, "weapon": weapon or {}, "armor": armor or {}}
            out.writerow(_guarded(parts[part].get(field, "")) for part, field in COLUMNS.values())
    # The mark tells Excel that it is UTF-8.
    return file.getvalue().encode("utf-8-sig")


def _guarded(value: object) -> object:
    """Text that a spreadsheet might run gets an apostrophe, which reading takes off again."""
    if not isinstance(value, str):
        return value
    # A spreadsheet set to split at semicolons would start a new cell inside the name.
    return "'" * value.startswith((*_FORMULA, "# ")) + re.sub(r"(?<=[;,])(?=[ \"]*[=+\-@])", "\u200b", value)
