"""Finds the characters in a table, which is a CSV file or one tab of a workbook."""

import re
from collections.abc import Iterable
from itertools import islice

from bot import names
from bot.files.sheets import headings, player_cells, sheet_fields
from bot.files.sheets.headings import normal
from bot.files.sheets.problems import NoSheet, Problems, quoted
from bot.files.sheets.sheet_fields import ARMOR, MANOEUVRE, SHEET, SKILL, WEAPON, Cell, Cells, RawSheet
from rules import Invalid
from rules.model.grid import column_name

Column = tuple[str, str]
"""What a column holds: ("weapon", "power") is a weapon's power, and ("sheet", "health") the character's health."""
TableRow = tuple[int, list[str]]
"""A row's number, counted from 1, and its cells."""

_LISTS = {"weapon": WEAPON, "armor": ARMOR, "skill": SKILL, "manoeuvre": MANOEUVRE}
"""The things that a character can have several of, one per row, and the fields of each."""
COLUMNS: dict[str, Column] = {
    **{field: ("sheet", field) for field in SHEET},
    **{part if x == "name" else f"{part}_{x}": (part, x) for part, fields in _LISTS.items() for x in fields},
}
FORMULA_SIGNS = tuple("=+-@'＝＋－＠")
NO_HEADER = "No header was found, so that file is no roster: one of its first rows needs a column called name"
_HEADINGS = COLUMNS | {f"{part}_name": (part, "name") for part in _LISTS}
_FREE_TEXT = ("notes", "skills", "manoeuvres")
"""These columns are imported, but are too common to show that a table is a list of characters."""
_ROWS_ABOVE_THE_HEADER = 50
_MAX_COLUMNS, _MAX_ROWS = 700, 12_500
FAILED_FORMULA = re.compile(
    r"#¡?(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|UNCALCULATED"
    # A spreadsheet writes these errors in the user's language.
    r"|BEZUG|WERT|ZAHL|VALEUR|NOMBRE|VALORE?|RIF|VERW|WAARDE|ССЫЛКА|ЗНАЧ|ДЕЛ/0)!"
    r"|#¿?(NAME|NOM|NOMBRE|NOME|NAAM|ИМЯ)\?|#(N/A|N/D|NV|N/B|Н/Д|GETTING_DATA)|Err:5\d\d"
)
_IDENTIFYING_COLUMNS = ("player", "player_name", "owner", "id")


def find_header(rows: Iterable[TableRow]) -> tuple[tuple[int, int, int], TableRow] | None:
    """Returns (score, row) for the likeliest header row: ideally the first with `name` and another known heading."""
    found = []
    for n, row in islice(rows, _ROWS_ABOVE_THE_HEADER):
        cells = {normal(cell) for cell in row[:_MAX_COLUMNS]}
        known = cells & _HEADINGS.keys()
        if "name" in known:
            found.append(((2 if len(known) > 1 else 1, -n, len(known)), (n, row)))
        elif known and any(headings.mistaken_for(cell, ("name",), ()) for cell in cells):
            found.append(((0, -n, len(known)), (n, row)))
    return max(found, default=None)


class RosterTable:
    """Reads characters from a table's rows. `tab` names the workbook tab in error messages, and is empty for CSV."""

    def __init__(self, header: TableRow, problems: Problems, tab: str = "") -> None:
        self.header_row, self.header = header
        self.problems, self.tab = problems, tab
        self.columns = [_HEADINGS.get(normal(heading)) for heading in self.header]
        self._known_columns = set(self.columns)
        self.found: list[RawSheet] = []
        self._first_row_skipped: dict[int, str] = {}
        """The current character's first row: its cells in the columns that are not imported, by column index."""
        self._filled_header = [name for name in map(normal, self.header) if name]
        headed = [index for index, heading in enumerate(self.header) if heading.strip()]
        self._headed = headed[0], headed[-1]
        self._rows_taken = 0
        self._free_text = {
            index: name
            for index, heading in enumerate(self.header)
            if (name := normal(heading)) in _FREE_TEXT and not heading.strip().startswith("#")
        }
        self._player = next((n for n, x in enumerate(self.header) if normal(x) == player_cells.HEADING), None)
        """The index of the `player` column. It is not in `columns`, since it holds no field of a sheet."""
        self._lists = [
            name
            for name, part in zip(sheet_fields.LISTS, _LISTS, strict=True)
            if (part, "name") in self.columns or name in self._free_text.values()
        ]

    @property
    def has_only_names(self) -> bool:
        """Whether `name` is the only recognized column."""
        return set(self.columns) <= {None, ("sheet", "name")}

    @property
    def has_health(self) -> bool:
        """Whether there is a column for health."""
        return ("sheet", "health") in self.columns

    def check_header(self) -> None:
        """Refuses headings that look like mistakes, and records other unknown headings as skipped."""
        if sum(map(bool, self._filled_header)) > _MAX_COLUMNS:
            raise NoSheet(f"That table has over {_MAX_COLUMNS} columns, so it is no roster: give a character a row")
        present = {name for name, column in COLUMNS.items() if column in self.columns}
        unknown = {
            index: heading
            for index, heading in enumerate(self.header)
            if not self.columns[index] and heading.strip() and not heading.strip().startswith("#")
        }
        meant = {
            index: headings.mistaken_for(x, COLUMNS, present)
            for index, x in unknown.items()
            if normal(x) not in _FREE_TEXT and index != self._player
        }
        if not any(meant.values()):
            _require_roster(present - {"skill"}, list(unknown.values()))
        seen = set()
        for index, column in enumerate(self.columns):
            if FAILED_FORMULA.fullmatch(heading := self.header[index].strip()):
                self.problems.add(self.place(self.header_row, index, named=False), _formula_error(heading))
            elif field := meant.get(index):
                further = " Further gear goes on a row of its own." if field in _LISTS else ""
                self.problems.add(
                    self.place(self.header_row, index, named=False),
                    f"there is no column {quoted(unknown[index])}. Did you mean {field.replace('_', ' ')}?{further} "
                    "Rename it, or put # before its heading to have it skipped.",
                )
            elif index in meant:
                self.problems.skip("column", unknown[index])
            elif column and column in seen:
                advice = "Keep one" if column[0] == "sheet" else "Further gear goes on a row of its own"
                where = self.place(self.header_row, index)
                self.problems.add(where, f"this column appears twice, as {column[1]}. {advice}.")
            seen.add(column)
        self.problems.refuse_if_any()

    def place(self, n: int, index: int | None = None, *, named: bool = True) -> str:
        """Describes row `n`, or its cell at `index`, for an error message: "row 3, column B (Health)"."""
        if index is None:
            return f"{self.tab}row {n}"
        heading = names.clean(self.header[index][:100])[:30] if named and index < len(self.header) else ""
        return f"{self.tab}row {n}, column {_letters(index)}" + (f" ({heading})" if heading else "")

    def take(self, n: int, row: list[str]) -> None:
        """Reads row `n`, which starts a new character or adds gear to the previous character."""
        if n <= self.header_row or not any(map(str.strip, row)) or self._is_comment_or_header(row):
            return
        self._rows_taken += 1
        if self._rows_taken > _MAX_ROWS:
            raise Invalid(f"That file has more than {_MAX_ROWS} rows, which no campaign could hold. Split it.")
        parts, skipped = self._cells(n, row)
        own, last = parts["sheet"], self.found[-1] if self.found else None
        if "name" in own and not (last and names.key(last.cells["name"].raw) == names.key(own["name"].raw)):
            self.found.append(last := RawSheet(self.place(n), self._empty("sheet") | own, lists=self._lists))
            self._first_row_skipped = skipped
        elif last:
            self._check_same_character(n, last, parts, skipped)
        elif any(parts.values()):
            self.problems.add(self.place(n), "it has no name, and there is no character above it.")
        if last:
            self._add_to(last, n, parts, skipped)

    def _add_to(self, found: RawSheet, n: int, parts: dict[str, Cells], skipped: dict[int, str]) -> None:
        for part, kept in zip(_LISTS, (found.weapons, found.armor, found.skills, found.manoeuvres), strict=True):
            if parts[part]:
                kept.append((f"{self.place(n)}, {part}", self._empty(part) | parts[part]))
        for index, text in skipped.items():
            heading = self._free_text.get(index)
            if index == self._player:
                self._take_player(found, Cell(text, self.place(n, index)), is_alone=not any(parts.values()))
            elif heading == "notes":
                found.notes.append(_unescaped(text))
            elif heading == "skills" and not sheet_fields.means_no_gear(text):
                found.skills += sheet_fields.skills_in(text, self.place(n, index))
            elif heading == "manoeuvres" and not sheet_fields.means_no_gear(text):
                found.manoeuvres += sheet_fields.manoeuvres_in(text, self.place(n, index))

    def _take_player(self, found: RawSheet, cell: Cell, *, is_alone: bool) -> None:
        # A player on a row with nothing else has no character yet, and must not get the one above.
        if found.player is None and not is_alone:
            found.player = cell
        elif found.player is None or found.player.raw != cell.raw:
            self.problems.skip("player", cell.raw)

    def _empty(self, part: str) -> Cells:
        """Returns blank cells for the table's columns in which a blank resets the field. `part` is, say, "sheet"."""
        fields = sheet_fields.EMPTY_MEANS_NONE
        return {field: Cell(None, "") for field in fields if (part, field) in self._known_columns}

    def finish(self) -> list[RawSheet]:
        """Returns the characters found. Call it after passing every row to `take`."""
        found = self.found
        if len(found) > 1 and names.fold(found[-1].cells["name"].raw).rstrip(":") in ("total", "totals", "sum"):
            self.problems.add(found[-1].where, "this looks like a row of totals, not a character. Take it out.")
        return found

    def _is_comment_or_header(self, row: list[str]) -> bool:
        filled = [cell.strip() for cell in row if cell.strip()]
        if len(filled) == 1:
            return filled[0].startswith("# ")
        header = self._filled_header
        return len(filled) == len(header) and all(normal(x) == y for x, y in zip(filled, header, strict=True))

    def _cells(self, n: int, row: list[str]) -> tuple[dict[str, Cells], dict[int, str]]:
        """Returns the row's cells by part and field (`cells["weapon"]["power"]`), and its skipped cells by column."""
        parts: dict[str, Cells] = {part: {} for part in ("sheet", *_LISTS)}
        skipped = {}
        for index, raw in enumerate(row):
            if not (text := raw.strip()):
                continue
            heading, column = (self.header[index], self.columns[index]) if index < len(self.header) else ("", None)
            has_failed = FAILED_FORMULA.fullmatch(text)
            if has_failed and self._free_text.get(index) == "notes":
                self.problems.skip("failed formula", self.place(n, index))
            elif has_failed and (column or index in self._free_text):
                self.problems.add(self.place(n, index), _formula_error(text))
            elif column:
                parts[column[0]][column[1]] = Cell(_unescaped(text), self.place(n, index))
            elif heading.strip():
                skipped[index] = text
            elif self._is_in_the_margin(index, text):
                self.problems.skip("unheaded column", _letters(index))
            else:
                split = index >= len(self.header) and not self.tab
                advice = "If a cell has a comma, such as a decimal comma, put it in quotes" if split else "Give it one"
                self.problems.add(self.place(n, index), f"{quoted(text)} is under no heading. {advice}.")
        for gear in map(parts.__getitem__, _LISTS):
            if all(sheet_fields.means_no_gear(cell.raw) for cell in gear.values()):
                gear.clear()
        return parts, skipped

    def _is_in_the_margin(self, index: int, text: str) -> bool:
        """Returns whether the cell is a side note: anything left of the table, or words (not a number) to its right."""
        first, last = self._headed
        return index < first or (last < index < len(self.header) and any(map(str.isalpha, text)))

    def _check_same_character(self, n: int, last: RawSheet, parts: dict[str, Cells], skipped: dict[int, str]) -> None:
        changed = [
            (cell.where, field)
            for field, cell in parts["sheet"].items()
            if field != "name" and (field not in last.cells or last.cells[field].raw != cell.raw)
        ]
        # Two characters called Guard may differ only in a skipped column, and must not be merged.
        has_gear = any(parts[part] for part in _LISTS)
        for index, text in skipped.items():
            heading = self.header[index].strip()
            is_identifying = normal(heading) in _IDENTIFYING_COLUMNS if has_gear else bool(parts["sheet"])
            if is_identifying and not heading.startswith("#") and text != self._first_row_skipped.get(index, text):
                changed.append((self.place(n, index), quoted(heading)))
        for where, field in changed:
            self.problems.add(
                where,
                f"this row adds gear to {last.where}, and cannot change its {field}. "
                "If it is another character, give it its own name.",
            )


def _unescaped(text: str) -> str:
    return text[1:] if text[0] == "'" and text[1:].startswith((*FORMULA_SIGNS, "#", "Err:")) else text


def _letters(index: int) -> str:
    return column_name(index) if index < _MAX_COLUMNS else str(index + 1)


def _require_roster(present: set[str], unknown: list[str]) -> None:
    lists_gear = present <= {*WEAPON, "damage"} and any(normal(heading) in (*WEAPON, *ARMOR) for heading in unknown)
    if lists_gear or (present <= {"name", "damage"} and not headings.is_seen_on_rosters(unknown)):
        raise NoSheet("That table is not a roster of characters: one needs a column such as health beside its names")


def _formula_error(error: str) -> str:
    advice = "Type the value, or open the file in a spreadsheet, see to the formula and save it."
    return f"this formula has no result ({error}). {advice}"
